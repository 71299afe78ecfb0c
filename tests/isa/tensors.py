"""Cases for tensor maps and tensor copies. One kernel serves all the cases of an instruction.

The result of a load is the tile, and how many bytes the mbarrier was told of. That of a store or a
reduction is the tensor's memory. That of a map which the driver refuses is the error's number.
"""

import ctypes
import itertools
import struct
from array import array
from collections.abc import Iterator
from ctypes import c_int, c_uint32, c_uint64
from dataclasses import dataclass, replace
from random import Random

import operands
from device import Device

TILE_BYTES, MEMORY_BYTES, MAP_BYTES = 8192, 65536, 128
TENSOR_START = 1024  # in its memory, so that a write before it shows
# In the order of CUtensorMapDataType, each with the kind of operand that fills it.
TYPES = {"u8": "b32", "u16": "b32", "u32": "u32", "s32": "s32", "u64": "u64", "s64": "s64"}
TYPES |= {"f16": "f16x2", "f32": "f32", "f64": "f64", "bf16": "bf16x2", "f32.ftz": "f32"}
TYPES |= {"tf32": "f32", "tf32.ftz": "f32"}
REDUCTIONS = {
    "add": "u32 s32 u64 f16 bf16 f32 f32.ftz f64 tf32 tf32.ftz",
    "min": "u32 s32 u64 s64 f16 bf16",
    "max": "u32 s32 u64 s64 f16 bf16",
    "inc": "u32",
    "dec": "u32",
    "and": "u32 s32 u64",
    "or": "u32 s32 u64",
    "xor": "u32 s32 u64",
}


def element_bytes(kind: str) -> int:
    return int(kind.removesuffix(".ftz").lstrip("usbtf")) // 8


@dataclass(frozen=True)
class Copy:
    operation: str  # load, store or a reduction
    kind: str
    sizes: tuple[int, ...]
    box: tuple[int, ...]  # for im2col: channels and pixels
    start: tuple[int, ...]
    steps: tuple[int, ...] = ()
    swizzle: int = 0  # this and `interleave` in bytes
    interleave: int = 0
    fills_nans: bool = False
    tile_offset: int = 0
    lower: tuple[int, ...] = ()  # im2col's corners and offsets
    upper: tuple[int, ...] = ()
    offsets: tuple[int, ...] = ()
    has_edge_values: bool = False  # otherwise each 16 bits of memory hold their own index

    @property
    def name(self) -> str:
        fields = [(key, value) for key, value in vars(self).items() if value][2:]
        words = (f"{key}={value}".replace(" ", "").removesuffix("=True") for key, value in fields)
        return f"tensor {self.operation} {self.kind} {' '.join(words)}"

    def strides(self) -> list[int]:
        """Rows are padded to 32 bytes."""
        found, size = [], self.interleave or element_bytes(self.kind)
        for extent in self.sizes[:-1]:
            size = (size * extent + 31) // 32 * 32
            found.append(size)
        return found

    def instruction(self) -> str:
        rank = len(self.sizes)
        box = "[%map, {" + ", ".join(f"%x{axis}" for axis in range(rank)) + "}]"
        if self.operation == "load":
            text = f"cp.async.bulk.tensor.{rank}d.shared::cluster.global"
            text += (
                ".im2col" * bool(self.lower)
                + f".mbarrier::complete_tx::bytes [%box], {box}, [landed]"
            )
            offsets = ", ".join(f"%offset{axis}" for axis in range(rank - 2))
            return text + f", {{{offsets}}}" * bool(self.lower)
        name, operation = (
            ("cp", "") if self.operation == "store" else ("cp.reduce", f".{self.operation}")
        )
        text = f"{name}.async.bulk.tensor.{rank}d.global.shared::cta{operation}"
        return text + ".im2col_no_offs" * bool(self.lower) + f".bulk_group {box}, [%box]"


# The map is followed by the coordinates, the box's place in the tile, and im2col's offsets. The
# mbarrier expects too many bytes; the kernel counts how many are left once a load must be over.
KERNEL = """.version 8.5
.target sm_90
.address_size 64
.shared .align 1024 .b8 tile[{size}];
.shared .b64 landed;
.visible .entry run(.param .b64 map, .param .b64 image, .param .b64 tensor) {{
.reg .b64 %map, %image, %w<3>; .reg .b32 %tile, %box, %x<5>, %i, %t; .reg .b16 %offset<3>;
.reg .pred %p;
ld.param.b64 %map, [map]; ld.param.b64 %image, [image]; mov.u32 %tile, tile;
mov.u32 %i, %tid.x; shl.b32 %i, %i, 4;
fill: mad.wide.u32 %w0, %i, 1, %image; add.u32 %t, %tile, %i;
ld.global.v2.b64 {{%w1, %w2}}, [%w0]; st.shared.v2.b64 [%t], {{%w1, %w2}};
add.u32 %i, %i, 512; setp.lt.u32 %p, %i, {size}; @%p bra fill;
fence.proxy.async; bar.sync 0;
mov.u32 %i, %tid.x; setp.ne.u32 %p, %i, 0; @%p bra copied;
ld.global.v4.b32 {{%x0, %x1, %x2, %x3}}, [%map+128]; ld.global.v2.b32 {{%x4, %box}}, [%map+144];
ld.global.v2.b16 {{%offset0, %offset1}}, [%map+152]; ld.global.b16 %offset2, [%map+156];
add.u32 %box, %box, %tile;
mbarrier.init.shared.b64 [landed], 1;
mbarrier.arrive.expect_tx.shared.b64 _, [landed], {size};
fence.proxy.async; fence.proxy.tensormap::generic.acquire.sys [%map], 128;
{instruction};
cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;
nanosleep.u32 200000; nanosleep.u32 200000;
mov.b32 %i, {size};
count: mbarrier.test_wait.parity.shared.b64 %p, [landed], 0; setp.eq.or.u32 %p, %i, 0, %p;
@!%p mbarrier.complete_tx.shared.b64 [landed], 4;
@!%p sub.u32 %i, %i, 4; @!%p bra count;
st.global.b32 [%image+{size}], %i;
copied: bar.sync 0;
mov.u32 %i, %tid.x; shl.b32 %i, %i, 4;
dump: mad.wide.u32 %w0, %i, 1, %image; add.u32 %t, %tile, %i;
ld.shared.v2.b64 {{%w1, %w2}}, [%t]; st.global.v2.b64 [%w0], {{%w1, %w2}};
add.u32 %i, %i, 512; setp.lt.u32 %p, %i, {size}; @%p bra dump;
}}
"""
MAP, IMAGE, TENSOR = range(3)  # the buffers


def encode(device: Device, copy: Copy, address: int) -> int:
    rank = len(copy.sizes)
    arguments: list[object] = [c_uint64(address), list(TYPES).index(copy.kind), rank]
    arguments += [c_uint64(device.buffers[TENSOR].value + TENSOR_START)]
    arguments += [(c_uint64 * 5)(*copy.sizes), (c_uint64 * 5)(*copy.strides())]
    if copy.lower:
        arguments += [(c_int * 3)(*copy.lower), (c_int * 3)(*copy.upper), *copy.box]
    else:
        arguments += [(c_uint32 * 5)(*copy.box)]
    arguments += [(c_uint32 * 5)(*(copy.steps or [1] * rank)), copy.interleave // 16]
    arguments += [(copy.swizzle // 32).bit_length(), 0, int(copy.fills_nans)]
    return device.attempt(f"cuTensorMapEncode{'Im2col' if copy.lower else 'Tiled'}", *arguments)


def contents(copy: Copy, is_tile: bool) -> bytes:
    size = TILE_BYTES if is_tile else MEMORY_BYTES
    if not copy.has_edge_values:
        return array("H", range(0x8000 * is_tile, 0x8000 * is_tile + size // 2)).tobytes()
    kind = TYPES[copy.kind]
    values = array(
        "Q" if kind.endswith("64") else "I", operands.column(kind, int(is_tile), 2, 2048)
    )
    return (bytes(0 if is_tile else TENSOR_START) + values.tobytes()).ljust(size, b"\0")[:size]


def run_copy(device: Device, kernel: ctypes.c_void_p, copy: Copy) -> bytes:
    room = ctypes.create_string_buffer(2 * MAP_BYTES)
    address = -(-ctypes.addressof(room) // MAP_BYTES) * MAP_BYTES
    if status := encode(device, copy, address):
        return bytes([status % 256])
    start, offsets = (copy.start + (0,) * 5)[:5], (copy.offsets + (0,) * 3)[:3]
    arguments = struct.pack("<6i3H", *start, copy.tile_offset, *offsets)
    device.write(MAP, ctypes.string_at(address, MAP_BYTES) + arguments)
    device.write(IMAGE, contents(copy, True))
    device.write(TENSOR, contents(copy, False))
    device.launch(kernel, 1, 32)
    if copy.operation == "load":
        return device.read(IMAGE, TILE_BYTES + 4)
    return device.read(TENSOR, MEMORY_BYTES)


def run_copies(device: Device, batch: list[Copy]) -> list[bytes]:
    module, kernel = device.load(KERNEL.format(size=TILE_BYTES, instruction=batch[0].instruction()))
    results = [run_copy(device, kernel, copy) for copy in batch]
    device.call("cuModuleUnload", module)
    return results


def random_box(rng: Random, operation: str, rank: int, swizzle: int, row_bytes: int) -> Copy:
    """A box that may reach past any edge. Only a load's may start before the tensor."""
    kind = rng.choice(list(TYPES)[:11])
    per_chunk, least = 16 // element_bytes(kind), -1 if operation == "load" else 0
    longest = {1: 1, 2: 20, 3: 6, 4: 3, 5: 2}[rank]
    box = [row_bytes // element_bytes(kind)] + [rng.randint(2, longest) for _ in range(rank - 1)]
    sizes = [rng.randint(box[0] // 2 + 1, 2 * box[0])] + [rng.randint(n, n + 1) for n in box[1:]]
    start = [rng.randint(least, 1) * per_chunk] + [rng.randint(least, 1) for _ in box[1:]]
    steps = tuple(rng.randint(1, 3) for _ in box) if rng.randrange(3) == 0 else ()
    copy = Copy(operation, kind, tuple(sizes), tuple(box), tuple(start), steps, swizzle)
    fills_nans = "f" in kind and rng.randrange(2) == 0
    return replace(copy, fills_nans=fills_nans, tile_offset=rng.choice([0, 0, 128, 384, 1024]))


def tiled_cases(rng: Random) -> Iterator[Copy]:
    rows = [(0, 16), (0, 48), (0, 160), (32, 32), (64, 64), (128, 128)]
    narrow_rows = [(32, 16), (64, 16), (64, 32), (64, 48), (128, 16), (128, 64), (128, 96)]
    for operation, rank in itertools.product(("load", "store"), range(1, 6)):
        for swizzle, row_bytes in rows * 2 + narrow_rows:
            yield random_box(rng, operation, rank, swizzle, row_bytes)
    for operation, (swizzle, row_bytes) in itertools.product(("load", "store"), narrow_rows):
        yield Copy(operation, "u16", (64, 32), (row_bytes // 2, 20), (0, 0), swizzle=swizzle)


def value_cases() -> Iterator[Copy]:
    """What a copy or a reduction does to each type's edge values."""
    plain = [(operation, " ".join(TYPES)) for operation in ("load", "store")]
    for operation, kinds in plain + list(REDUCTIONS.items()):
        for kind in kinds.split():
            width = 256 // element_bytes(kind)
            yield Copy(operation, kind, (width, 32), (width, 32), (0, 0), has_edge_values=True)
    for kind in list(TYPES)[6:]:
        yield Copy("load", kind, (5,), (16,), (0,), fills_nans=True)
    for rank in range(1, 6):
        yield Copy(
            "add",
            "u32",
            (7, 3, 2, 2, 2)[:rank],
            (8, 2, 2, 1, 2)[:rank],
            (0, 2, 0, 1, 0)[:rank],
            swizzle=32,
        )


def interleaved_cases(rng: Random) -> Iterator[Copy]:
    shapes = [
        ((8, 6, 3), (8, 2, 2)),
        ((5, 4, 3, 2), (8, 3, 1, 2)),
        ((9, 3, 2, 2, 2), (16, 2, 1, 2, 1)),
    ]
    modes = [(16, 0), (16, 32), (16, 64), (16, 128), (32, 32), (32, 0), (32, 64)]
    for operation, (interleave, swizzle) in itertools.product(("load", "store"), modes):
        for (sizes, box), kind in zip(shapes, ("u16", "u32", "u16"), strict=True):
            copy = Copy(operation, kind, sizes, box, (0,) * len(box), (), swizzle, interleave)
            yield copy
            if swizzle == 2 * interleave - 32:
                least = -1 if operation == "load" else 0
                yield replace(copy, start=tuple(rng.randint(least, 1) for _ in box))
                yield replace(copy, start=(3,) + copy.start[1:], box=(4, *box[1:]))
                yield replace(copy, steps=(2,) + (1,) * (len(box) - 1))
                yield replace(copy, steps=(1,) + (2,) * (len(box) - 1))
                yield replace(copy, box=(3, *box[1:]))


def im2col_cases(rng: Random) -> Iterator[Copy]:
    rows = [(0, 16), (0, 48), (32, 32), (64, 64), (128, 128), (64, 32)]
    for operation, rank, (swizzle, row_bytes) in itertools.product(
        ("load", "store", "add"), (3, 4, 5), rows
    ):
        is_load, axes = operation == "load", range(rank - 2)
        sizes = (rng.randint(3, 20), *(rng.randint(3, 8 - rank + 1) for _ in axes), 3)
        lower = tuple(-rng.randint(0, is_load) for _ in axes)
        upper = tuple(-rng.randint(0, 1) for _ in axes)
        start = (4 * rng.randint(0, 1), *(n + rng.randint(0, 1) for n in lower), rng.randint(0, 1))
        steps = (1, *(rng.randint(1, 2) for _ in axes), 1)
        box = (row_bytes // 4, rng.randint(5, 40))
        copy = Copy(operation, "u32", sizes, box, start, steps, swizzle, lower=lower, upper=upper)
        yield replace(copy, offsets=tuple(rng.randint(0, 2) for _ in axes)) if is_load else copy
    for interleave in (16, 32):
        copy = Copy(
            "load",
            "u16",
            (6, 5, 3, 2),
            (interleave // 2, 20),
            (0, 0, 1, 0),
            (),
            2 * interleave - 32,
        )
        yield replace(copy, interleave=interleave, lower=(0, 0), upper=(0, 0))


def interleaved_pixel_cases(rng: Random) -> Iterator[Copy]:
    for operation, rank, interleave in itertools.product(("load", "store"), (3, 4, 5), (16, 32)):
        is_load, axes = operation == "load", range(rank - 2)
        sizes = (*(rng.randint(3, 4) for _ in axes), 2, 3)
        lower = tuple(-rng.randint(0, is_load) for _ in axes)
        start, box = (*lower, rng.randint(0, 1), rng.randint(0, 1)), (interleave // 2, 40)
        steps = (*(rng.randint(1, 2) for _ in axes), 1, 1)
        copy = Copy(operation, "u16", sizes, box, start, steps, 2 * interleave - 32, interleave)
        offsets = tuple(rng.randint(0, 1) for _ in axes) if is_load else ()
        copy = replace(copy, lower=lower, upper=(-1,) * len(axes), offsets=offsets)
        yield from (copy, replace(copy, box=(2 * box[0], 9)))


def copy_cases() -> Iterator[Copy]:
    yield from tiled_cases(Random("tiled"))
    yield from value_cases()
    yield from interleaved_pixel_cases(Random("pixels"))
    yield from im2col_cases(Random("im2col"))
    yield from interleaved_cases(Random("interleaved"))
