"""Random integer expressions whose value is defined, and equal across a chosen set of threads."""

from dataclasses import dataclass, replace
from enum import IntEnum
from random import Random

INPUT_WORDS = 4096  # as in harness.cu


class Level(IntEnum):
    """Which threads agree on a value, or reach a statement together."""

    THREAD = 0
    GROUP = 1  # the lanes of a mask that the kernel has computed
    WARP = 2
    BLOCK = 3


@dataclass(frozen=True)
class Scope:
    """What a statement may do at one place in a function."""

    level: Level
    values: tuple[tuple[str, Level], ...]
    readable: tuple[str, ...] = ()  # shared arrays that nobody is writing
    owned: tuple[str, ...] = ()  # places that only this thread touches
    summed: tuple[str, ...] = ()  # shared arrays that take only atomicAdd
    escapes: tuple[tuple[str, Level], ...] = ()  # a jump, and the level of the code that it skips
    mask: str = "live"
    depth: int = 0
    trips: int = 1  # a bound on how often this place runs

    def inside(self, level: Level, trips: int = 1) -> "Scope":
        """The scope under a condition on which `level` agrees."""
        return replace(
            self, level=min(self.level, level), depth=self.depth + 1, trips=self.trips * trips
        )

    def with_value(self, name: str) -> "Scope":
        return replace(self, values=(*self.values, (name, self.level)))

    def with_escapes(self, *jumps: str) -> "Scope":
        return replace(self, escapes=(*self.escapes, *((jump, self.level) for jump in jumps)))


EDGES = [0, 1, 2, 3, 7, 16, 31, 32, 33, 255, 256, 0x7FFFFFFF, 0x80000000, 0xFFFFFFF0, 0xFFFFFFFF]

# Floating-point operands are small integers, so results are exact with or without fusing.
ARITHMETIC = [
    *(f"({{a}} {operator} {{b}})" for operator in "+++--**^^&|"),
    "({a} << ({b} & 31))",
    "({a} >> ({b} & 31))",
    "({a} >> {small})",
    "({a} * {small}u + {b})",
    "({a} / ({b} | 1))",
    "({a} % ({b} % 13 + 1))",
    "({a} / {small}u)",
    "(u32)((int){a} >> ({b} & 31))",
    "(u32)((int){a} / (int)({b} % 100 + 1))",
    "(u32)((int){a} % -({small} + 1))",
    "(u32)(signed char){a}",
    "(u32)(unsigned short){a}",
    "(u32)(((u64){a} * {b}) >> {small})",
    "(u32)(((long long)(int){a} * (int){b}) >> 32)",
    "(u32)((float)({a} & 1023) * (float)({b} & 255) + 0.5f)",
    "(u32)((double){a} * 0.25 + (double)({b} >> 2))",
    "(u32)__popc({a})",
    "(u32)((u64){a} % (((u64){b} << 3 >> {small}) + 1))",
    "(u32)((((long long)(int){a} << 4) >> {small}) / ((long long){b} % 1000 + 1))",
    "(u32)(int)((float)((int)({a} & 15) - 8) * (float)({b} & 255))",
    "(u32)(int)fmaxf((float)(short){a}, fminf((float)(short){b}, (float){small}))",
    "__dp4a((u32){a}, (u32){b}, {small}u)",
    "(u32)__dp4a((int){a}, (int){b}, {small})",
    "patch_of_sums({a}, {b})",
    "({a} < {b} ? {a} : {b})",
]

CONDITIONS = [
    "{a} % {modulus}u == 0",
    "{a} % {modulus}u != 0",
    "({a} & {bit}) != 0",
    "{a} % 64 < {small}u + 16",
    "{a} < {b}",
    "(int){a} >= (int){b}",
]

# Indices that are affine in the thread but for wrapping in mid-warp, at 8, 16, 31 or 32 bits.
STRIDED_LOADS = [
    "in[{id} * {stride}u % {words}u]",
    "in[({id} + {u}) & {last}u]",
    "in[{id} + {u} % 1024]",
    "in[{last}u - {id}]",
    "in[(unsigned char)({id} + {u})]",
    "in[(unsigned short)({id} - {u} % 64) % {words}u]",
    "(in + 128)[(signed char)({id} * {stride}u + {u})]",
    "(in + 64)[(int)({id} - {u} % 64)]",
    "({id} - {u} % 48 < {words}u ? in[{id} - {u} % 48] : 0u)",
    "({id} * {stride}u < {words}u ? in[{id} * {stride}u] : 1u)",
    "load_biased(in, {id}, 0x7fffffffu - {u} % 64)",
    "(u32)((const unsigned char *)in)[{id} * {stride}u % {words}u]",
    "(u32)(((const u64 *)in)[{id}] >> 16)",
    "in[threadIdx.y * 37 + threadIdx.x]",
    "weigh(in + 8 * ({id} % 32 + {u} % 4 * 32), {u})",
    # These are regular for most vectors only, so the assembler guesses and tests.
    "in[clamp((int)({id} - {u} % 64), 0, {u} % 512)]",
    "in[({id} + {u} % 200) % ({u} % 300 + 1)]",
    "in[({id} + {u} % 200) / ({u} % 300 + 1)]",
    "in[({id} + {u}) % {period}u]",
    "in[({id} * {stride}u + {u}) / {period}u % {words}u]",
    "(in + 2048)[(int)({id} - {u} % 400) % {period}]",
    "(in + 2048)[(int)({id} - {u} % 400) / {period}]",
    "in[({id} + {u} % 300) >> 7]",
    "in[({id} + {u}) & ({u} | 255) % {words}u]",
    "in[{id} == {u} % 64 ? 7 : {id} + 1]",
    "in[{id} >= {u} % 128 ? {id} - {u} % 128 : {id} + 9]",
    "in[({id} ^ {u} % 64) * {stride}u % {words}u]",
    "in[({id} + {u} % 3 * 4) ^ {u} % 64]",
    "(u32)(((const u64 *)in)[{id} ^ {u} % 32] >> 16)",
    "(u32)((const unsigned char *)in)[{id} ^ {stride}u]",
]


class Expressions:
    def __init__(self, random: Random, threads: int, features: set[str]) -> None:
        self.random = random
        self.threads = threads
        self.features = features

    def constant(self) -> str:
        options = [
            self.random.choice(EDGES),
            self.random.randrange(20),
            self.random.getrandbits(32),
        ]
        return f"{self.random.choice(options)}u"

    def leaf(self, scope: Scope, level: Level) -> str:
        usable = [name for name, agreed in scope.values if agreed >= level]
        exact = [name for name, agreed in scope.values if agreed == level]
        if self.random.random() < 0.15:
            return self.constant()
        return self.random.choice(exact if exact and self.random.random() < 0.6 else usable)

    def load(self, scope: Scope, level: Level, depth: int) -> str:
        index = self.value(scope, level, depth - 1)
        loads = [f"in[{index} % {INPUT_WORDS}u]"]
        loads += [f"{array}[{index} % {self.threads}u]" for array in scope.readable]
        if level == Level.THREAD:
            loads += [self.strided_load(scope), self.strided_load(scope), *scope.owned]
            loads += [f"{array}[{self.threads - 1} - tid]" for array in scope.readable]
            if "locals" in self.features:
                loads.append(f"local[{index} % 8]")
        return self.random.choice(loads)

    def strided_load(self, scope: Scope) -> str:
        return self.random.choice(STRIDED_LOADS).format(
            id=self.random.choice(["tid", "gid", "threadIdx.x", "lane"]),
            u=self.leaf(scope, self.random.choice([Level.WARP, Level.BLOCK])),
            stride=self.random.choice([1, 1, 2, 3, 4, 33]),
            period=self.random.choice([70, 100, 140, 300, 1000]),
            words=INPUT_WORDS,
            last=INPUT_WORDS - 1,
        )

    def value(self, scope: Scope, level: Level, depth: int = 2) -> str:
        """A u32 that is equal across `level`."""
        roll = self.random.random()
        if depth <= 0 or roll < 0.2:
            return self.leaf(scope, level)
        if roll < 0.4:
            return self.load(scope, level, depth)
        a, b = self.value(scope, level, depth - 1), self.value(scope, level, depth - 1)
        if roll < 0.47:
            return f"({self.condition(scope, level, 0)} ? {a} : {b})"
        return self.random.choice(ARITHMETIC).format(a=a, b=b, small=self.random.randrange(1, 32))

    def condition(self, scope: Scope, level: Level, depth: int = 1) -> str:
        roll = self.random.random()
        if depth > 0 and roll < 0.15:
            first, second = (self.condition(scope, level, depth - 1) for _ in range(2))
            return f"({first} {self.random.choice(['&&', '||'])} {second})"
        if level == Level.THREAD and roll > 0.8:
            operator = self.random.choice(["<", ">=", "=="])
            return f"tid {operator} {self.random.randrange(self.threads)}u"
        return self.random.choice(CONDITIONS).format(
            a=self.value(scope, level, depth),
            b=self.leaf(scope, level),
            modulus=self.random.randrange(2, 6),
            bit=1 << self.random.randrange(6),
            small=self.random.randrange(32),
        )
