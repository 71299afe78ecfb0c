#!/usr/bin/env python3
"""Runs every case on an NVIDIA GPU and keeps all its results: capture.py FOLDER [PATTERN].

It needs only Python and NVIDIA's driver. record.py reduces the folder to what the repository keeps.
"""

import functools
import hashlib
import multiprocessing
import re
import sys
from pathlib import Path

from device import Device, DriverError, RefusedError
from suite import AnyCase, Batch, all_batches, all_cases, run


def path_of(folder: Path, case: AnyCase) -> Path:
    return folder / hashlib.sha1(case.name.encode()).hexdigest()[:16]


@functools.cache
def gpu() -> Device:
    return Device("libcuda.so.1")


def capture(folder: Path, batch: Batch) -> None:
    try:
        for case, result in zip(batch, run(gpu(), batch), strict=True):
            path_of(folder, case).write_bytes(result)
        (folder / "card").write_text(gpu().name)
    except (DriverError, RefusedError) as failure:
        if isinstance(failure, DriverError):  # a fault spoils this process's context
            gpu().attempt("cuDevicePrimaryCtxReset", 0)
            gpu.cache_clear()
        if len(batch) == 1:
            print(f"{batch[0].name}: {failure}", flush=True)
        else:
            capture(folder, batch[: len(batch) // 2])
            capture(folder, batch[len(batch) // 2 :])


def main() -> None:
    folder, pattern = Path(sys.argv[1]), "".join(sys.argv[2:])
    folder.mkdir(exist_ok=True)
    cases = [case for case in all_cases() if re.search(pattern, case.name)]
    with multiprocessing.Pool(8) as pool:
        pool.map(functools.partial(capture, folder), all_batches(cases), chunksize=1)


if __name__ == "__main__":
    main()
