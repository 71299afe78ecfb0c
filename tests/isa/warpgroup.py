"""Cases for `wgmma`: every type, shape and layout, on operands that need no rounding.

Shared memory is full of random elements, so any descriptor that stays inside it is a test. Each
block of a case has another layout. The accumulators are folded into four outputs.
"""

import itertools
from collections.abc import Iterator
from random import Random

from forms import TYPE_BITS, Case, aligned_spellings, read_forms, registers, types_of

HEADER = ".version 8.5\n.target sm_90a"
THREADS, A_BYTES, B_BYTES = 128, 10 << 10, 36 << 10
SWIZZLE_CODES = {16: 0, 128: 1, 64: 2, 32: 3}  # by the bytes that a swizzle spans
FINISH = "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n"


def descriptor(span: int, start: int, leading: int, stride: int, base_offset: int = 0) -> int:
    fields = start >> 4 | leading >> 4 << 16 | stride >> 4 << 32
    return fields | base_offset << 49 | SWIZZLE_CODES[span] << 62


def layouts(is_transposed: bool, row_bytes: int, is_shifted: bool) -> list[int]:
    """Each swizzle twice: at the start of its pattern, and as far along K as a GEMM's loop goes.

    Shifted ones start at another row of the pattern, first with no base offset and then with one.
    """
    found = []
    for is_second, span in itertools.product((False, True), SWIZZLE_CODES):
        pattern = 8 * span
        leading, stride = pattern, pattern * max(row_bytes // span, 1)
        if is_transposed:
            leading, stride = (pattern, 4 * pattern) if span == 16 else (4 * pattern, pattern)
        elif span == 16 and is_second:
            leading, stride = 1040, 144
        start = max(span - row_bytes, 0) if is_second and not is_transposed else 1024 * is_second
        if is_shifted:
            start = 384
        found.append(descriptor(span, start, leading, stride, 3 * (is_shifted and is_second)))
    return found


def fill(start: int, size: int, column: int, rows: int) -> str:
    """Fills part of the tile with words of one input, in an order that does not repeat."""
    return f"""mov.u32 %t2, %tid.x;
        fill{column}: mad.lo.u32 %t3, %t2, %t2, %t0; mul.lo.u32 %t3, %t3, 0x9e3779b1;
        shr.u32 %t3, %t3, 12; and.b32 %t3, %t3, {rows - 1}; mad.wide.u32 %w1, %t3, 8, %w0;
        ld.global.b32 %t3, [%w1+{8 * column * rows}];
        mad.lo.u32 %t4, %t2, 4, %t1; st.shared.b32 [%t4+{start}], %t3;
        add.u32 %t2, %t2, {THREADS}; setp.lt.u32 %p0, %t2, {size // 4}; @%p0 bra fill{column};\n"""


def pick(register: str, start: int, choices: list[int]) -> str:
    """Gives `register` this block's descriptor."""
    text = f"mov.b64 {register}, {choices[0]};\n"
    for block, choice in enumerate(choices[1:], 1):
        text += f"setp.eq.u32 %p0, %t0, {block}; selp.b64 {register}, {choice}, {register}, %p0;\n"
    text += f"add.u32 %t2, %t1, {start}; bfe.u32 %t2, %t2, 4, 14; cvt.u64.u32 %w1, %t2;\n"
    return text + f"add.u64 {register}, {register}, %w1;\n"


def operand_kind(kind: str) -> str:
    return "b32" if kind[0] in "sub" and kind != "bf16" else f"small_{kind}"


def product(spelling: str, columns: int, rng: Random, source: str, transposes: str) -> str:
    """One instruction, which reads %w2 or A's registers and %w3, and adds to the outputs."""
    d, a, _ = types_of(spelling)
    count = columns // (4 if d == "f16" else 2)
    text = f"{{ .reg .b32 %c<{count}>;\n"
    text += "".join(f"mov.b32 %c{i}, %a{6 + i % 3};\n" for i in range(count))
    operands = [registers("c", 0, count), registers("a", 2, 4) if source == "registers" else "%w2"]
    operands.append("%w3")
    if ".sp" in spelling:
        operands += ["%a9", str(rng.randrange(2 if TYPE_BITS[a] >= 16 else 1))]
    operands.append("%p1")
    if d != "s32":
        operands += [rng.choice(["1", "1", "-1"]) for _ in "ab"]
    operands += transposes
    text += "wgmma.fence.sync.aligned;\n"
    text += f"{spelling.replace('nN', f'n{columns}')} {', '.join(operands)};\n{FINISH}"
    text += "".join(f"mad.lo.u32 %d{i % 4}, %d{i % 4}, 0x01000193, %c{i};\n" for i in range(count))
    return text + "}\n"


def make_case(spelling: str, shapes: list[int], source: str, transposes: str, note: str) -> Case:
    d, a, b = types_of(spelling)
    name = f"{spelling} with A in {source}" + f", transposes {transposes}" * bool(transposes) + note
    is_shifted, rng, rows = "shifted" in note, Random(name), 8 * THREADS
    body = "bar.sync 0; mov.u32 %t0, %ctaid.x; mov.u32 %t1, tile; ld.param.b64 %w0, [inputs];\n"
    body += fill(0, A_BYTES, 0, rows) + fill(A_BYTES, B_BYTES, 1, rows)
    of_a = layouts(transposes in ("10", "11"), 32, is_shifted)
    of_b = layouts(transposes.endswith("1"), 64 if ".sp" in spelling else 32, is_shifted)
    body += pick("%w2", 0, of_a[1:] + of_a[:1]) + pick("%w3", A_BYTES, of_b)
    body += "setp.ne.u32 %p1, %t0, 5; fence.proxy.async; bar.sync 0;\n"
    body += "".join(f"mov.b32 %d{i}, 0;\n" for i in range(4))
    body += "".join(product(spelling, n, rng, source, transposes) for n in shapes)
    inputs = (operand_kind(a), operand_kind(b), *[operand_kind(a)] * 4, *[operand_kind(d)] * 3)
    inputs += (f"sparse_{a}",)
    size = A_BYTES + B_BYTES
    return Case(name, inputs, ("b32",) * 4, body, rows, HEADER, threads=THREADS, tile_bytes=size)


def arrangements(spelling: str) -> list[tuple[str, str]]:
    """Where A is, and the operands that say which matrices are transposed."""
    if TYPE_BITS[types_of(spelling)[1]] != 16:
        return [("shared memory", ""), ("registers", "")]
    shared = [("shared memory", flags) for flags in ("00", "01", "10", "11")]
    return [*shared, ("registers", "0"), ("registers", "1")]


def warpgroup_cases() -> Iterator[Case]:
    forms = [form for form in read_forms() if form.expansion == "wgmma"]
    for spelling in (spelling for form in forms for spelling in aligned_spellings(form)):
        is_integer = ".s32" in spelling
        shapes = [n for n in range(8, 257, 8) if not is_integer or n <= 24 or n % 16 == 0]
        rng = Random(spelling)
        for source, transposes in arrangements(spelling):
            yield make_case(spelling, [8], source, transposes, ", N = 8")
            n = rng.choice(shapes[1:])
            yield make_case(spelling, [n], source, transposes, f", N = {n}")
            if spelling.endswith("f32.f16.f16"):
                yield make_case(spelling, [8], source, transposes, ", shifted")
        yield make_case(spelling, shapes, *rng.choice(arrangements(spelling)), ", every N")
