"""The IPython extension: Heddle's programs on PATH, and the cell magic %%cuda."""

import codecs
import contextlib
import hashlib
import html
import os
import pty
import re
import selectors
import shlex
import signal
import subprocess
import sys
import tempfile
import tty
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.display import display

from heddle import _toolkit

# Each cell's source keeps its place for the session, so an unchanged cell is not built again.
_cells = tempfile.TemporaryDirectory(prefix="heddle-cells-")


class CellFailed(Exception):
    """Stops the notebook at a cell that did not build, or whose program failed."""

    def _render_traceback_(self) -> list[str]:
        return [f"%%cuda: {self}"]


def _relay(output: int, errors: int, folder: Path) -> None:
    """Shows what a command prints as it arrives. Messages call the source `cell.cu`."""
    decoder = codecs.getincrementaldecoder("utf-8")
    with selectors.DefaultSelector() as sources:
        sources.register(output, selectors.EVENT_READ, (sys.stdout, decoder("replace")))
        sources.register(errors, selectors.EVENT_READ, (sys.stderr, decoder("replace")))
        while sources.get_map():
            for source, _ in sources.select():
                stream, text = source.data
                try:
                    chunk = os.read(source.fd, 1 << 16)
                except OSError:  # how a terminal says that its last writer has gone
                    chunk = b""
                stream.write(text.decode(chunk, final=not chunk).replace(f"{folder}/", ""))
                stream.flush()
                if not chunk:
                    sources.unregister(source.fd)


def _heddle(words: list[str], folder: Path) -> int:
    # On a pipe, printf's text would wait for the program's end, and be lost in a crash.
    output, terminal = pty.openpty()
    with open(output, "rb"):
        with open(terminal, "wb"):
            tty.setraw(terminal)
            process = subprocess.Popen(
                [_toolkit.program(), *words],
                stdin=subprocess.DEVNULL,
                stdout=terminal,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        with process:
            assert process.stderr
            try:
                _relay(output, process.stderr.fileno(), folder)
                return process.wait()
            except BaseException:
                _interrupt(process)
                raise


def _interrupt(process: subprocess.Popen[bytes]) -> None:
    """Heddle gets a moment to remove its temporary files."""
    with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(process.pid, signal.SIGINT)
        process.wait(timeout=2)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def _show(page: Path) -> None:
    """The frame keeps the page's style and scripts apart from the notebook's."""
    document = html.escape(page.read_text(encoding="utf-8", errors="replace"))
    frame = (
        '<iframe title="Heddle profile" sandbox="allow-scripts" '
        f'style="width: 100%; height: 800px; border: 0" srcdoc="{document}"></iframe>'
    )
    display({"text/html": frame, "text/plain": "<Heddle profile: a notebook shows it>"}, raw=True)


def _save(cell: str) -> Path:
    # The first line stands for the magic's, so that line numbers are the notebook's.
    text = f"// %%cuda\n{cell}".encode()
    source = Path(_cells.name, hashlib.sha256(text).hexdigest()[:12], "cell.cu").resolve()
    if not source.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_bytes(text)
    return source


def _require_success(status: int) -> None:
    if status < 0:
        raise CellFailed(f"the program was ended by a signal: {signal.strsignal(-status)}")
    if status > 0:
        raise CellFailed(f"failed with status {status}")


def _profile(program: list[str], folder: Path) -> None:
    page = folder / "profile.html"
    page.unlink(missing_ok=True)
    status = _heddle(["prof", "--html", str(page), *program], folder)
    if page.exists() and page.stat().st_size:
        _show(page)
    _require_success(status)


def cuda(line: str, cell: str) -> None:
    """Builds the cell as a CUDA program, and runs it.

    %%cuda [--check] [--prof] [OPTION]... [-- ARGUMENT...]

    --check  reports the program's mistakes
    --prof   profiles the program, and shows the page

    The other options are those of `heddle run`, `heddle check` or `heddle prof`, such as -O3,
    -lcublas or --skip leak. The program gets the arguments.
    """
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise UsageError(f"%%cuda: {error}") from None
    end = words.index("--") if "--" in words else len(words)
    options = [word for word in words[:end] if word not in ("--check", "--prof")]
    checks, profiles = "--check" in words[:end], "--prof" in words[:end]
    # The cell includes the files beside the notebook, as a source file there would. Other cells
    # build faster without this option.
    if re.search(r'#\s*include\s*"', cell):
        options += ["-Xcompiler", "-iquote."]
    source = _save(cell)
    program = [*options, str(source), *words[end:]]

    if checks or not profiles:
        _require_success(_heddle(["check" if checks else "run", *program], source.parent))
    if profiles:
        _profile(program, source.parent)


def load(shell: Any) -> None:
    ours = [str(_toolkit.cuda_home() / "bin"), str(_toolkit.program().parent)]
    others = [folder for folder in os.get_exec_path() if folder not in ours]
    os.environ["PATH"] = os.pathsep.join(ours + others)
    shell.register_magic_function(cuda, magic_kind="cell")
