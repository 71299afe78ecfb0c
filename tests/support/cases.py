#!/usr/bin/env python3
"""Build and run test cases: CUDA programs and shell scripts beside their expected output.

docs/testing.md gives the format. This file stands alone, so that `pack` can ship a copy of it.
"""

import argparse
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent.parent
BUILD = Path(os.environ.get("HEDDLE_BUILD", SOURCE / "build")).resolve()
HEDDLE = os.environ.get("HEDDLE", str(BUILD / "bin/heddle"))
BUILD_LIMIT_S = 900
RUN_LIMIT_S = 120
SKIPPED_STATUS = 77
FINDINGS_STATUS = 66
FINDING = re.compile(r": error: ([a-z-]+): ")

Environment = dict[str, str]

# One worker exposes a block that waits without yielding; 16 expose races between blocks.
CPU_SETTINGS: list[Environment] = [
    {"HEDDLE_THREADS": "2", "HEDDLE_SPECIALIZE": "never"},
    {"HEDDLE_THREADS": "1", "HEDDLE_SPECIALIZE": "never"},
    {"HEDDLE_THREADS": "1", "HEDDLE_SPECIALIZE": "always"},
    {"HEDDLE_THREADS": "16", "HEDDLE_SPECIALIZE": "always"},
]


class CaseFailedError(Exception):
    """A case did not do what its files say."""


class CaseSkippedError(Exception):
    """A case needs something that this machine lacks."""


@dataclass(frozen=True)
class Result:
    command: str
    status: int
    stdout: str
    stderr: str

    def failure(self, reason: str) -> CaseFailedError:
        stderr = "\n".join(self.stderr.splitlines()[-40:])
        return CaseFailedError(f"{reason}\n$ {self.command}\n{stderr}".rstrip())


@dataclass(frozen=True)
class Case:
    path: Path

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def expected(self) -> Path:
        return self.path.with_suffix(".out")

    def lines(self) -> list[str]:
        return self.path.read_text(errors="replace").splitlines()

    def header(self, key: str) -> str | None:
        """The value of the line `// KEY: VALUE`, empty for a bare `// KEY`, None for neither."""
        matches = (re.fullmatch(rf"// {key}(?::(.*))?", line) for line in self.lines())
        return next(((match[1] or "").strip() for match in matches if match), None)

    def environment(self) -> Environment:
        return dict(word.split("=", 1) for word in shlex.split(self.header("env") or ""))

    def is_program(self) -> bool:
        return self.path.suffix == ".cu" and self.header("expect") is None

    def is_runnable(self) -> bool:
        if self.path.suffix != ".cu":
            return self.path.suffix == ".sh"
        if self.path.with_suffix(".sh").exists():
            return False
        return self.expected.exists() or self.header("expect") is not None


def call(command: list[str], work: Path, limit_s: int, settings: Environment) -> Result:
    """Runs a command; past the limit it is killed with everything that it started."""
    shown = shlex.join([*(f"{name}={value}" for name, value in settings.items()), *command])
    with subprocess.Popen(
        command,
        cwd=work,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=limit_s)
        except subprocess.TimeoutExpired:
            raise CaseFailedError(f"no answer in {limit_s} s\n$ {shown}") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    return Result(shown, process.returncode, stdout, stderr)


def build(case: Case, program: Path, *extra: str) -> str:
    flags = shlex.split(case.header("flags") or "")
    command = [HEDDLE, "cc", "-arch=sm_80", str(case.path), *flags, *extra, "-o", str(program)]
    result = call(command, program.parent, BUILD_LIMIT_S, {})
    if result.status:
        raise result.failure("does not build")
    return str(program)


def expect_clean(result: Result) -> None:
    if result.status == SKIPPED_STATUS:
        raise CaseSkippedError(result.stderr.strip())
    if result.status:
        stdout = "".join(f"\n{line}" for line in result.stdout.splitlines()[-20:])
        raise result.failure(f"exit status {result.status}{stdout}")


def expect_output(case: Case, result: Result) -> None:
    expect_clean(result)
    if not case.expected.exists():
        return
    got, want = result.stdout.splitlines(), case.expected.read_text().splitlines()
    if case.header("unordered") is not None:
        got, want = sorted(got), sorted(want)
    for number, (got_line, want_line) in enumerate(zip_longest(got, want), 1):
        if got_line != want_line:
            raise result.failure(f"line {number} is {got_line!r}, want {want_line!r}")


def expect_no_finding(result: Result) -> None:
    expect_clean(result)
    if FINDING.search(result.stderr):
        raise result.failure("a finding in a correct program")


def expect_finding(case: Case, kind: str, result: Result) -> None:
    kinds = FINDING.findall(result.stderr)
    if result.status != FINDINGS_STATUS or kinds[:1] != [kind]:
        raise result.failure(f"want {kind} first; got {kinds[:3]}, exit status {result.status}")
    for number, line in enumerate(case.lines(), 1):
        if line.endswith("<-- here") and not re.search(
            rf"{re.escape(case.path.name)}:{number}\b", result.stderr
        ):
            raise result.failure(f"the report does not name line {number}")


def run_program(case: Case, command: list[str], work: Path, *, once: bool) -> None:
    once = once or case.header("once") is not None or os.environ["HEDDLE_DEVICE"] != "cpu"
    for settings in [{}] if once else CPU_SETTINGS:
        expect_output(case, call(command, work, RUN_LIMIT_S, settings | case.environment()))


def run_checked(case: Case, work: Path, *extra: str) -> Result:
    command = [HEDDLE, "check", build(case, work / "app", *extra)]
    return call(command, work, RUN_LIMIT_S, case.environment())


def run_script(case: Case, work: Path) -> None:
    command = [HEDDLE, "exec", "bash", "-eu", str(case.path)]
    expect_output(case, call(command, work, BUILD_LIMIT_S, {"HERE": str(case.path.parent)}))


def run_fault(case: Case, kind: str, work: Path) -> None:
    if kind != "none":
        expect_finding(case, kind, run_checked(case, work))
    expect_no_finding(run_checked(case, work, "-DFIXED"))


def run(case: Case, work: Path, args: argparse.Namespace) -> None:
    if case.path.suffix == ".sh":
        run_script(case, work)
    elif kind := case.header("expect"):
        run_fault(case, kind, work)
    elif args.checked:
        result = run_checked(case, work)
        expect_no_finding(result)
        expect_output(case, result)
    else:
        program = build(case, work / "app", *shlex.split(args.flags))
        run_program(case, [*shlex.split(args.launcher), program], work, once=args.once)


def pack(case: Case, _work: Path, args: argparse.Namespace) -> None:
    folder = args.into.resolve() / case.path.parent.name
    folder.mkdir(parents=True, exist_ok=True)
    build(case, folder / case.path.stem)
    shutil.copy(case.path, folder)
    shutil.copy(case.expected, folder)


def replay(case: Case, work: Path, args: argparse.Namespace) -> None:
    command = [*shlex.split(args.launcher), str(case.path.with_suffix(""))]
    run_program(case, command, work, once=args.once)


def find_cases(paths: Iterable[Path]) -> list[Case]:
    files = (file for path in paths for file in ([path] if path.is_file() else path.rglob("*")))
    cases = (Case(file.resolve()) for file in sorted(files) if file.is_file())
    return [case for case in cases if case.is_runnable()]


Action = Callable[[Case, Path, argparse.Namespace], None]


def apply_to_all(action: Action, cases: list[Case], args: argparse.Namespace) -> int:
    def verdict(case: Case) -> str:
        try:
            with tempfile.TemporaryDirectory(prefix="heddle-case-") as work:
                action(case, Path(work), args)
        except CaseFailedError as failure:
            print(f"FAIL {case.name}: {failure}", flush=True)
            return "failed"
        except CaseSkippedError as reason:
            print(f"SKIP {case.name}: {reason}", flush=True)
            return "skipped"
        return "passed"

    with ThreadPoolExecutor(args.jobs) as pool:
        verdicts = list(pool.map(verdict, cases))
    passed, failed, skipped = (verdicts.count(word) for word in ("passed", "failed", "skipped"))
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed else 0 if passed else SKIPPED_STATUS


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("paths", nargs="+", type=Path, help="cases, or folders of them")
    common.add_argument("-j", "--jobs", type=int, default=1, help="cases at a time")
    common.add_argument("--once", action="store_true", help="one run, with default settings")
    common.add_argument("--launcher", default="", help="a command to run each program under")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("run", parents=[common], help="build and run")
    command.add_argument("--checked", action="store_true", help="under the checker: no finding")
    command.add_argument("--flags", default="", help="more options for heddle cc")
    command.set_defaults(action=run)

    command = commands.add_parser("pack", parents=[common], help="build for another machine")
    command.add_argument("--into", type=Path, required=True, metavar="FOLDER")
    command.set_defaults(action=pack)

    command = commands.add_parser("replay", parents=[common], help="run a packed folder")
    command.set_defaults(action=replay)
    return parser.parse_args()


def ship_runtime(folder: Path) -> None:
    """Copies what packed programs need: our shared libraries and this runner."""
    (folder / "lib").mkdir(parents=True, exist_ok=True)
    for library in (BUILD / "lib").glob("libheddle*.so.*"):
        shutil.copy(library, folder / "lib")
    shutil.copy(__file__, folder)


def main() -> int:
    args = parse_arguments()
    os.environ.update(HEDDLE=HEDDLE, HEDDLE_BUILD=str(BUILD), HEDDLE_SOURCE=str(SOURCE))
    os.environ.setdefault("HEDDLE_DEVICE", "cpu")
    os.environ.setdefault("HEDDLE_VERIFY", "1")
    cases = find_cases(args.paths)
    if args.command == "replay":
        libraries = [str(Path(__file__).resolve().parent / "lib"), os.getenv("LD_LIBRARY_PATH")]
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, libraries))
    elif not Path(HEDDLE).is_file():
        sys.exit(f"{HEDDLE} is not built: run make")
    if args.command == "pack":
        cases = [case for case in cases if case.is_program()]
        ship_runtime(args.into)
    if not cases:
        sys.exit("no cases found")
    return apply_to_all(args.action, cases, args)


if __name__ == "__main__":
    sys.exit(main())
