"""Packs an installation into the archives that the package heddle_cuda unpacks."""

import hashlib
import io
import lzma
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A larger file gets an archive of its own, so that the archives are unpacked in parallel.
LARGE_FILE = 16 << 20
# An archive is a series of xz streams of this many bytes each, which are compressed in parallel.
STREAM_SIZE = 32 << 20
# Every file gets this time, so an archive changes only if its files do.
FILE_TIME = 1_700_000_000


def _normalize(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mtime = FILE_TIME
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def _compress(data: memoryview) -> bytes:
    parts = [data[start : start + STREAM_SIZE] for start in range(0, len(data), STREAM_SIZE)]
    with ThreadPoolExecutor() as threads:
        return b"".join(threads.map(lzma.compress, parts))


def _archive(tree: Path, files: list[Path], folder: Path) -> Path:
    """An archive is named for its contents, so one from an earlier build can be used again."""
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as tar:
        for file in files:
            tar.add(file, file.relative_to(tree), recursive=False, filter=_normalize)
    archive = folder / f"{hashlib.sha256(plain.getbuffer()).hexdigest()[:16]}.tar.xz"
    if not archive.exists():
        partial = archive.with_suffix(".partial")
        partial.write_bytes(_compress(plain.getbuffer()))
        partial.rename(archive)
    return archive


def pack(tree: Path, version: str, folder: Path) -> str:
    """Fills the folder with the archives and their index. Returns a name unique to this tree."""
    folder.mkdir(exist_ok=True)
    files = sorted(tree.rglob("*"))
    large = [file for file in files if file.lstat().st_size > LARGE_FILE]
    groups = [[file] for file in large] + [[file for file in files if file not in large]]
    with ThreadPoolExecutor() as threads:
        archives = list(threads.map(lambda group: _archive(tree, group, folder), groups))
    for stale in set(folder.iterdir()) - set(archives):
        stale.unlink()
    index = "".join(f"{archive.name}\n" for archive in archives)
    name = f"{version}-{hashlib.sha256(index.encode()).hexdigest()[:12]}"
    (folder / "index").write_text(f"{name}\n{index}")
    return name
