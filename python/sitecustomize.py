"""Python runs this as it starts under `heddle exec`, `heddle check` or `heddle prof`.

Any version of Python may do so, so this file keeps to what all of them can parse.
"""

import os
import sys


def _run_the_hidden_module():
    # type: () -> None
    """Runs the sitecustomize that Python would have found without Heddle."""
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    here = os.path.dirname(os.path.abspath(__file__))
    folders = [os.path.abspath(folder) for folder in sys.path]
    later = folders[folders.index(here) + 1 :]
    spec = PathFinder.find_spec(__name__, [folder for folder in later if folder != here])
    if spec and spec.loader:
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if sys.version_info >= (3, 10):  # noqa: UP036
    from heddle import _imports

    _imports.watch()
if sys.version_info >= (3, 5):  # noqa: UP036
    _run_the_hidden_module()
