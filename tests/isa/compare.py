#!/usr/bin/env python3
"""Runs every case on the CPU, and compares it with recorded.txt: compare.py LIBHEDDLE [PATTERN]."""

import os
import re
import sys

from device import Device
from forms import Case
from judge import OutOfBoundsError, digest, digest_of_model
from suite import AnyCase, all_batches, all_cases, read_recorded, run
from sums import is_sum


def fault_of(case: AnyCase, result: bytes, recorded: str | None) -> str | None:
    if recorded is None:
        return "is not recorded; run capture.py on a GPU, then record.py"
    try:
        if isinstance(case, Case) and is_sum(case.name):
            return None if digest_of_model(case, result) == recorded else "is not as modelled"
        return None if digest(case, result) == recorded else "differs from the GPU"
    except OutOfBoundsError as error:
        return f"is out of bounds: {error}"


def main() -> int:
    os.environ["HEDDLE_DEVICE"] = "cpu"
    recorded = read_recorded()
    cases = [case for case in all_cases() if re.search("".join(sys.argv[2:]), case.name)]
    device, faults = Device(sys.argv[1], "heddle_"), 0
    for batch in all_batches(cases):
        for case, result in zip(batch, run(device, batch), strict=True):
            if fault := fault_of(case, result, recorded.get(case.name)):
                print(f"{case.name}: {fault}", flush=True)
                faults += 1
    print(f"{len(cases) - faults} of {len(cases)} cases agree")
    return faults > 0 or not cases


if __name__ == "__main__":
    sys.exit(main())
