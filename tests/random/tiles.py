#!/usr/bin/env python3
"""Run seeded kernels of tensor-core products, and compare each with its evaluation on the host.

A kernel keeps a few fragments of A, B and C. It loads, multiplies, exchanges and changes them at
random, among loops, branches and barriers. tiles.cu defines what each statement means.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from fuzz import HEDDLE, HERE, call, cpus_here, specializing_for

TYPES = ["F16", "F16", "BF16", "TF32", "S8", "HALF_SUMS"]
BARRIERS = ["block_barrier", "block_barrier", "named_barrier"]
LEFTS, RIGHTS, SUMS = 2, 4, 4


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.type = TYPES[seed % len(TYPES)]
        self.barrier = f"w.{self.rng.choice(BARRIERS)}();"

    def any_of(self, name: str, count: int) -> str:
        return f"{name}[{self.rng.randrange(count)}]"

    def two_of(self, name: str, count: int) -> tuple[str, str]:
        first, second = self.rng.sample(range(count), 2)
        return f"{name}[{first}]", f"{name}[{second}]"

    def load(self) -> str:
        rng, place = self.rng, f"trip + {self.rng.randrange(64)}"
        left, rights = self.any_of("a", LEFTS), self.two_of("b", RIGHTS)
        if self.type == "F16" and rng.random() < 0.3:
            fragments = rng.choice([left, ", ".join(rights)])
            return f"w.load_fragment({rng.randrange(2)}, {place}, {fragments});"
        registers = rng.choice(
            [[f"{left}[{i}]" for i in range(4)], [f"{b}[{i}]" for b in rights for i in range(2)]]
        )
        if rng.random() < 0.3:
            rng.shuffle(registers)
        count = rng.choice([4, 4, 2, 1])
        return " ".join(
            f"w.load_matrices({int(rng.random() < 0.4)}, {place} + {first}, "
            f"{', '.join(registers[first : first + count])});"
            for first in range(0, 4, count)
        )

    def products(self) -> str:
        left, rights = self.any_of("a", LEFTS), self.two_of("b", RIGHTS)
        sums = self.two_of("c", SUMS)
        if self.type == "F16" and self.rng.random() < 0.2:
            return f"w.wide_product({', '.join([*sums, left, *rights])});"
        starts = [c if self.rng.random() < 0.8 else self.any_of("c", SUMS) for c in sums]
        products = zip(sums, rights, starts, strict=True)
        lines = [f"w.product({d}, {left}, {b}, {c});" for d, b, c in products]
        return " ".join(lines[: self.rng.choice([1, 2, 2, 2])])

    def all_products(self) -> str:
        return " ".join(
            f"w.product(c[{i}], a[{i // 2}], b[{i % 2}], c[{i}]);"
            for i in self.rng.sample(range(SUMS), SUMS)
        )

    def change(self) -> str:
        x, y = (f"{c}[{self.rng.randrange(2)}]" for c in self.two_of("c", SUMS))
        factor = f"{self.any_of('a', LEFTS)}[{self.rng.randrange(4)}]"
        return self.rng.choice(
            [f"w.mix({factor}, {x}, {y});", f"exchange({x}, {y});", f"w.output({x});"]
        )

    def statement(self, depth: int) -> str:
        simple = [self.load] * 4 + [self.products] * 5 + [self.all_products, self.change] * 2
        simple += [lambda: self.barrier, lambda: f"w.fill(trip + {self.rng.randrange(64)});"]
        if depth == 2 or self.rng.random() < 0.8:
            return self.rng.choice(simple)()
        body = self.statements(self.rng.randint(2, 4), depth + 1)
        if self.rng.random() < 0.4:
            return f"if (w.is_chosen(trip)) {{\n{body.replace(self.barrier, '')}}}"
        ending = self.rng.choice([self.barrier, ""])
        return f"for (int trip = 0; trip < w.trips; trip++) {{\n{body}{ending}\n}}"

    def statements(self, count: int, depth: int) -> str:
        return "".join(self.statement(depth) + "\n" for _ in range(count))

    def source(self, seed: int) -> str:
        loop = self.statements(self.rng.randint(3, 7), 1) + self.barrier
        body = f"for (int trip = 0; trip < w.trips; trip++) {{\n{loop}\n}}\n"
        return (
            f"KERNEL({seed}, {self.type},\n{self.statements(2, 1)}{body}{self.statements(2, 1)})\n"
        )


def failures_of(seeds: range, cpus: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="heddle-tiles-") as work:
        Path(work, "kernels.inc").write_text("".join(Generator(s).source(s) for s in seeds))
        program, limit_s = f"{work}/app", 120 + 20 * len(seeds)
        flags = ["-O2", "-arch=sm_80", "-Xcompiler", "-O0", f"-I{work}"]
        built = call([HEDDLE, "cc", *flags, str(HERE / "tiles.cu"), "-o", program], limit_s)
        if built.returncode:
            return [f"does not build: {built.stderr[-600:]}"]
        runs = {"generic": {"HEDDLE_SPECIALIZE": "never", "HEDDLE_CACHE_DIR": work}}
        runs |= {cpu: specializing_for(cpu, work) for cpu in cpus}
        results = {name: call([program], limit_s, **settings) for name, settings in runs.items()}
        wanted = "".join(f"kernel {seed}: ok\n" for seed in seeds)
        return [
            f"{name}: exit status {ran.returncode}\n{ran.stdout}{ran.stderr[-600:]}"
            for name, ran in results.items()
            if ran.returncode or ran.stderr or ran.stdout != wanted
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=1, help="how many kernels")
    parser.add_argument("--cpu", action="append", help="specialize for it; default: all here")
    parser.add_argument("--print", action="store_true", help="only print the kernels")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.count)
    if args.print:
        print("".join(Generator(seed).source(seed) for seed in seeds))
        return 0
    batches = [seeds[start : start + 24] for start in range(0, len(seeds), 24)]
    failures = [text for batch in batches for text in failures_of(batch, args.cpu or cpus_here())]
    print("\n".join(failures) or f"{len(seeds)} passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
