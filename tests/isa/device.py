"""Runs cases through the driver API: NVIDIA's own library, or Heddle's."""

import ctypes
from array import array
from collections.abc import Iterable, Iterator, Sequence
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from dataclasses import replace

import operands
from forms import Case, register_bits

JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE = 5, 6


class RefusedError(Exception):
    """The module did not load. The device is still usable."""


class DriverError(Exception):
    """A call failed, and the context may be lost."""


def declare(prefix: str, kinds: Sequence[str]) -> list[str]:
    types = ["pred" if kind == "pred" else f"b{register_bits(kind)}" for kind in kinds]
    return [f".reg .{type_} %{prefix}{i};" for i, type_ in enumerate(types)]


def load_inputs(case: Case) -> Iterator[str]:
    for i, kind in enumerate(case.inputs):
        address = f"[%inputs+{8 * i * case.rows}]"
        if kind == "pred":
            yield f"ld.global.b64 %w0, {address}; setp.ne.b64 %a{i}, %w0, 0;"
        else:
            yield f"ld.global.b{register_bits(kind)} %a{i}, {address};"


def output_bytes(kind: str) -> int:
    return (register_bits(kind) + 7) // 8


def result_bytes(case: Case) -> int:
    """A case's result is every row of its first output, then of its second..."""
    return case.rows * sum(map(output_bytes, case.outputs))


def output_columns(case: Case, result: bytes) -> list[list[int]]:
    columns, end = [], 0
    for size in map(output_bytes, case.outputs):
        start, end = end, end + size * case.rows
        columns.append(array({1: "B", 2: "H", 4: "I", 8: "Q"}[size], result[start:end]).tolist())
    return columns


def store_outputs(case: Case, offset: int) -> Iterator[str]:
    for i, kind in enumerate(case.outputs):
        size, source = output_bytes(kind), f"%d{i}"
        if kind == "pred":
            yield f"selp.b32 %t0, 1, 0, {source};"
            source = "%t0"
        yield f"st.global.b{8 * size} [%outputs{size}+{offset}], {source};"
        offset += size * case.rows


def module_text(batch: list[Case]) -> str:
    """One kernel for cases that agree in all but their bodies and outputs."""
    first = batch[0]
    lines = [
        first.header,
        ".address_size 64",
        f".shared .align 1024 .b8 tile[{first.tile_bytes}];",
        first.definitions,
        ".visible .entry run(.param .b64 inputs, .param .b64 outputs, .param .b64 scratch)",
        f".reqnctapercluster {first.cluster_blocks} {{" if first.cluster_blocks else "{",
        ".reg .b32 %index, %t<8>; .reg .pred %p<4>;",
        ".reg .b64 %inputs, %outputs<9>, %scratch, %w<8>;",
        "mov.u32 %t0, %ctaid.x; mov.u32 %t1, %tid.x;",
        f"mad.lo.u32 %index, %t0, {first.threads}, %t1;",
    ]
    pointers = [("inputs", "inputs", 8), ("scratch", "scratch", 64)]
    pointers += [(f"outputs{size}", "outputs", size) for size in (1, 2, 4, 8)]
    for name, param, stride in pointers:
        lines += [f"ld.param.b64 %w0, [{param}]; mad.wide.u32 %{name}, %index, {stride}, %w0;"]
    lines += [*declare("a", first.inputs), *load_inputs(first)]
    offset = 0
    for case in batch:
        lines += ["{", *declare("d", case.outputs), case.body, *store_outputs(case, offset), "}"]
        offset += result_bytes(case)
    return "\n".join(lines + ["}\n"])


def input_columns(case: Case) -> list[list[int]]:
    count = len(case.inputs)
    return [operands.column(kind, i, count, case.rows) for i, kind in enumerate(case.inputs)]


class Device:
    def __init__(self, library: str, prefix: str = "") -> None:
        self.library, self.prefix = ctypes.CDLL(library), prefix
        device, context = c_int(), c_void_p()
        name = ctypes.create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(device), 0)
        self.call("cuDeviceGetName", name, len(name), device)
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.name = name.value.decode()
        self.buffers = [c_uint64() for _ in range(3)]
        for buffer in self.buffers:
            self.call("cuMemAlloc", byref(buffer), c_size_t(8 << 20))

    def attempt(self, name: str, *arguments: object) -> int:
        latest = getattr(self.library, f"{self.prefix}{name}_v2", None)
        if latest and name.startswith("cuMem"):
            return int(latest(*arguments))
        return int(self.library[self.prefix + name](*arguments))

    def call(self, name: str, *arguments: object) -> None:
        if status := self.attempt(name, *arguments):
            raise DriverError(f"{name} gave error {status}")

    def load(self, text: str) -> tuple[c_void_p, c_void_p]:
        """The module, and its kernel `run`."""
        module, kernel, log = c_void_p(), c_void_p(), ctypes.create_string_buffer(4096)
        options = (c_int * 2)(JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE)
        values = (c_void_p * 2)(ctypes.addressof(log), len(log))
        if self.attempt("cuModuleLoadDataEx", byref(module), text.encode(), 2, options, values):
            raise RefusedError(log.value.decode())
        self.call("cuModuleGetFunction", byref(kernel), module, b"run")
        return module, kernel

    def write(self, buffer: int, data: bytes) -> None:
        self.call("cuMemcpyHtoD", self.buffers[buffer], data, c_size_t(len(data)))

    def read(self, buffer: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH", data, self.buffers[buffer], c_size_t(size))
        return data.raw

    def launch(self, kernel: c_void_p, blocks: int, threads: int) -> None:
        """The kernel's parameters are the three buffers."""
        params = (c_void_p * 3)(*map(ctypes.addressof, self.buffers))
        self.call("cuLaunchKernel", kernel, blocks, 1, 1, threads, 1, 1, 0, None, params, None)

    def run(self, batch: list[Case]) -> list[bytes]:
        module, kernel = self.load(module_text(batch))
        data = array("Q", [value for column in input_columns(batch[0]) for value in column])
        self.write(0, data.tobytes())
        self.launch(kernel, batch[0].rows // batch[0].threads, batch[0].threads)
        results, end = self.read(1, sum(map(result_bytes, batch))), 0
        self.call("cuModuleUnload", module)
        return [results[end : (end := end + result_bytes(case))] for case in batch]


def batches(cases: Iterable[Case], most_outputs: int = 48) -> Iterator[list[Case]]:
    groups: dict[object, list[Case]] = {}
    for case in cases:
        groups.setdefault(replace(case, name="", outputs=(), body=""), []).append(case)
    for group in groups.values():
        size = max(most_outputs // max(len(case.outputs) for case in group), 1)
        yield from (group[i : i + size] for i in range(0, len(group), size))
