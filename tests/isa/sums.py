"""How tensor cores order and round their sums.

`on_an_h100` is a model of the card, and must give the digests that the card gave. The CPU sums in
another way, and is held to a bound on its distance from the model. Compare Fasi, Higham, Mikaitis
and Pranesh, "Numerical behavior of NVIDIA tensor cores".
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from device import input_columns, output_columns
from forms import Case, aligned_spellings, fragment_size, read_forms, registers, types_of
from operands import TILE_FLOATS
from warpgroup import FINISH, HEADER, THREADS

ROWS, SAMPLING = 256, 5  # every fifth element of D is looked at
LEAST_ALIGNMENT = -133  # only products of bf16 or tf32 have lower exponents
METADATA = "mov.b32 %t5, 0x44444444;\n"  # a sparse row has the first half of each group


def warp_case(spelling: str, style: str) -> Case:
    types = types_of(spelling)
    d, a, b, c = types if len(types) == 4 else (types[0], "f16", "f16", types[1])
    inputs: tuple[str, ...] = ()
    operands = []
    for role, kind in zip("abc", (a, b, c), strict=True):
        count = fragment_size(role, spelling, kind)[2]
        operands.append(registers("a", len(inputs), count))
        inputs += (f"{style}_{kind}",) * count
    operands += ["%t5", "0"] * (".sp" in spelling)
    count = fragment_size("d", spelling, d)[2]
    body = f"{METADATA}{spelling} {registers('d', 0, count)}, {', '.join(operands)};"
    header = ".version 8.7\n.target sm_90"
    return Case(f"sums of {spelling}, {style}", inputs, ("b32",) * count, body, ROWS, header)


def warpgroup_case(spelling: str, style: str) -> Case:
    """The registers are those of an `mma`. The block's first warp puts its B in shared memory."""
    d, a, b = types_of(spelling)
    b_count, d_count = 4 if ".sp" in spelling else 2, 2 if d == "f16" else 4
    body = """bar.sync 0; mov.u32 %t0, %tid.x; setp.lt.u32 %p0, %t0, 32; mov.u32 %t1, tile;
        mad.lo.u32 %t0, %t0, 4, %t1; bfe.u32 %t1, %t1, 4, 14; cvt.u64.u32 %w0, %t1;
        or.b64 %w0, %w0, 0x80000;\n"""
    body += "".join(f"@%p0 st.shared.b32 [%t0+{128 * i}], %a{4 + i};\n" for i in range(b_count))
    body += "".join(f"mov.b32 %d{i}, %a{4 + b_count + i};\n" for i in range(d_count))
    operands = [registers("d", 0, d_count), registers("a", 0, 4), "%w0"]
    operands += ["%t5", "0"] * (".sp" in spelling)
    operands += ["1", "1", "1"] + ["0"] * a.endswith("16")
    body += METADATA + "fence.proxy.async; bar.sync 0; wgmma.fence.sync.aligned;\n"
    body += f"{spelling} {', '.join(operands)};\n{FINISH}"
    inputs = tuple(f"{style}_{kind}" for kind in [a] * 4 + [b] * b_count + [d] * d_count)
    name = f"sums of {spelling}, {style}"
    return Case(name, inputs, ("b32",) * d_count, body, ROWS, HEADER, threads=THREADS)


def is_measured(spelling: str) -> bool:
    """One of each kind is enough. The ordinary cases of `f64` already need rounding."""
    types = set(types_of(spelling))
    is_float = types <= TILE_FLOATS.keys() - {"f64"}
    is_usual = "wgmma" in spelling or (".row.col." in spelling and ".m16" in spelling)
    return is_float and is_usual and not {"e4m3", "e5m2"} <= types and "mma.sp." not in spelling


def sum_cases() -> Iterator[Case]:
    for form, style in itertools.product(read_forms(), ("rough", "wild")):
        if form.expansion in ("mma", "wgmma"):
            for spelling in filter(is_measured, aligned_spellings(form)):
                make = warp_case if form.expansion == "mma" else warpgroup_case
                yield make(spelling.replace("nN", "n8"), style)


def is_sum(name: str) -> bool:
    return name.startswith("sums of")


def spelling_of(case: Case) -> str:
    return case.name.split()[2].rstrip(",")


class Term(NamedTuple):
    """A number or a product. The exponent of a product is the sum of its factors' exponents, and
    that of a subnormal number is its format's least."""

    value: float
    exponent: int


def term(value: float, kind: str) -> Term:
    least = 2 - 2 ** (TILE_FLOATS[kind][0] - 1)
    return Term(value, max(math.frexp(value)[1] - 1, least) if value else least)


def unpack(kind: str, register: int) -> Iterator[Term]:
    exponent_bits, fraction_bits = TILE_FLOATS[kind]
    bits, top = 1 + exponent_bits + fraction_bits, 2**exponent_bits - 1
    register &= ~0x1FFF if kind == "tf32" else ~0
    for word in (register >> shift & 2**bits - 1 for shift in range(0, 32, bits)):
        biased, fraction = word >> fraction_bits & top, word & 2**fraction_bits - 1
        exponent = max(biased, 1) - top // 2
        size = math.ldexp(bool(biased) + fraction / 2**fraction_bits, exponent)
        if biased == top and (kind != "e4m3" or fraction == 7):
            size = math.nan if fraction else math.inf
        yield Term(-size if word >> bits - 1 else size, exponent)


def sampled_sums(case: Case, result: bytes) -> list[float]:
    kind = types_of(spelling_of(case))[0]
    words = itertools.chain(*output_columns(case, result))
    return [element.value for word in words for element in unpack(kind, word)][::SAMPLING]


def dot_products(case: Case) -> Iterator[tuple[list[Term], list[Term], Term]]:
    """For each of those: its row of A, its column of B, and its element of C."""
    spelling, kinds = spelling_of(case), [kind.partition("_")[2] for kind in case.inputs]
    is_wgmma, is_wmma = spelling.startswith("wgmma"), spelling.startswith("wmma")
    a_count = 4 if is_wgmma else fragment_size("a", spelling, kinds[0])[2]
    c_first = len(kinds) - (4 if is_wmma else 2) * (1 if kinds[-1] == "f16" else 2)
    columns = zip(kinds, input_columns(case), strict=True)
    terms = [[list(unpack(kind, word)) for word in column] for kind, column in columns]

    def line(inputs: range, first_lane: int) -> list[Term]:
        return [t for i in inputs for lane in range(4) for t in terms[i][first_lane + lane]]

    parts = 2 if types_of(spelling)[0] == "f16" else 1
    places = itertools.product(range(len(case.outputs)), range(case.rows), range(parts))
    for output, thread, part in list(places)[::SAMPLING]:
        element = output * parts + part
        row = line(range(element // 2 % 2, min(a_count, 4), 2), thread & ~3)
        b_first = a_count + element // 4 * 2
        b_lane = (thread & -(THREADS if is_wgmma else 32)) + 4 * (thread % 4 * 2 + element % 2)
        column = line(range(b_first, b_first + 2 if is_wmma else c_first), b_lane)
        if ".sp" in spelling:
            group = 2 if kinds[0] == "tf32" else 4
            column = [t for k, t in enumerate(column) if k % group < group // 2]
        yield row, column, [t for c in terms[c_first:] for t in c[thread]][element]


def rounded(value: float, kind: str, to_nearest: bool, most_bits: int = 23) -> float:
    if not math.isfinite(value):
        return value
    exponent_bits, fraction_bits = TILE_FLOATS[kind]
    unit = 2.0 ** (term(value, kind).exponent - min(fraction_bits, most_bits))
    value = (round(value / unit) if to_nearest else int(value / unit)) * unit
    return value if abs(value) < 2.0**2 ** (exponent_bits - 1) else value * math.inf


def fused_sum(row: list[Term], column: list[Term], c: Term, kind: str, bits: int = 25) -> Term:
    """What a tensor core does in one step. Each term is cut off `bits` places below the highest
    exponent among them. Their exact sum is then cut to a float, or rounded to a half."""
    pairs = zip(row, column, strict=True)
    terms = [c] + [Term(x.value * y.value, x.exponent + y.exponent) for x, y in pairs]
    total = sum(t.value for t in terms)
    if math.isfinite(total):
        unit = 2.0 ** (max([LEAST_ALIGNMENT] + [t.exponent for t in terms if t.value]) - bits)
        total = sum(int(t.value / unit) for t in terms) * unit
    return term(rounded(total, kind, kind == "f16", bits), kind)


def sum_through_halves(row: list[Term], column: list[Term], c: Term, kind: str) -> float:
    """`mma` widens 8-bit floats, takes two steps from zero, and then adds C in the usual way."""
    total = term(0, kind)
    for step in range(2):
        a, b = (
            [term(t.value, "f16") for k, t in enumerate(x) if k // 2 % 2 == step]
            for x in (row, column)
        )
        total = fused_sum(a, b, total, kind)
    return rounded(total.value + c.value, kind, to_nearest=True)


def on_an_h100(spelling: str, row: list[Term], column: list[Term], c: Term) -> float:
    kind, factor = types_of(spelling)[:2]
    if factor in ("e4m3", "e5m2"):
        if spelling.startswith("wgmma"):
            return fused_sum(row, column, c, kind, bits=13).value
        return sum_through_halves(row, column, c, kind)
    if spelling.startswith("wmma") and factor == "tf32":
        return fused_sum(row[4:], column[4:], fused_sum(row[:4], column[:4], c, kind), kind).value
    if spelling.startswith("wmma") and {kind, factor} == {"f16", "f32"}:
        total = fused_sum(row, column, term(c.value, "f32"), "f32")
        return rounded(total.value, kind, to_nearest=True)
    return fused_sum(row, column, c, kind).value


def magnitude(x: Term) -> float:
    """A subnormal number counts as the least normal one, as it does when terms are aligned."""
    return max(abs(x.value), 2.0**x.exponent) if x.value else 0


def allowed_distance(spelling: str) -> float:
    """Between the CPU's result and the model's, over the sum of the terms' magnitudes."""
    kind, factor = types_of(spelling)[:2]
    is_coarse = kind == "f16" or (spelling.startswith("wgmma") and factor in ("e4m3", "e5m2"))
    return 2.0 ** (-9 if is_coarse else -21)


def distance(
    case: Case, operands: tuple[list[Term], list[Term], Term], x: float, y: float
) -> float:
    if not math.isfinite(x - y):
        return 0 if repr(x) == repr(y) else math.inf
    row, column, c = operands
    size = magnitude(c) + sum(magnitude(a) * magnitude(b) for a, b in zip(row, column, strict=True))
    least_normal = 2.0 ** term(0, types_of(spelling_of(case))[0]).exponent
    return abs(x - y) / max(size, least_normal)
