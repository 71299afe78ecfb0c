#!/usr/bin/env python3
"""Reads the instruction table. Run as a program, it prints docs/ptx-instructions.md."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src/ptx"
TYPE_BITS = {
    name: int(bits)
    for name, bits in re.findall(r'TYPE\(\w+, "(\w+)", (\d+)', (SOURCE / "words.def").read_text())
}


@dataclass(frozen=True)
class Form:
    family: str
    expansion: str
    names: tuple[str, ...]
    min_sm: int
    modifiers: str
    operands: tuple[str, ...]

    def slots(self) -> list[list[str]]:
        """The choices for each modifier. An optional one has the empty choice first."""
        return [
            ([""] if slot.startswith("[") else []) + slot.strip("[]").split("|")
            for slot in self.modifiers.split()
        ]

    def spellings(self) -> Iterator[str]:
        for words in itertools.product(self.names, *self.slots()):
            yield ".".join(filter(None, words))


def read_forms() -> list[Form]:
    text = (SOURCE / "instructions.def").read_text().replace("\\\n", " ")
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    macros: dict[str, str] = {}

    def evaluate(expression: str) -> str:
        pieces = re.findall(r'"([^"]*)"|(\w+)', expression)
        return "".join(macros[name] if name else string for string, name in pieces)

    for name, body in re.findall(r"^#define (\w+) +(\S.*)$", text, flags=re.M):
        macros[name] = evaluate(body)

    forms: list[Form] = []
    family, expansion, names = "", "", ""
    rows = r"(?<!define )\b(FAMILY|INSTRUCTION|VARIANT|FORM)\((.*?)(?=\)|,\s*FORM\()"
    for kind, arguments in re.findall(rows, text, flags=re.S):
        fields = arguments.split(",")
        if kind == "FAMILY":
            family = evaluate(arguments)
        elif kind == "FORM":
            operands = tuple(evaluate(fields[2]).split())
            sm, modifiers = int(fields[0]), evaluate(fields[1])
            forms.append(Form(family, expansion, tuple(names.split("|")), sm, modifiers, operands))
        else:
            expansion, names = fields[0], evaluate(fields[1])
    return forms


INTRODUCTION = """\
# PTX instructions

<!-- Generated: tools/ptx/ptx_table.py > docs/ptx-instructions.md -->

These are all the forms that Heddle runs on the CPU. [PTX on the CPU](ptx.md) says what
becomes of any other, and covers the rest of the language and how results compare with a GPU's.

`{a, b}` is one of those words and `[a, b]` at most one. "From" is the lowest target that has the
form; it is blank where every target does."""


def describe_slot(slot: str) -> str:
    words = ", ".join(slot.strip("[]").split("|"))
    if slot.startswith("["):
        return f"[{words}]"
    return f"{{{words}}}" if "|" in slot else words


def print_page() -> None:
    print(INTRODUCTION)
    for family, forms in itertools.groupby(read_forms(), lambda form: form.family):
        print(f"\n## {family}\n\n| Instruction | Modifiers | From |\n|---|---|---|")
        for form in forms:
            names = ", ".join(f"`{name}`" for name in form.names)
            slots = " ".join(f"`.{describe_slot(slot)}`" for slot in form.modifiers.split())
            print(f"| {names} | {slots} | {f'sm_{form.min_sm}' if form.min_sm > 35 else ''} |")
    on_cpu = (SOURCE / "specials.def").read_text().partition("The CPU lacks")[0]
    specials = re.findall(r'"(%\w+)", (-?\d+)', on_cpu)
    print("\n## Special registers\n")
    ranges = [(name, -int(count) - 1) for name, count in specials]
    print(
        ",\n".join(f"`{n}0` to `{n}{last}`" if last > 0 else f"`{n}`" for n, last in ranges) + "."
    )


if __name__ == "__main__":
    print_page()
