"""Random CUDA kernels that are free of races by construction.

Each place in a kernel has a Level: the threads that reach it together. Barriers appear only at
BLOCK, and warp operations only where a mask of the lanes present is known. A shared array is
read-only except between a pair of barriers, where each thread has one slot or only adds atomically.
Deleting any Statement keeps all of this true, which is how failures are shrunk.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from math import gcd, prod
from random import Random

from expressions import Expressions, Level, Scope

FEATURES = [
    *("loops", "gotos", "switches", "exits", "barriers", "shared"),
    *("warp", "locals", "calls", "atomics", "polls"),
]
USUAL_BLOCKS = [
    (32, 1, 1),
    (64, 1, 1),
    (128, 1, 1),
    (256, 1, 1),
    (16, 16, 1),
    (32, 4, 1),
    (8, 4, 4),
]
GRIDS = [(1, 1, 1), (2, 1, 1), (3, 1, 1), (2, 2, 1), (1, 2, 2)]
MAX_THREADS = 320  # with 4 blocks, ids stay inside the input; see STRIDED_LOADS
MAX_DEPTH = 4
FIRST_SEED_WITH_SWAPS = 21
FIRST_SEED_WITH_WAITS = 30
MAX_TRIPS = 40
BARRIER = "__syncthreads();"
VARIABLES = {Level.BLOCK: ["b0", "b1"], Level.WARP: ["w0"], Level.THREAD: ["v0", "v1", "v2"]}
VALUES = (
    *((name, level) for level, names in VARIABLES.items() for name in names),
    *((name, Level.BLOCK) for name in ("blockIdx.x", "blockIdx.y", "blockDim.x", "seed")),
    ("(tid / 32)", Level.WARP),
    *((name, Level.THREAD) for name in ("tid", "gid", "lane", "threadIdx.x", "threadIdx.y")),
)
DIGEST = "mix(mix(v0, v1), mix(v2, w0 + b0 * 3 + b1 * 5))"

Shape = tuple[int, int, int]


@dataclass(eq=False)
class Statement:
    """Lines of source, and between them the indented bodies that they govern."""

    parts: list["str | list[Statement]"]

    def lines(self) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield part
            else:
                yield from (f"    {line}" for child in part for line in child.lines())

    def bodies(self) -> Iterator[list["Statement"]]:
        """Every body, outermost first. One that is emptied meanwhile is not entered."""
        for part in self.parts:
            if isinstance(part, list):
                yield part
                for child in part:
                    yield from child.bodies()


@dataclass
class Kernel:
    seed: int
    grid: Shape
    block: Shape
    code: Statement

    def source(self) -> str:
        shapes = ", ".join(f"dim3{shape}" for shape in (self.grid, self.block))
        return "\n".join(
            [
                f"namespace k{self.seed} {{",
                *self.code.lines(),
                f"CASE({self.seed}u, {shapes})",
                "}\n",
            ]
        )


def line(text: str) -> Statement:
    return Statement([text])


@dataclass
class Generator:
    random: Random
    threads: int
    features: set[str]
    helpers: list[tuple[str, Level]] = field(default_factory=list)
    budget: int = 0
    names: int = 0
    in_kernel: bool = False

    def __post_init__(self) -> None:
        expressions = Expressions(self.random, self.threads, self.features)
        self.value = expressions.value
        self.condition = expressions.condition

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def variable(self) -> str:
        return self.random.choice(VARIABLES[Level.THREAD])

    def some_level(self, scope: Scope) -> Level:
        """The level of a branch's condition; one above the scope's is uniform under divergence."""
        levels = [Level.THREAD, Level.THREAD, Level.WARP, Level.BLOCK]
        return self.random.choice(
            [*levels, scope.level if scope.level >= Level.WARP else levels[0]]
        )

    def body(self, scope: Scope) -> list[Statement]:
        return [self.statement(scope) for _ in range(self.random.randint(1, 3))]

    def statement(self, scope: Scope) -> Statement:
        self.budget -= 1
        nests = self.budget > 0 and scope.depth < MAX_DEPTH
        repeats = nests and scope.trips * 5 <= MAX_TRIPS
        has = self.features.__contains__
        together = scope.level == Level.BLOCK
        masked = has("warp") and scope.level >= Level.GROUP
        kinds: list[tuple[Callable[[Scope], Statement], int, object]] = [
            (self.assignment, 5, True),
            (self.store, 2, True),
            (self.exchange, 2, scope.owned),
            (self.branch, 4, nests),
            (self.switch, 2, nests and has("switches")),
            (self.loop, 4, repeats and has("loops")),
            (self.goto_web, 2, repeats and has("gotos")),
            (self.skippable, 1, nests and has("gotos")),
            (self.escape, 3, self.escapes(scope)),
            (self.exit, 1, self.may_exit(scope)),
            (self.barrier, 2, together and has("barriers")),
            (self.write_phase, 4, together and nests and scope.readable),
            (self.warp_operation, 5, masked),
            (self.masked_branch, 2, masked and nests),
            (self.masked_loop, 2, masked and repeats and has("loops")),
            (self.atomic, 2, has("atomics") or scope.summed),
            (self.polling_loop, 2, has("polls")),
            (self.long_wait, 3, has("waits")),
            (self.critical_section, 2, has("waits")),
            (self.tree_walk, 2, has("waits")),
            (self.false_alarm, 3, has("waits")),
            (self.run_access, 3, has("waits")),
            (self.record_read, 3, has("layouts")),
            (self.record_update, 3, has("layouts")),
            (self.sweep, 2, repeats and has("layouts")),
            (self.own_atomic, 4, has("swaps")),
            (self.common_atomic, 4, has("swaps")),
            (self.volatile_access, 3, has("swaps")),
            (self.service, 1, has("swaps")),
            (self.call, 2, repeats and self.callable(scope)),
        ]
        makers, weights = zip(*((make, weight) for make, weight, ok in kinds if ok), strict=True)
        make: Callable[[Scope], Statement] = self.random.choices(makers, weights)[0]
        return make(scope)

    def assignment(self, scope: Scope) -> Statement:
        levels = [level for level in VARIABLES if level <= scope.level]
        level = self.random.choice([Level.THREAD, *levels])
        target, value = self.random.choice(VARIABLES[level]), self.value(scope, level)
        forms = ["{0} += {1};", "{0} ^= {1};", "{0} = {0} * 33 + {1};", "{0} = {1};"]
        return line(self.random.choices(forms, [3, 2, 3, 1])[0].format(target, value))

    def store(self, scope: Scope) -> Statement:
        places = [*scope.owned, "out->bytes[gid]", "out->longs[gid]"]
        if "locals" in self.features:
            places += [f"local[{self.value(scope, self.some_level(scope), 1)} % 8]"] * 3
        operator = self.random.choice(["=", "+=", "^="])
        return line(f"{self.random.choice(places)} {operator} {self.value(scope, Level.THREAD)};")

    def exchange(self, scope: Scope) -> Statement:
        """Some lanes read a place and then overwrite it, so the old value must outlive a store."""
        first, second = self.random.choices(scope.owned, k=2)
        other = self.random.choice([second, self.variable(), self.variable()])
        swap = f"u32 old = {first}; {first} = {other} + 1; {other} = old;"
        return line(f"if ({self.condition(scope, Level.THREAD)}) {{ {swap} }}")

    def record_read(self, scope: Scope) -> Statement:
        """Neighbouring elements, in any order, from a place of each thread's own choosing."""
        kind = self.random.choice(["unsigned char", "unsigned short", "u32", "u32", "u64", "uint2"])
        row = f"const {kind} *row = (const {kind} *)in + {self.value(scope, Level.THREAD, 1)} % 999"
        if scope.readable and self.threads > 6 and self.random.random() < 0.3:
            place = f"{self.value(scope, Level.THREAD, 1)} % {self.threads - 6}"
            kind, row = "u32", f"const u32 *row = {self.random.choice(scope.readable)} + {place}"
        reads = [f"row[{n}]" for n in self.random.sample(range(6), self.random.randint(1, 6))]
        if kind == "uint2":
            reads = [f"{read}.{field}" for read in reads[:2] for field in "xy"]
        target = self.variable()
        sums = " ".join(f"{target} = {target} * 7 + {read};" for read in reads)
        return line(f"{{ {row}; {sums} }}")

    def record_update(self, scope: Scope) -> Statement:
        """Reads of neighbouring words, with writes among them that may reach the later ones."""
        target, value = self.variable(), self.value(scope, Level.THREAD, 1)
        steps = [f"{target} = {target} * 7 + own[{n}];" for n in self.random.sample(range(8), 5)]
        writes = [
            f"own[{value} % 8] = {target};",
            f"*(uint4 *)own = uint4{{v0, v1, v2, {value}}};",
            f"*(uint2 *)(own + {value} % 4 * 2) = uint2{{v1, v0}};",
            f"{{ uint4 four = ((uint4 *)own)[1]; {target} += four.x + four.y * 3 + four.w * 5; }}",
        ]
        for write in self.random.sample(writes, 2):
            steps.insert(self.random.randint(0, len(steps)), write)
        return line(f"{{ u32 *own = out->records[gid]; {' '.join(steps)} }}")

    def sweep(self, scope: Scope) -> Statement:
        """Each trip writes a new plane."""
        i, count = self.fresh("i"), f"{self.value(scope, Level.BLOCK, 1)} % 5"
        inner = replace(scope.inside(Level.BLOCK, trips=5), escapes=()).with_value(i)
        header = f"for (u32 {i} = 0, {i}n = {count}; {i} < {i}n; {i}++) {{"
        write = line(f"out->planes[{i}][gid] += {self.value(scope, Level.THREAD)};")
        return Statement(["#pragma unroll 1", header, [write, *self.body(inner)], "}"])

    def atomic(self, scope: Scope) -> Statement:
        index = self.value(scope, self.some_level(scope), 1)
        places = [f"atomicAdd(&out->sums[{index} % 16]", f"atomicMax(&out->maxima[{index} % 16]"]
        places += [f"atomicAdd(&{array}[{index} % {self.threads}u]" for array in scope.summed] * 4
        return line(f"{self.random.choice(places)}, {self.value(scope, self.some_level(scope))});")

    def own_atomic(self, scope: Scope) -> Statement:
        """No other thread has the word, so any operation will do, and its result is known."""
        value, target = self.value(scope, Level.THREAD, 1), self.variable()
        place = self.random.choice([*scope.owned, "out->shifted[gid + 1]"])
        names = ["Add", "And", "Or", "Xor", "Min", "Max", "Inc", "Dec", "Exch"]
        calls = [f"atomic{name}(&{place}, {value})" for name in self.random.sample(names, 3)]
        calls += [
            f"atomicCAS(&{place}, {place} + {value} % 2, {target})",
            f"(u32)atomicAdd(&out->longs[gid], (u64){value} << 9)",
        ]
        return line(f"{target} += {self.random.choice(calls)};")

    def common_atomic(self, scope: Scope) -> Statement:
        """Threads and blocks meet on these words, in ways whose order leaves no trace."""
        value = self.value(scope, self.some_level(scope), 1)
        scattered = f"{self.value(scope, self.some_level(scope), 1)} % 64"
        index = self.random.choice(["tid", "tid", "lane", "tid + 1", "tid / 4", "3", scattered])
        options = [
            f"atomicAdd(&out->floats[{index}], (float)({value} % 4));",
            f"atomicAdd(&out->doubles[{index}], (double){value});",
            f"atomicAdd(&out->counts[{index}], (u32){value});",
            f"add_by_swapping(&out->counts[{index}], {value});",
            f"{self.variable()} += insert(out->keys, {value} % 61 + 1);",
        ]
        return line(self.random.choice(options))

    def volatile_access(self, scope: Scope) -> Statement:
        scattered = f"{self.value(scope, self.some_level(scope), 1)} % 999"
        index = self.random.choice(["gid", "gid * 2", "threadIdx.y", "last - gid", scattered])
        target, place = self.variable(), self.random.choice(scope.owned)
        read = f"{target} += ((const volatile u32 *)in)[{index}];"
        return line(f"{read} *(volatile u32 *)&{place} = *(volatile u32 *)&{place} + {target};")

    def service(self, scope: Scope) -> Statement:
        value = self.value(scope, Level.THREAD, 1)
        return line(f"{self.variable()} += (u32)__fadd_rz((float)({value} & 0xffffff), 0.75f);")

    def polling_loop(self, scope: Scope) -> Statement:
        """It looks like a wait, and is long enough for its lanes to be set aside."""
        count = f"{self.value(scope, self.some_level(scope), 1)} % 24"
        word = "*(volatile u32 *)&out->columns[gid][0]"
        return line(f"for ({word} = {count}; {word}; {word} = {word} - 1) {self.variable()} += 3;")

    def long_wait(self, scope: Scope) -> Statement:
        """A few threads go round so often that their block leaves lockstep."""
        count = f"{self.value(scope, self.some_level(scope), 1)} % 16 == 3 ? 5000 : lane % 3"
        word = "*(volatile u32 *)&out->columns[gid][0]"
        return line(f"for ({word} = {count}; {word}; {word} = {word} - 1) {self.variable()} += 3;")

    def critical_section(self, scope: Scope) -> Statement:
        lock = f"{self.value(scope, self.some_level(scope), 1)} % 32"
        return line(f"add_under_lock(out->locked[{lock}], {self.value(scope, Level.THREAD, 1)});")

    def false_alarm(self, scope: Scope) -> Statement:
        """No word of the input has this value."""
        word = f"in[{self.value(scope, self.some_level(scope), 1)} % 999]"
        return line(f"if ({word} == 0xdeadbeefu) __trap();")

    def run_access(self, scope: Scope) -> Statement:
        """Runs of neighbouring threads have one offset. Those of the store never decrease."""
        length, target = self.random.choice([3, 11, 20, 50]), self.variable()
        read = f"{target} += in[in[in[0] % 2 + tid / {length}] % 999 + tid];"
        row = f"u32 *row = out->records[gid]; row[2] = {target}; row[3] = v0; row[4] = v1;"
        return line(f"{{ {read} out->spread[gid / 21 + gid] = {target}; {row} }}")

    def tree_walk(self, scope: Scope) -> Statement:
        depth, target = f"{self.value(scope, self.some_level(scope), 1)} % 4", self.variable()
        return line(f"{target} += {self.random.choice(['walk', 'visit'])}(in, {depth}, {target});")

    def branch(self, scope: Scope) -> Statement:
        level = self.some_level(scope)
        arm = scope.inside(level)
        statement = Statement([f"if ({self.condition(scope, level)}) {{", self.body(arm)])
        if self.random.random() < 0.5:
            statement.parts += ["} else {", self.body(arm)]
        statement.parts.append("}")
        return statement

    def switch(self, scope: Scope) -> Statement:
        level = self.some_level(scope)
        arm = scope.inside(level)
        arm = replace(arm, escapes=tuple(e for e in arm.escapes if e[0] != "break"))
        statement = Statement([f"switch ({self.value(scope, level, 1)} % 8) {{"])
        labels = [f"case {n}" for n in self.random.sample(range(8), self.random.randint(2, 5))]
        for label in [*labels, "default"]:
            ending = "} break;" if self.random.random() < 0.7 else "}"
            statement.parts += [f"{label}: {{", [self.statement(arm)], ending]
        statement.parts.append("}")
        return statement

    def loop(self, scope: Scope) -> Statement:
        level, i = self.some_level(scope), self.fresh("i")
        # A loop with a uniform count may still be left by some lanes early.
        inner = scope.inside(self.random.choice([level, level, Level.THREAD]), trips=5)
        inner = replace(inner, escapes=tuple(e for e in inner.escapes if "goto" in e[0]))
        inner = inner.with_value(i).with_escapes("break", "continue")
        count = f"{self.value(scope, level, 1)} % 6"
        headers = [
            f"for (u32 {i} = 0, {i}n = {count}; {i} < {i}n; {i}++) {{",
            f"for (u32 {i} = {count}; {i}-- > 0;) {{",
        ]
        if level == Level.THREAD:
            end = self.random.randrange(self.threads * 4)
            headers.append(f"for (u32 {i} = tid; {i} < {end}u; {i} += {self.threads}) {{")
        pragma = ["#pragma unroll 1"] if self.random.random() < 0.7 else []
        return Statement([*pragma, self.random.choice(headers), self.body(inner), "}"])

    def goto_web(self, scope: Scope) -> Statement:
        """Blocks that jump to each other, entered at two places: irreducible, as a rule."""
        level, fuel = self.some_level(scope), self.fresh("fuel")
        inner = scope.inside(level, trips=5)
        labels = [self.fresh("web") for _ in range(self.random.randint(2, 3))]
        entry = f"if ({self.condition(scope, level)}) goto {self.random.choice(labels[1:])};"
        statement = Statement([f"{{ u32 {fuel} = 4; {entry}"])
        for label in labels:
            target = labels[0] if label == labels[-1] else self.random.choice(labels)
            jump = f"if ({fuel} && {self.condition(scope, level)}) {{ {fuel}--; goto {target}; }}"
            statement.parts += [f"{label}: {{", [self.statement(inner)], f"}} {jump}"]
        statement.parts.append("}")
        return statement

    def skippable(self, scope: Scope) -> Statement:
        label = self.fresh("done")
        inner = scope.inside(self.some_level(scope)).with_escapes(f"goto {label}")
        return Statement(["{", self.body(inner) + self.body(inner), f"}} {label}:;"])

    def escapes(self, scope: Scope) -> list[tuple[str, Level]]:
        """The jumps that leave nobody waiting in the code that they skip."""
        return [e for e in scope.escapes if e[1] <= scope.level and e[1] != Level.GROUP]

    def escape(self, scope: Scope) -> Statement:
        jump, level = self.random.choice(self.escapes(scope))
        return line(f"if ({self.condition(scope, level)}) {jump};")

    def may_exit(self, scope: Scope) -> bool:
        can_update_mask = "warp" not in self.features or scope.level >= Level.WARP
        return self.in_kernel and "exits" in self.features and can_update_mask

    def exit(self, scope: Scope) -> Statement:
        level = self.some_level(scope)
        leaves = f"{self.condition(scope, level)} && {self.condition(scope, level, 0)}"
        leave = f"{{ out->results[gid] = {DIGEST}; return; }}"
        if "warp" not in self.features:
            return line(f"if ({leaves}) {leave}")
        return line(f"{{ bool c = {leaves}; live = __ballot_sync(live, !c); if (c) {leave} }}")

    def barrier(self, scope: Scope) -> Statement:
        # What counting barriers make of threads that have exited is not documented.
        if "exits" in self.features or self.random.random() < 0.6:
            return line(BARRIER)
        kind = self.random.choice(["count", "and", "or"])
        call = f"__syncthreads_{kind}({self.condition(scope, Level.THREAD)})"
        return line(f"b0 += {call}{'' if kind == 'count' else ' != 0'};")

    def slot(self) -> str:
        """A permutation of the block's threads."""
        factor = self.random.choice([n for n in (1, 3, 7, 11, 13, 17) if gcd(n, self.threads) == 1])
        scattered = f"(tid * {factor} + {self.random.randrange(self.threads)}) % {self.threads}"
        width = self.threads & -self.threads
        butterflies = [f"(tid ^ seed % {width})", f"(tid ^ {self.random.randrange(width)})"]
        plain = ["tid", "tid", f"{self.threads - 1} - tid", f"(tid + seed % 9) % {self.threads}"]
        return self.random.choice([*plain, scattered, *butterflies])

    def write_phase(self, scope: Scope) -> Statement:
        """Both barriers are needed: beside each, a thread reads what another writes."""
        array, slot = self.random.choice(scope.readable), self.slot()
        others = tuple(name for name in scope.readable if name != array)
        inner = replace(scope.inside(Level.BLOCK), readable=others, escapes=())
        if self.random.random() < 0.25:
            inner = replace(inner, summed=(*inner.summed, array))
            write = f"atomicAdd(&{array}[{slot}], {self.variable()} | 1);"
        else:
            inner = replace(inner, owned=(*inner.owned, f"{array}[{slot}]"))
            write = f"{array}[{slot}] += {self.variable()} | 1;"
        distance = self.random.randrange(1, max(self.threads, 2))
        read = f"{self.variable()} += {array}[({slot} + {distance}) % {self.threads}];"
        return Statement([read, BARRIER, write, self.body(inner), write, BARRIER, read])

    def warp_operation(self, scope: Scope) -> Statement:
        mask, target = scope.mask, self.variable()
        value, condition = self.value(scope, Level.THREAD, 1), self.condition(scope, Level.THREAD)
        agreed = "w0" if scope.level >= Level.WARP else target
        mode = self.random.choice(["INDEX", "UP", "DOWN", "XOR"])
        operand = self.random.choice(
            ["1", "2", "5", "16", f"{self.value(scope, Level.THREAD, 1)} % 32"]
        )
        width = self.random.choice([32, 32, 32, 16, 8])
        options = [
            *[f"{target} += shuffle({mode}, {mask}, {value}, {operand}, {width});"] * 5,
            f"{agreed} += __shfl_sync({mask}, {value}, __ffs({mask}) - 1, 32);",
            f"{agreed} ^= __ballot_sync({mask}, {condition});",
            f"{agreed} += __any_sync({mask}, {condition}) != 0;",
            f"{agreed} += __all_sync({mask}, {condition}) != 0;",
            f"{agreed} += __reduce_add_sync({mask}, {value});",
            f"{target} += __match_any_sync({mask}, {value} % 4);",
            f"__syncwarp({mask});",
        ]
        return line(self.random.choice(options))

    def masked_branch(self, scope: Scope) -> Statement:
        mask = self.fresh("mask")
        taken = replace(scope.inside(Level.GROUP), mask=mask, escapes=())
        other = replace(taken, mask=f"({scope.mask} & ~{mask})")
        ballot = f"u32 {mask} = __ballot_sync({scope.mask}, {self.condition(scope, Level.THREAD)});"
        head = f"{{ {ballot} if ({mask} >> lane & 1) {{"
        return Statement([head, self.body(taken), "} else {", self.body(other), "} }"])

    def masked_loop(self, scope: Scope) -> Statement:
        mask, i = self.fresh("mask"), self.fresh("i")
        inner = replace(scope.inside(Level.GROUP, trips=4), mask=mask, escapes=())
        start = f"u32 {mask} = {scope.mask}, {i} = {self.value(scope, Level.THREAD, 1)} % 5"
        head = f"for ({start}; {mask} = __ballot_sync({mask}, {i} > 0), {i} > 0; {i}--) {{"
        return Statement([head, self.body(inner), "}"])

    def callable(self, scope: Scope) -> list[str]:
        in_phase = len(scope.readable) < len(self.arrays())
        return [
            name
            for name, level in self.helpers
            if level <= scope.level and not (level == Level.BLOCK and in_phase)
        ]

    def call(self, scope: Scope) -> Statement:
        name = self.random.choice(self.callable(scope))
        level = dict(self.helpers)[name]
        tables = ["in", *(scope.readable if self.threads >= 8 else ())]
        tables += ["local"] * ("locals" in self.features)
        depth = self.value(scope, level if level >= Level.WARP else self.some_level(scope), 1)
        if level == Level.GROUP:
            depth = self.value(scope, Level.WARP, 1)
        arguments = [self.random.choice(tables), scope.mask, f"{depth} % 3", self.variable()]
        return line(f"{self.variable()} += {name}(in, out, seed, {', '.join(arguments)});")

    def arrays(self) -> tuple[str, ...]:
        return ("s0", "s1") if "shared" in self.features else ()

    def function_body(self, level: Level, budget: int, trips: int) -> list[Statement]:
        rows = ("out->rows[0][gid]", "out->rows[1][last - gid]", "out->columns[gid][1]")
        readable = self.arrays() if level == Level.BLOCK else ()
        scope = Scope(level, VALUES, readable, rows, trips=trips)
        self.budget = budget
        body = []
        while self.budget > 0:
            body.append(self.statement(scope))
        return body

    def prologue(self, varying: str) -> list["str | list[Statement]"]:
        lines = [
            "    const u32 tid = thread_index(), lane = tid % 32;",
            "    const u32 gid = global_index(), last = last_global_index();",
            "    u32 b0 = seed + blockIdx.x, b1 = in[blockIdx.y], w0 = seed ^ tid / 32;",
            f"    u32 v0 = {varying}, v1 = tid, v2 = gid * 3 + seed;",
        ]
        if "locals" in self.features:
            lines.append("    u32 local[8] = {v0, 1, v1, 3, b0, 5, v2, 7};")
        return [*lines]

    def helper(self) -> Statement:
        levels = [Level.THREAD] + [Level.GROUP] * ("warp" in self.features)
        level = self.random.choice(levels + [Level.BLOCK] * 2 * ("barriers" in self.features))
        name = self.fresh("helper")
        parameters = (
            "const u32 *in, Output *out, u32 seed, const u32 *table, u32 live, u32 depth, u32 x"
        )
        statement = Statement([f"NOINLINE u32 {name}({parameters}) {{"])
        statement.parts += self.prologue("x + table[x % 8]")
        statement.parts.append(self.function_body(level, 2, trips=8))
        if self.random.random() < 0.5:
            recursion = f"if (depth) v1 += {name}(in, out, seed, in, live, depth - 1, v0);"
            statement.parts += [[line(recursion)], self.function_body(level, 1, trips=8)]
        statement.parts += [f"    return {DIGEST};", "}"]
        self.helpers.append((name, level))
        return statement

    def kernel(self) -> Statement:
        code = Statement([f"SHARED u32 {array}[{self.threads}];" for array in self.arrays()])
        for _ in range(self.random.randint(1, 2) if "calls" in self.features else 0):
            code.parts += self.helper().parts
        code.parts += ["KERNEL void kernel(const u32 *in, Output *out, u32 seed) {"]
        code.parts += self.prologue("in[gid]")
        partial = f"tid / 32 == {self.threads // 32} ? {2 ** (self.threads % 32) - 1}u : ~0u"
        code.parts.append(f"    u32 live = {partial if self.threads % 32 else '~0u'};")
        if self.arrays():
            code.parts.append(f"    s0[tid] = v0; s1[tid] = v2; {BARRIER}")
        self.in_kernel = True
        body = self.function_body(Level.BLOCK, self.random.randint(6, 20), trips=1)
        code.parts += [body, f"    out->results[gid] = {DIGEST};", "}"]
        return code

    def remove_barrier(self, code: Statement) -> None:
        """Adds a write phase that lacks one of its barriers, where every thread will run it."""
        body = next(part for part in reversed(code.parts) if isinstance(part, list))
        phase = self.write_phase(Scope(Level.BLOCK, VALUES, self.arrays()))
        places = [index for index, part in enumerate(phase.parts) if part == BARRIER]
        phase.parts[self.random.choice(places)] = "// a barrier is missing here"
        body.insert(self.random.randint(0, len(body)), phase)


def block_shape(random: Random, least_threads: int) -> Shape:
    while True:
        shapes = [
            random.choice(USUAL_BLOCKS),
            random.choice(USUAL_BLOCKS),
            (random.randint(1, 200), 1, 1),
            (random.randint(1, 40), random.randint(2, 9), 1),
            (random.randint(1, 9), random.randint(1, 6), random.randint(2, 5)),
        ]
        shape = random.choice(shapes)
        if least_threads <= prod(shape) <= MAX_THREADS:
            return shape


def generate(seed: int, *, missing_barrier: bool = False) -> Kernel:
    """Each kernel draws on its own subset of the features, which finds more than using all at once
    (Groce et al., "Swarm Testing", 2012) and reaches the paths for kernels with no barrier."""
    random = Random(seed)
    features = {name for name in FEATURES if random.random() < 0.55}
    # Drawing no number for this leaves the seeds that are kept as tests with their kernels.
    if seed % 3 == 0:
        features.add("layouts")
    if seed >= FIRST_SEED_WITH_SWAPS and seed % 2 == 1:
        features.add("swaps")
    if seed >= FIRST_SEED_WITH_WAITS and seed % 4 < 2:
        features.add("waits")
    if missing_barrier:
        features = features - {"exits"} | {"shared"}
    block = block_shape(random, least_threads=33 if missing_barrier else 1)
    generator = Generator(random, prod(block), features)
    code = generator.kernel()
    if missing_barrier:
        generator.remove_barrier(code)
    return Kernel(seed, random.choice(GRIDS), block, code)
