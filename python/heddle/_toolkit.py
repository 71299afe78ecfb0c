"""Where Heddle's files are, and how a running process comes to use them."""

import ctypes
import functools
import os
import shutil
import subprocess
from pathlib import Path

# `heddle exec` names the folder of the stand-ins here, if the CPU is the device.
STAND_INS = "HEDDLE_STAND_INS"


@functools.cache
def root() -> Path:
    """The folder that holds bin/heddle."""
    package = Path(__file__).resolve().parent
    if (package.parent / "heddle_cuda").is_dir():
        import heddle_cuda  # the wheel's installation

        return heddle_cuda.root()
    # In an installation this package is lib/heddle/python/heddle.
    candidates = [*package.parents[3:4]]
    if program := shutil.which("heddle"):
        candidates.append(Path(program).resolve().parents[1])
    for folder in candidates:
        if (folder / "bin/heddle").is_file() and (folder / "lib/heddle").is_dir():
            return folder
    raise RuntimeError("heddle: cannot find the program 'heddle'; install it, and put it on PATH")


def program() -> Path:
    return root() / "bin/heddle"


def cuda_home() -> Path:
    """The tree that is shaped like NVIDIA's toolkit."""
    return root() / "lib/heddle/cuda"


def cache_folder() -> Path:
    """For what the Python package builds."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("HEDDLE_CACHE_DIR") or home / "heddle") / "python"


def stand_in(name: str) -> ctypes.CDLL:
    """Heddle's library under one of NVIDIA's names, such as `libcuda.so.1`."""
    return ctypes.CDLL(str(root() / "lib/heddle/stand-ins" / name))


def is_under_tool() -> bool:
    """Whether `heddle check` or `heddle prof` is watching."""
    return "HEDDLE_CHECK" in os.environ or "HEDDLE_PROF_FOLDER" in os.environ


def _environment_of_exec() -> dict[bytes, bytes]:
    command = [str(program()), "exec", "env", "-0"]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return dict(entry.split(b"=", 1) for entry in listing.split(b"\0") if b"=" in entry)


def _refuse_if_nvidia_is_loaded(names: list[str]) -> None:
    mappings = Path("/proc/self/maps").read_bytes().splitlines()
    for file in {Path(os.fsdecode(line.split(maxsplit=5)[-1])) for line in mappings}:
        for name in names:
            if file.name.startswith(name.rsplit(".", 1)[0]) and file.parent.name != "stand-ins":
                raise RuntimeError(
                    f"heddle: NVIDIA's {name} is loaded already; call heddle.activate() before "
                    "you import a CUDA package, or start Python with 'heddle exec python'"
                )


def _load_stand_ins(folder: Path) -> None:
    """Once a library is loaded, every request for its name gets it, whatever else is installed."""
    names = sorted(path.name for path in folder.glob("lib*.so.*"))
    _refuse_if_nvidia_is_loaded(names)
    # Ours would bring in the system's C++ library, which may be too old for conda's packages.
    ctypes.CDLL("libstdc++.so.6")
    for name in names:
        ctypes.CDLL(str(folder / name))


def enter() -> bool:
    """Takes on the environment of `heddle exec`. Returns whether the CPU is the device."""
    wanted = _environment_of_exec()
    if folder := wanted.get(STAND_INS.encode()):
        _load_stand_ins(Path(os.fsdecode(folder)))
    for name in os.environb.keys() - wanted.keys():
        del os.environb[name]
    os.environb.update(wanted)
    return STAND_INS in os.environ
