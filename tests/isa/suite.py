"""Every case, of either kind, and what the GPU gave for it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import cast

from device import Device, batches
from forms import HERE, Case, table_cases
from hopper import hopper_cases
from sums import sum_cases
from tensors import Copy, copy_cases, run_copies
from warpgroup import warpgroup_cases

AnyCase = Case | Copy
Batch = Sequence[AnyCase]  # cases that share a kernel, and so are of one kind


def all_cases() -> list[AnyCase]:
    cases = [*table_cases(), *hopper_cases(), *warpgroup_cases(), *sum_cases(), *copy_cases()]
    return list({case.name: case for case in cast(list[AnyCase], cases)}.values())


def all_batches(cases: list[AnyCase]) -> Iterator[Batch]:
    yield from batches(case for case in cases if isinstance(case, Case))
    copies = sorted((case for case in cases if isinstance(case, Copy)), key=Copy.instruction)
    yield from (list(group) for _, group in groupby(copies, Copy.instruction))


def run(device: Device, batch: Batch) -> list[bytes]:
    if isinstance(batch[0], Copy):
        return run_copies(device, cast(list[Copy], batch))
    return device.run(cast(list[Case], batch))


def read_recorded() -> dict[str, str]:
    lines = (HERE / "recorded.txt").read_text().splitlines()
    return {name: value for value, name in (line.split(" ", 1) for line in lines) if value != "#"}
