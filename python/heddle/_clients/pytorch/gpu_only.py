"""Operators that PyTorch chooses for a `cuda` tensor, but has no CPU kernel for."""

from typing import Any

_libraries: list[Any] = []  # a library's kernels last as long as it does


def _biased(gates: Any, bias: Any) -> Any:
    return gates if bias is None else gates + bias


def _lstm_cell(x: Any, h: Any, cell: Any, x_bias: Any = None, h_bias: Any = None) -> Any:
    gates = _biased(x, x_bias) + _biased(h, h_bias)
    enter, forget, candidate, leave = gates.chunk(4, 1)
    cell = forget.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
    return leave.sigmoid() * cell.tanh(), cell, gates


def _gru_cell(x: Any, h: Any, state: Any, x_bias: Any = None, h_bias: Any = None) -> Any:
    x_reset, x_update, x_new = _biased(x, x_bias).chunk(3, 1)
    h_reset, h_update, h_new = _biased(h, h_bias).chunk(3, 1)
    new = (x_new + (x_reset + h_reset).sigmoid() * h_new).tanh()
    return new + (x_update + h_update).sigmoid() * (state - new), new


def define(torch: Any) -> None:
    """In terms of other operators, so autograd needs no kernels for their gradients."""
    library = torch.library.Library("aten", "IMPL")
    _libraries.append(library)
    for key in ("CUDA", "AutogradCUDA"):
        library.impl("_thnn_fused_lstm_cell", _lstm_cell, key)
        library.impl("_thnn_fused_gru_cell", _gru_cell, key)
