"""The Heddle installation that the wheel carries, which is unpacked on first use.

A wheel can hold no symbolic links, and its own compression is too weak for LLVM, so the
installation travels as xz archives. It is unpacked among the user's data: the wheel's folder may be
read-only, and a cache may be emptied, while the programs that Heddle builds go on loading its
libraries.
"""

import contextlib
import fcntl
import os
import shutil
import stat
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PAYLOAD = Path(__file__).parent / "payload"


class UnpackError(RuntimeError):
    pass


def _data_folder() -> Path:
    """The script `heddle` looks in the same place."""
    home = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    if not os.path.isabs(home):
        raise OSError(f"'{home}' is not an absolute path")
    return Path(home, "heddle/wheels")


def _private_temporary_folder() -> Path:
    folder = Path(tempfile.gettempdir(), f"heddle-wheels-{os.geteuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    is_private = status.st_uid == os.geteuid() and not status.st_mode & 0o077
    if not (stat.S_ISDIR(status.st_mode) and is_private):
        raise OSError(f"'{folder}' is not a private folder of this user")
    return folder


def _place_for(name: str) -> Path:
    with contextlib.suppress(OSError):
        folder = _data_folder()
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / name).is_dir() or os.access(folder, os.W_OK):
            return folder / name
    return _private_temporary_folder() / name


@contextlib.contextmanager
def _one_at_a_time(tree: Path) -> Iterator[None]:
    """Where the file system has no locks, each process unpacks a copy, and the first one wins."""
    with open(tree.parent / ".lock", "a") as lock:
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
            for abandoned in tree.parent.glob(".unpacking-*"):
                shutil.rmtree(abandoned, ignore_errors=True)
        yield


def _extract(archive: Path, folder: Path) -> None:
    try:
        import lzma
    except ImportError as error:
        raise OSError("this Python was built without the module lzma") from error
    try:
        with lzma.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
            members.extraction_filter = getattr(tarfile, "tar_filter", None)
            for member in members:
                # Other threads fill the same folders, and tarfile's way of making one races.
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                members.extract(member, folder)
            stream.read()  # the checksum comes last
    except (lzma.LZMAError, tarfile.TarError, EOFError) as error:
        raise UnpackError(f"heddle: '{archive}' is damaged; install the wheel again") from error


def _unpack(tree: Path, archives: list[str]) -> None:
    """The tree appears whole or not at all."""
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=tree.parent) as scratch:
        fresh = Path(scratch, "new")
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda name: _extract(PAYLOAD / name, fresh), archives))
        if tree.exists() and not _is_unpacked(tree):
            tree.rename(Path(scratch, "damaged"))
        try:
            fresh.rename(tree)
        except OSError:
            if not _is_unpacked(tree):
                raise


def _is_unpacked(tree: Path) -> bool:
    return (tree / "bin/heddle").is_file()


def root() -> Path:
    """The folder that holds bin/heddle. Any number of processes may call this at once."""
    name, *archives = (PAYLOAD / "index").read_text().split()
    try:
        tree = _place_for(name)
        if not _is_unpacked(tree):
            with _one_at_a_time(tree):
                if not _is_unpacked(tree):
                    _unpack(tree, archives)
    except OSError as error:
        raise UnpackError(
            f"heddle: cannot unpack the wheel: {error}\n"
            "help: it needs 400 MB under ~/.local/share, or the folder that XDG_DATA_HOME names"
        ) from error
    return tree


def main() -> None:
    """The command `heddle-unpack`."""
    if sys.argv[1:]:
        usage = (
            "Usage: heddle-unpack\nUnpacks Heddle if that is not done yet, and prints its folder."
        )
        if sys.argv[1] not in ("-h", "--help"):
            sys.exit(usage)
        print(usage)
        return
    try:
        sys.stdout.buffer.write(os.fsencode(root()) + b"\n")
    except UnpackError as error:
        sys.exit(str(error))
