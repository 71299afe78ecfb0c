#!/usr/bin/env python3
"""Run seeded random kernels and compare each with its plain evaluation on the host."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernels import Kernel, Statement, generate

HERE = Path(__file__).resolve().parent
HEDDLE = os.environ.get("HEDDLE", str(HERE.parent.parent / "build/bin/heddle"))
ASSEMBLER = Path(HEDDLE).resolve().parent.parent / "libexec/heddle/heddle-as"
FINDINGS_STATUS = 66
MODES = ["generic", "specialized"]
# Each moves idle lanes' memory in its own way. By the flag of /proc/cpuinfo that it needs.
CPUS = {"avx512vl": "x86-64-v4", "avx2": "x86-64-v3", "sse4_2": "x86-64-v2"}


def cpus_here() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text().split()
    return [cpu for flag, cpu in CPUS.items() if flag in flags] or ["native"]


def call(command: list[str], limit_s: int, **settings: str) -> subprocess.CompletedProcess[str]:
    environment = {"HEDDLE_DEVICE": "cpu", "HEDDLE_VERIFY": "1", **os.environ, **settings}
    command = ["timeout", "--verbose", str(limit_s), *command]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def specializing_for(cpu: str, work: str) -> dict[str, str]:
    """Settings that make the driver use code for a CPU that may be older than this one."""
    script = Path(work, f"assemble-{cpu}")
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(ASSEMBLER))} "$@" --cpu {cpu}\n')
    script.chmod(0o700)
    return {
        "HEDDLE_SPECIALIZE": "always",
        "HEDDLE_ASSEMBLER": str(script),
        "HEDDLE_CACHE_DIR": f"{work}/{cpu}",
    }


def run_together(kernels: list[Kernel], args: argparse.Namespace) -> dict[int, str]:
    """Builds and runs one program. Returns what went wrong, by seed."""
    with tempfile.TemporaryDirectory(prefix="heddle-random-") as work:
        Path(work, "kernels.inc").write_text("".join(kernel.source() for kernel in kernels))
        program, limit_s = f"{work}/app", 60 + 20 * len(kernels)
        flags = ["-arch=sm_80", "-w", f"-I{work}", *args.flags.split()]
        built = call([HEDDLE, "cc", *flags, str(HERE / "harness.cu"), "-o", program], limit_s)
        if built.returncode:
            return {kernel.seed: f"does not build: {built.stderr[-600:]}" for kernel in kernels}
        if args.checked or args.missing_barrier:
            ran = call([HEDDLE, "check", program], limit_s)
            if args.missing_barrier:
                found = ran.returncode == FINDINGS_STATUS and ": error: race: " in ran.stderr
                return {} if found else {kernels[0].seed: "the missing barrier was not found"}
            return failures_in(ran, kernels, "checked")
        failures: dict[int, str] = {}
        runs: dict[str, dict[str, str]] = {}
        if args.mode != "specialized":
            runs["generic"] = {"HEDDLE_SPECIALIZE": "never", "HEDDLE_CACHE_DIR": work}
        if args.mode != "generic":
            runs |= {cpu: specializing_for(cpu, work) for cpu in args.cpu or cpus_here()}
        for name, settings in runs.items():
            failures = failures_in(call([program], limit_s, **settings), kernels, name) | failures
        return failures


def failures_in(
    ran: subprocess.CompletedProcess[str], kernels: list[Kernel], mode: str
) -> dict[int, str]:
    verdicts = {int(seed): text for seed, text in re.findall(r"kernel (\d+): (.*)", ran.stdout)}
    blamed = [kernel for kernel in kernels if verdicts.get(kernel.seed) != "ok"]
    # Correct kernels give no cause for a message, such as that specialising failed.
    if not blamed and (ran.returncode or ran.stderr):
        blamed = kernels
    ending = f"exit status {ran.returncode}\n{ran.stderr[-600:]}".rstrip()
    return {k.seed: f"{mode}: {verdicts.get(k.seed, 'no result')}; {ending}" for k in blamed}


def run_batch(kernels: list[Kernel], args: argparse.Namespace) -> dict[int, str]:
    """One kernel's crash takes others with it, so the blame is narrowed by halving."""
    failures = run_together(kernels, args)
    if len(failures) > 1:
        suspects = [kernel for kernel in kernels if kernel.seed in failures]
        half = len(suspects) // 2
        return run_batch(suspects[:half], args) | run_batch(suspects[half:], args)
    for seed, reason in failures.items():
        print(f"FAIL seed {seed}: {reason}", flush=True)
    return failures


def shrink(kernel: Kernel, args: argparse.Namespace) -> None:
    """Deletes each statement that the kernel can fail without."""
    for body in kernel.code.bodies():
        for index in reversed(range(len(body))):
            statement = body.pop(index)
            if not run_together([kernel], args):
                body.insert(index, statement)


def kept_kernel(path: Path) -> Kernel:
    """A seed makes another kernel once the generator changes, so a fault's kernel is kept whole."""
    _, *code, last = path.read_text().strip().removesuffix("}").strip().splitlines()
    seed, *extents = map(int, re.findall(r"\b\d+", last))
    x, y, z, *block = extents
    return Kernel(seed, (x, y, z), (block[0], block[1], block[2]), Statement(list(code)))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["run", "print", "shrink"])
    parser.add_argument("--seed", type=int, default=1, help="the first kernel's seed")
    parser.add_argument("--kept", type=Path, help="what `print` wrote, in place of seeds")
    parser.add_argument("--count", type=int, default=1, help="how many kernels")
    parser.add_argument("--batch", type=int, default=25, help="kernels in one program")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="programs at a time")
    parser.add_argument("--mode", choices=MODES, help="default: both")
    parser.add_argument("--cpu", action="append", help="specialize for it; default: all here")
    parser.add_argument("--flags", default="", help="more options for heddle cc")
    parser.add_argument("--checked", action="store_true", help="under the checker: no finding")
    parser.add_argument(
        "--missing-barrier", action="store_true", help="drop a needed barrier: the checker finds it"
    )
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    seeds = range(args.seed, args.seed + args.count)
    kernels = [generate(seed, missing_barrier=args.missing_barrier) for seed in seeds]
    if args.kept:
        kernels = [kept_kernel(args.kept)]
    if args.command != "run":
        for kernel in kernels:
            if args.command == "shrink":
                if not run_together([kernel], args):
                    sys.exit(f"seed {kernel.seed} does not fail")
                shrink(kernel, args)
            print(kernel.source())
        return 0
    size = 1 if args.missing_barrier else args.batch
    batches = [kernels[start : start + size] for start in range(0, len(kernels), size)]
    with ThreadPoolExecutor(args.jobs) as pool:
        failed = sum(map(len, pool.map(lambda batch: run_batch(batch, args), batches)))
    print(f"{len(kernels) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
