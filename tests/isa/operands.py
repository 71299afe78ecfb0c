"""Operands for each type: edge values first, then seeded random ones.

The recorded results depend on every bit of this: after a change, record them again.
"""

import functools
import struct
from random import Random

# Bits of exponent and of fraction.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
FP8_PAIRS = ("e4m3x2", "e5m2x2")
COUNTS = [0, 1, 2, 7, 8, 9, 15, 16, 17, 23, 24, 30, 31, 32, 33, 40, 63, 64, 65, 127, 128, 255]
COUNTS += [256, 257, 288, 0xFFFF, 0x10000, 0x10001, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1]
EDGES = 32  # of each type; the first EDGES * EDGES rows are all their pairs


def make_float(kind: str, sign: int, exponent: int, fraction: int) -> int:
    """The exponent is unbiased, and clamped to the format's range."""
    exponent_bits, fraction_bits = FLOATS[kind]
    top = 2**exponent_bits - 1
    biased = min(max(exponent + top // 2, 0), top)
    return (sign << exponent_bits | biased) << fraction_bits | fraction


def float_value(kind: str, bits: int) -> float:
    if kind == "bf16":
        kind, bits = "f32", bits << 16
    code, size = {"f16": ("e", 2), "f32": ("f", 4), "f64": ("d", 8)}[kind]
    return float(struct.unpack("<" + code, bits.to_bytes(size, "little"))[0])


def float_bits(kind: str, value: float) -> int:
    """For values that the format holds exactly."""
    if kind == "bf16":
        return float_bits("f32", value) >> 16
    code = {"f16": "e", "f32": "f", "f64": "d"}[kind]
    return int.from_bytes(struct.pack("<" + code, value), "little")


def float_edges(kind: str) -> list[int]:
    exponent_bits, fraction_bits = FLOATS[kind]
    high, full, half = 2 ** (exponent_bits - 1), 2**fraction_bits - 1, 2 ** (fraction_bits - 1)
    low = 1 - high
    special = [(low, 0), (low, 1), (low, full), (low + 1, 0), (high - 1, full), (high, 0)]
    nans = [(high, half + 5), (high, 3)]
    ordinary = [(0, 0), (0, 1), (-1, full), (-1, 0), (0, half), (1, half // 2), (1, 0)]
    tie = [(-fraction_bits - 1, 0)]
    return [make_float(kind, s, *v) for v in special + nans + ordinary + tie for s in (0, 1)]


def random_float(rng: Random, kind: str) -> int:
    exponent_bits, fraction_bits = FLOATS[kind]
    high = 2 ** (exponent_bits - 1)
    # Near the limits of the narrower floats and of the integers, as well as its own.
    limits = [7, 8, 15, 16, 31, 32, 63, 64, -14, -24, -25, 127, -126, -127, -133, -149, -150]
    exponent = rng.choice(
        [
            rng.randint(-3, 3),
            rng.randint(-12, 12),
            rng.randint(1 - high, high - 1),
            min(rng.choice(limits + [high - 1, 1 - high]) + rng.randint(-1, 0), high - 1),
        ]
    )
    return make_float(kind, rng.getrandbits(1), exponent, rounding_bait(rng, fraction_bits))


def rounding_bait(rng: Random, bits: int) -> int:
    """Random bits, which often end in a tie, or just beside one, or are all ones."""
    value, cut = rng.getrandbits(bits), rng.randrange(bits)
    style = rng.randrange(8)
    if style < 3:
        value = (value >> cut << cut) + rng.choice([0, 0, 1, -1])
    elif style == 3:
        value |= -1 << cut
    return value % (1 << bits)


def integer_edges(bits: int) -> list[int]:
    powers = [7, 8, 15, 16, 23, 24, 31, 32, 53, 63]
    values = [0, 1, 2, 3, -1, -2, -3, 2 ** (bits - 1), 2 ** (bits - 1) - 1, 2 ** (bits - 1) + 1]
    values += [v for p in powers if p < bits for v in (2**p - 1, 2**p)]
    values += [v for p in powers if p < bits for v in (-(2**p), -(2**p) - 1, 2**p + 1)]
    values += range(4, 4 + EDGES)
    return list(dict.fromkeys(v % 2**bits for v in values))[:EDGES]


def random_integer(rng: Random, bits: int) -> int:
    value = rounding_bait(rng, rng.choice([bits, rng.randint(1, bits)]))
    return rng.choice([value, value, -value]) % (1 << bits)


@functools.cache
def edges(kind: str) -> list[int]:
    if kind in FP8_PAIRS:
        return edges("b16")
    if kind in FLOATS:
        return float_edges(kind)
    if kind.endswith("x2"):
        halves = edges(kind[:-2])
        return [low | halves[(5 * i + 3) % EDGES] << 16 for i, low in enumerate(halves)]
    if kind == "pred":
        return [i % 2 for i in range(EDGES)]
    return COUNTS if kind == "count" else integer_edges(int(kind[1:]))


# 0, 1, 2, 3, -1 and -4
SMALL_FP8 = {"e4m3": [0, 0x38, 0x40, 0x44, 0xB8, 0xC8], "e5m2": [0, 0x3C, 0x40, 0x42, 0xBC, 0xC4]}


def small_floats(rng: Random, kind: str) -> int:
    """A register of small whole numbers, whose products and sums need no rounding."""
    if kind == "tf32":  # the bits below its precision must be ignored
        return float_bits("f32", rng.choice([-3, -2, -1, 1, 2, 3])) | rng.getrandbits(13)
    if kind in SMALL_FP8:
        return int.from_bytes(bytes(rng.choices(SMALL_FP8[kind], k=4)), "little")
    values = [float_bits(kind, rng.randint(-4, 4)) for _ in range(2)]
    return values[0] if kind == "f32" else values[0] | values[1] << 16


# Bits of exponent and of fraction, for each type that a tensor core multiplies or sums.
TILE_FLOATS = FLOATS | {"tf32": FLOATS["f32"], "e4m3": (4, 3), "e5m2": (5, 2)}


def rough_floats(rng: Random, kind: str, is_wild: bool) -> int:
    """A register of numbers whose sums need rounding. Wild ones may be tiny or not finite."""
    exponent_bits, fraction_bits = TILE_FLOATS[kind]
    bits, bias, register = 1 + exponent_bits + fraction_bits, 2 ** (exponent_bits - 1) - 1, 0
    for _ in range(32 // bits):
        exponent, fraction = bias + rng.randint(-3, 2), rng.getrandbits(fraction_bits)
        style = rng.randrange(1000) if is_wild else None
        if style is not None:
            exponent = rng.choice([0, 0, rng.randint(0, bias // 2), rng.randint(0, bias + 3)])
            fraction >>= rng.choice([0, 0, rng.randrange(fraction_bits)])
            if style < 400:
                exponent = fraction = 0
            elif style < 403:
                exponent, fraction = 2 * bias + rng.randrange(2), rng.choice([0, fraction])
        sign = rng.getrandbits(1)
        register = register << bits | (sign << exponent_bits | exponent) << fraction_bits | fraction
    return register


def random_value(rng: Random, kind: str) -> int:
    if kind in FP8_PAIRS:
        return rng.getrandbits(16)
    if kind in FLOATS:
        return random_float(rng, kind)
    if kind.endswith("x2"):
        return random_value(rng, kind[:-2]) | random_value(rng, kind[:-2]) << 16
    if kind.startswith("small_"):
        return small_floats(rng, kind.removeprefix("small_"))
    if kind.startswith(("rough_", "wild_")):
        return rough_floats(rng, kind.partition("_")[2], kind.startswith("wild_"))
    if kind.startswith("sparse_"):  # eight choices of two places in four
        choices = [4, 14] if kind == "sparse_tf32" else [4, 8, 9, 12, 13, 14]
        return sum(rng.choice(choices) << shift for shift in range(0, 32, 4))
    if kind == "plain_f64":
        return make_float("f64", rng.getrandbits(1), rng.randint(-3, 3), rng.getrandbits(52))
    if kind == "count":
        return rng.randrange(70)
    if kind in ("pred", "noise"):
        return rng.getrandbits(1 if kind == "pred" else 64)
    return random_integer(rng, int(kind[1:]))


@functools.cache
def column(kind: str, position: int, inputs: int, rows: int) -> list[int]:
    """Input `position` of a case that has `inputs` of them, for every thread."""
    rng = Random(f"{kind} {position}")
    values = [random_value(rng, kind) for _ in range(rows)]
    if kind == "noise" or kind.startswith(("small_", "plain_", "sparse_", "rough_", "wild_")):
        return values
    for row in range(min(rows // 2, EDGES if inputs == 1 else EDGES * EDGES)):
        index = [row % EDGES, row // EDGES, rng.randrange(EDGES)][min(position, 2)]
        if rows < 2 * EDGES * EDGES and position > 0:  # too few rows for all pairs
            index = rng.randrange(EDGES)
        values[row] = edges(kind)[index]
    return values
