"""CUDA for Python on any CPU. Call activate() before the first import of a CUDA package."""

# Every Python process under `heddle exec` imports this module, so it imports nothing until asked.

__all__ = ["activate", "load_ipython_extension"]


def activate() -> bool:
    """Makes Heddle the CUDA toolkit of this process and its children, as `heddle exec` does.

    If the CPU is the device, NVIDIA's libraries lead to Heddle from now on, and the result is True.
    On a machine with a GPU they stay NVIDIA's, unless HEDDLE_DEVICE is `cpu`.
    """
    from heddle import _imports, _toolkit

    on_cpu = _toolkit.enter()
    _imports.watch()
    if on_cpu:
        _imports.adapt_imported()
    return on_cpu


def load_ipython_extension(shell: object) -> None:
    """`%load_ext heddle` puts our nvcc on PATH, and defines the cell magic `%%cuda`."""
    from heddle import _notebook

    _notebook.load(shell)
