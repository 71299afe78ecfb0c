"""The cases: one for each form of the instruction table, and the programs in programs.ptx."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tools/ptx"))
from ptx_table import TYPE_BITS as TYPE_BITS  # noqa: E402
from ptx_table import Form  # noqa: E402
from ptx_table import read_forms as read_forms  # noqa: E402


@dataclass(frozen=True)
class Case:
    """PTX that reads %a0, %a1... and writes %d0, %d1...; each has one of operands.py's kinds.

    It may use %index (the thread's row), %scratch (64 bytes of global memory of its own) and
    `tile` (the block's shared memory).
    """

    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    body: str
    rows: int = 2048
    header: str = ".version 8.5\n.target sm_90"
    definitions: str = ""
    threads: int = 64
    tile_bytes: int = 4096
    cluster_blocks: int = 0


def register_bits(kind: str) -> int:
    if kind == "count" or kind.startswith(("small_", "sparse_", "rough_", "wild_")):
        return 32
    if kind in ("noise", "plain_f64"):
        return 64
    return 1 if kind == "pred" else max(TYPE_BITS[kind], 16)


def types_of(spelling: str) -> list[str]:
    return [word for word in spelling.split(".") if word in TYPE_BITS]


def registers(prefix: str, first: int, count: int) -> str:
    return "{" + ", ".join(f"%{prefix}{first + i}" for i in range(count)) + "}"


def sample(form: Form, keep: Callable[[list[str]], bool], rng: Random) -> list[str]:
    """Every combination of the slots that `keep` accepts, with a random choice in the others."""
    cases = [[name] for name in form.names]
    for slot in form.slots():
        cases = [c + [w] for c in cases for w in (slot if keep(slot) else [rng.choice(slot)])]
    return [".".join(filter(None, words)) for words in cases]


def kind_of(letter: str, spelling: str, is_result: bool) -> str:
    types = types_of(spelling)
    if letter.upper() in "TSR":
        return types["TSR".index(letter.upper())]
    if letter == "W":
        return f"b{2 * TYPE_BITS[types[0]]}"
    is_count = letter == "u" and not re.match("dp|v|prmt", spelling) and not is_result
    return "pred" if letter == "p" else "count" if is_count else "b32"


def video_operands(spelling: str, operands: list[str], rng: Random) -> list[str]:
    """Adds selectors and negations, and leaves out c where nothing uses it."""
    name = spelling.split(".")[0]
    if name[-1] in "24":
        lanes, letter = int(name[-1]), {"2": ".h", "4": ".b"}[name[-1]]
        written = sorted(rng.sample(range(lanes), rng.randint(1, lanes)), reverse=True)
        selectors = [written] + [rng.choices(range(2 * lanes), k=lanes) for _ in range(2)]
        for i, digits in enumerate(selectors):
            operands[i] += rng.choice(["", letter + "".join(map(str, digits))])
        return operands
    parts = ["", "", "", "", ".b0", ".b1", ".b2", ".b3", ".h0", ".h1"]
    operands[1] += rng.choice(parts)
    operands[2] += rng.choice(parts)
    if name == "vmad":
        for i in [] if ".po" in spelling else rng.choice([[], [], [1], [2], [3], [1, 2]]):
            operands[i] = "-" + operands[i]
    elif not spelling.endswith((".add", ".min", ".max")):
        operands[0] += rng.choice(parts)
        return operands if "." in operands[0] else operands[:3]
    return operands


def arithmetic_case(form: Form, spelling: str, rng: Random) -> Case:
    inputs: list[str] = []
    outputs: list[str] = []
    operands = []

    def take(kind: str, is_result: bool) -> str:
        kinds, prefix = (outputs, "%d") if is_result else (inputs, "%a")
        kinds.append(kind)
        return f"{prefix}{len(kinds) - 1}"

    for role in form.operands:
        is_result, letter = role[0] == "=", role.lstrip("=")[0]
        if role == "p?" and not {"and", "or", "xor"} & set(spelling.split(".")):
            continue
        text = hex(rng.getrandbits(8))
        if letter != "k":
            text = take(kind_of(letter, spelling, is_result), is_result)
        text = rng.choice(["", "!"]) + text if role == "p?" else text
        operands.append(text + "|" + take("pred", True) if "|" in role else text)
    if form.family == "Video":
        operands = video_operands(spelling, operands, rng)
    name = body = f"{spelling} {', '.join(operands)}"
    if form.family == "Extended precision":  # the flag is set before, and read after
        before = rng.choice(["add", "sub"])
        body = f"{before}.cc.u32 %t0, {take('b32', False)}, 0x80000000;\n{body};\n"
        body += f"addc.u32 {take('b32', True)}, 0, 0"
        name += f" after {before}.cc"
    if spelling.startswith("fns"):  # any other base is undefined
        body = "and.b32 %t0, %a1, 31; sub.u32 %t1, %a2, 35; fns.b32 %d0, %a0, %t0, %t1"
    rows = 256 if form.family == "Video" else Case.rows
    return Case(name.replace("%", ""), tuple(inputs), tuple(outputs), body + ";", rows)


def saturates_needlessly(spelling: str) -> bool:
    """NVIDIA's assembler refuses .sat where the result's type holds every operand."""
    match = re.fullmatch(r"cvt\.sat\.([su])(\d+)\.([su])(\d+)", spelling)
    if not match:
        return False
    to, source = int(match[2]), int(match[4])
    return to >= source if match[1] == match[3] else match[1] == "s" and to > source


def arithmetic_cases(form: Form, rng: Random) -> Iterator[Case]:
    for spelling in sample(form, lambda slot: slot != ["", "and", "or", "xor"], rng):
        if saturates_needlessly(spelling):
            continue
        for _ in range(16 if spelling.startswith("lop3") else 1):
            yield arithmetic_case(form, spelling, rng)


SLOT = "mov.u32 %t0, %tid.x; shl.b32 %t0, %t0, 6; mov.u32 %t1, tile; add.u32 %t0, %t0, %t1;\n"


def atomic_cases(form: Form, rng: Random) -> Iterator[Case]:
    """Each thread updates a word of its own, and reads it back."""
    for spelling in sample(form, lambda slot: slot[0] != "" or "global" in slot, rng):
        spelling = spelling.replace(".L2::cache_hint", "")
        if ".v" in spelling or "b128" in spelling:  # see hopper.py and programs.ptx
            continue
        if spelling.startswith("red"):
            spelling = spelling.replace("acquire", "relaxed").replace("acq_rel", "release")
        kind = types_of(spelling)[0]
        space, address = (
            (".shared", "[%t0]") if ".shared" in spelling else (".global", "[%scratch]")
        )
        operands = ["%d1"] * spelling.startswith("atom") + [address, "%a1"]
        operands += ["%a2"] * (".cas" in spelling)
        access = f"{space}.b{TYPE_BITS[kind]}"
        body = f"{SLOT}st{access} {address}, %a0;\n{spelling} {', '.join(operands)};\n"
        body += f"ld{access} %d0, {address};"
        outputs = (kind,) * (1 + spelling.startswith("atom"))
        yield Case(spelling, (kind,) * (2 + (".cas" in spelling)), outputs, body)


FILL_TILE = SLOT + "bar.sync 0;\n"
FILL_TILE += "".join(f"st.shared.b64 [%t0+{8 * i}], %a{i};\n" for i in range(8)) + "bar.sync 0;\n"
READ_TILE = "bar.sync 0;\n" + "".join(f"ld.shared.b64 %d{i}, [%t0+{8 * i}];\n" for i in range(8))
NOISE: tuple[str, ...] = ("noise",) * 8
# Each warp has half of the tile.
WARP_HALF = "mov.u32 %t2, %tid.x; shr.u32 %t2, %t2, 5; mad.lo.u32 %t1, %t2, 2048, %t1;\n"


def addressed(spelling: str, template: str) -> str:
    """Gives `template` the address in %t1, as the kind of address that the instruction takes."""
    if ".shared" in spelling:
        return template.replace("@", "[%t1]")
    return "cvt.u64.u32 %w0, %t1; cvta.shared.u64 %w0, %w0;\n" + template.replace("@", "[%w0]")


def load_store_cases(form: Form, rng: Random) -> Iterator[Case]:
    """Every type and vector length, through shared memory, into registers wider than they need."""
    for spelling in sample(form, lambda slot: "v2" in slot or "b8" in slot, rng):
        words = spelling.split(".")
        bits = TYPE_BITS[words[-1]]
        count = next((int(word[1]) for word in words if word in ("v2", "v4", "v8")), 1)
        if bits == 128 or bits * count > 128 or count == 8:
            continue
        plain = ".".join([words[0], rng.choice(["shared", "volatile"])] + words[-1 - (count > 1) :])
        wide = "b32" if words[-1] == "f32" else "b64"
        if words[0] == "ld":
            text = addressed(plain, f"{plain} {registers('d', 0, count)}, @;")
            inputs, outputs, end = NOISE, (wide,) * count, ""
        else:
            text = addressed(plain, f"{plain} @, {registers('a', 8, count)};\n")
            inputs, outputs, end = NOISE + (wide,) * count, ("b64",) * 8, READ_TILE
        yield Case(plain, inputs, outputs, f"{FILL_TILE}add.u32 %t1, %t0, 16;\n{text}{end}", 128)


def shuffle_cases(form: Form, rng: Random) -> Iterator[Case]:
    for spelling in form.spellings():
        is_legacy = "sync" not in spelling
        header = ".version 6.0\n.target sm_60" if is_legacy else Case.header
        for control in ["%a2", "31", "0", "0x181f", "0x1000"]:
            body = f"{spelling} %d0|%d1, %a0, %a1, {control}{'' if is_legacy else ', -1'};"
            inputs = ("b32", "count", "b32")
            yield Case(f"{spelling} c={control}", inputs, ("b32", "pred"), body, 2048, header)


def collective_cases(form: Form, rng: Random) -> Iterator[Case]:
    """Over the whole warp; then with each half of it in a group of its own."""
    halves = "mov.u32 %t0, %laneid; and.b32 %t0, %t0, 16; shl.b32 %t0, 0xffff, %t0;\n"
    for spelling in form.spellings():
        kind = "pred" if spelling.startswith("vote") else types_of(spelling)[0]
        result = "pred" if spelling.endswith("pred") else "b32"
        outputs = (result, "pred") if spelling.startswith("match.all") else (result,)
        # The second input is the same through a warp for half of the rows.
        source = "%p0" if kind == "pred" else "%a1"
        body = "setp.lt.s32 %p0, %a1, 0;\n" * (kind == "pred")
        body += f"{spelling} {'%d0|%d1' if len(outputs) == 2 else '%d0'}, {source}"
        inputs = ("b32", "b32" if kind == "pred" else kind)
        if "sync" in spelling:
            yield Case(spelling, inputs, outputs, body + ", -1;")
            yield Case(spelling + " in halves", inputs, outputs, f"{halves}{body}, %t0;")
        else:
            yield Case(spelling, inputs, outputs, body + ";", header=".version 6.0\n.target sm_60")


def fragment_size(role: str, spelling: str, kind: str) -> tuple[int, int, int]:
    """The tile's rows and columns, and how many registers each lane has."""
    m, n, k = map(int, re.findall(r"m(\d+)n(\d+)k(\d+)", spelling)[0])
    rows, columns = {"a": (m, k), "b": (k, n)}.get(role, (m, n))
    count = rows * columns * min(TYPE_BITS[kind], 32) // 1024
    if "m8n8k4" in spelling and kind != "f64":
        count = rows * columns * TYPE_BITS[kind] // 256
    if ".sp" in spelling and role == "a":
        count //= 2
    if spelling.startswith("wmma") and kind == "f16" and role in "ab":
        count = 8
    return rows, columns, count


def aligned_spellings(form: Form) -> list[str]:
    spellings = [s for s in form.spellings() if ".aligned" in s and ".global" not in s]
    return [s for s in spellings if "shared::" not in s]


def product_cases(form: Form, rng: Random) -> Iterator[Case]:
    for spelling in aligned_spellings(form):
        types = types_of(spelling)
        d, a, b, c = types if len(types) == 4 else (types[0], "f16", "f16", types[1])
        inputs: tuple[str, ...] = ()
        operands = []
        for role, kind in zip("abc", (a, b, c), strict=True):
            count = fragment_size(role, spelling, kind)[2]
            operands.append(registers("a", len(inputs), count))
            operand_kind = "b32" if kind[0] in "su" or kind == "b1" else f"small_{kind}"
            inputs += ("plain_f64" if kind == "f64" else operand_kind,) * count
        if ".sp" in spelling:  # the metadata, and which lanes supply it
            selectors = 8 // fragment_size("a", spelling, a)[2] // (2 if a[0] in "sue" else 1)
            operands += [f"%a{len(inputs)}", str(rng.randrange(selectors))]
            inputs += (f"sparse_{a}",)
        count = fragment_size("d", spelling, d)[2]
        body = f"{spelling} {registers('d', 0, count)}, {', '.join(operands)};"
        header = ".version 8.7\n.target sm_90" if a in ("e4m3", "e5m2") else Case.header
        yield Case(spelling, inputs, ("f64" if d == "f64" else "b32",) * count, body, 256, header)


def fragment_cases(form: Form, rng: Random) -> Iterator[Case]:
    for spelling in aligned_spellings(form):
        role, kind = spelling.split(".")[2], types_of(spelling)[0]
        rows, columns, count = fragment_size(role, spelling, kind)
        unit = 256 // TYPE_BITS[kind]
        stride = -(-(rows if ".col" in spelling else columns) // unit) * unit + unit
        tail = f", {stride};\n" if ".shared" in spelling else ";\n"
        words = ("b64" if kind == "f64" else "b32",) * count
        if role == "d":
            text = addressed(spelling, f"{spelling} @, {registers('a', 8, count)}{tail}")
            body = FILL_TILE + WARP_HALF + text + READ_TILE
            yield Case(spelling, NOISE + words, ("b64",) * 8, body, 256)
        else:
            text = addressed(spelling, f"{spelling} {registers('d', 0, count)}, @{tail}")
            yield Case(spelling, NOISE, words, FILL_TILE + WARP_HALF + text, 256)


def matrix_move_cases(form: Form, rng: Random) -> Iterator[Case]:
    scattered_rows = "mov.u32 %t2, %laneid; mad.lo.u32 %t1, %t2, 48, %t1;\n"
    for spelling in aligned_spellings(form):
        count = int(re.findall(r"\.x(\d)", spelling)[0])
        start = FILL_TILE + WARP_HALF + scattered_rows
        if spelling.startswith("ld"):
            text = addressed(spelling, f"{spelling} {registers('d', 0, count)}, @;")
            yield Case(spelling, NOISE, ("b32",) * count, start + text, 128)
        else:
            text = addressed(spelling, f"{spelling} @, {registers('a', 8, count)};\n")
            inputs = NOISE + ("b32",) * count
            yield Case(spelling, inputs, ("b64",) * 8, start + text + READ_TILE, 128)


def program_cases() -> Iterator[Case]:
    """See the head of programs.ptx."""
    text = (HERE / "programs.ptx").read_text()
    for name, inputs, outputs, body in re.findall(
        r"^// case (.*?): (.*?) -> (.*?)\n(.*?)(?=^// case |\Z)", text, flags=re.S | re.M
    ):
        definitions, _, body = body.rpartition("// body\n")
        kinds = tuple(inputs.split()), tuple(outputs.split())
        yield Case(name, *kinds, body, 256, definitions=definitions)


ARITHMETIC = ["Integer arithmetic", "Extended precision", "Logic and bits", "Floating point"]
ARITHMETIC += ["Comparison and selection", "Conversion", "Video"]
GENERATORS: dict[str, Callable[[Form, Random], Iterator[Case]]] = {
    "atom": atomic_cases,
    "red": atomic_cases,
    "ld": load_store_cases,
    "st": load_store_cases,
    "shfl": shuffle_cases,
    "vote": collective_cases,
    "match": collective_cases,
    "redux": collective_cases,
    "mma": product_cases,
    "mma.sp": product_cases,
    "wmma.mma": product_cases,
    "wmma.load": fragment_cases,
    "wmma.store": fragment_cases,
    "ldmatrix": matrix_move_cases,
    "stmatrix": matrix_move_cases,
}


def table_cases() -> list[Case]:
    cases: list[Case] = []
    for form in read_forms():
        generate = arithmetic_cases if form.family in ARITHMETIC else GENERATORS.get(form.names[0])
        if generate:
            cases += generate(form, Random(f"{form.names} {form.modifiers}"))
    return cases + list(program_cases())
