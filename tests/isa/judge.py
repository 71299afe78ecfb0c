"""Reduces a case's result to a digest of what every correct device must agree on."""

import hashlib
import math
from array import array

from bounds import FUNCTIONS, Approximation, least_normal
from device import input_columns, output_columns
from forms import Case
from operands import FLOATS, float_bits, float_value
from sums import (
    allowed_distance,
    distance,
    dot_products,
    is_sum,
    on_an_h100,
    sampled_sums,
    spelling_of,
)
from tensors import Copy

ANY_NAN, WITHIN_BOUND = 2**64 - 1, 2**64 - 2


class OutOfBoundsError(Exception):
    pass


def elements(kind: str, column: list[int]) -> list[int]:
    if not kind.endswith("x2"):
        return column
    return [half for pair in column for half in (pair & 0xFFFF, pair >> 16)]


def operand_rows(case: Case) -> list[list[float]]:
    columns = [
        [float_value(kind.removesuffix("x2"), bits) for bits in elements(kind, column)]
        for kind, column in zip(case.inputs, input_columns(case), strict=True)
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def without_payloads(kind: str, column: list[int]) -> list[int]:
    """The manual leaves open which NaN a conversion or a double's arithmetic gives."""
    infinity, sign = float_bits(kind, math.inf), float_bits(kind, -0.0)
    return [ANY_NAN if bits & ~sign > infinity else bits for bits in column]


def without_approximations(case: Case, rule: Approximation, column: list[int]) -> list[int]:
    kept = without_payloads(rule.kind, column) if rule.kind == "f64" else column.copy()
    for row, operands in enumerate(operand_rows(case)):
        exact, got = rule.exact(operands), float_value(rule.kind, column[row])
        if exact is None:
            continue
        if math.isinf(got):  # the first value that is too large
            got = math.copysign(4 / least_normal(rule.kind), got)
        if not abs(got - exact) <= rule.allowed_error(operands[0], exact):
            raise OutOfBoundsError(f"{operands} gave {got}, but is {exact}")
        kept[row] = WITHIN_BOUND
    return kept


def defined_part(case: Case, kind: str, column: list[int]) -> list[int]:
    name, *words = case.name.split()[0].split(".")
    scalar = kind.removesuffix("x2")
    if scalar not in FLOATS:
        return column
    column = elements(kind, column)
    if name in FUNCTIONS and {"approx", "full"} & set(words):
        return without_approximations(case, Approximation(name, scalar, words), column)
    computes = name in ("add", "sub", "mul", "fma", "mad", "div", "min", "max", "abs", "neg")
    if name == "cvt" or (scalar == "f64" and (computes or name in ("atom", "red", "cp"))):
        return without_payloads(scalar, column)
    return column


def digest_of_sums(sums: list[float]) -> str:
    return hashlib.blake2b(repr([x + 0.0 for x in sums]).encode(), digest_size=5).hexdigest()


def digest_of_model(case: Case, result: bytes) -> str:
    """The digest that the model of an H100 gives, if the CPU's result is near enough to it."""
    spelling, modelled = spelling_of(case), []
    for operands, got in zip(dot_products(case), sampled_sums(case, result), strict=True):
        modelled.append(on_an_h100(spelling, *operands))
        if distance(case, operands, got, modelled[-1]) > allowed_distance(spelling):
            raise OutOfBoundsError(f"a sum is {got}, but {modelled[-1]} on an H100")
    return digest_of_sums(modelled)


def digest(case: Case | Copy, result: bytes) -> str:
    hasher = hashlib.blake2b(digest_size=5)
    if isinstance(case, Copy):
        adds_doubles = (case.operation, case.kind) == ("add", "f64")
        words = array("Q", result).tolist() if adds_doubles else []
        hasher.update(array("Q", without_payloads("f64", words)) if adds_doubles else result)
        return hasher.hexdigest()
    if is_sum(case.name):
        return digest_of_sums(sampled_sums(case, result))
    for kind, column in zip(case.outputs, output_columns(case, result), strict=True):
        hasher.update(array("Q", defined_part(case, kind.replace("tf32", "f32"), column)))
    return hasher.hexdigest()
