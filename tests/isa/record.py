#!/usr/bin/env python3
"""Updates recorded.txt from what capture.py kept on a GPU: record.py FOLDER.

A case that is not in the folder keeps its digest.
"""

import sys
from pathlib import Path

from capture import path_of
from forms import HERE
from judge import digest
from suite import all_cases, read_recorded

HEADING = "# Digests of the results of an NVIDIA H200 or H100: see judge.py.\n"


def main() -> None:
    folder, recorded, cases = Path(sys.argv[1]), read_recorded(), all_cases()
    for case in cases:
        if path_of(folder, case).exists():
            recorded[case.name] = digest(case, path_of(folder, case).read_bytes())
    lines = [f"{recorded[case.name]} {case.name}\n" for case in cases if case.name in recorded]
    (HERE / "recorded.txt").write_text(HEADING + "".join(lines))


if __name__ == "__main__":
    main()
