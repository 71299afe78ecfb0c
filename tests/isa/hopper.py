"""Cases for Hopper's vector atomics, bulk reductions, `st.async` and `red.async`."""

from collections.abc import Iterator

from forms import SLOT, TYPE_BITS, Case, read_forms, registers, types_of

CHUNK_BITS = 128


def filling(kind: str) -> tuple[str, str, int]:
    """The kind of register that holds such elements, its type, and how many fill 16 bytes."""
    bits = max(TYPE_BITS[kind], 32)
    return kind + "x2" * (TYPE_BITS[kind] == 16), f"b{bits}", CHUNK_BITS // bits


def alternating(first: int, count: int) -> str:
    return "{" + ", ".join(f"%a{(first + i) % 2}" for i in range(count)) + "}"


def vector_atomic_case(spelling: str) -> Case | None:
    kind, count = types_of(spelling)[0], int(spelling.partition(".v")[2][0])
    if TYPE_BITS[kind] * count > CHUNK_BITS:
        return None
    word, words, _ = filling(kind)
    access = f"global.v{count}.b{TYPE_BITS[kind]}".replace("v8.b16", "v4.b32")
    body = ""
    if count == 8:  # no load or store has eight elements
        body += "mov.b32 %t2, {%a0, %a1};\n"
    stored = "{%t2, %t2, %t2, %t2}" if count == 8 else alternating(0, count)
    result = f"{registers('old', 0, count)}, " if spelling.startswith("atom") else ""
    body += f".reg .b{TYPE_BITS[kind]} %old<8>; st.{access} [%scratch], {stored};\n"
    body += f"{spelling} {result}[%scratch], {alternating(1, count)};\n"
    last = TYPE_BITS[kind] * count // 8 - 4
    body += f"ld.global.{words} %d0, [%scratch+{last}];"
    if result:
        body += f" mov.b{TYPE_BITS[kind]} %d1, %old{count - 1};"
    return Case(spelling, (kind, kind), (word, kind)[: 1 + bool(result)], body)


def global_reduction_case(spelling: str) -> Case:
    kind, word, count = filling(types_of(spelling)[0])
    body = f"""{SLOT}
        st.global.v{count}.{word} [%scratch], {alternating(0, count)};
        st.shared.v{count}.{word} [%t0], {alternating(1, count)};
        membar.gl; fence.proxy.async;
        {spelling} [%scratch], [%t0], 16;
        cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; fence.proxy.async;
        ld.volatile.global.{word} %d0, [%scratch+{16 - 16 // count}];"""
    return Case(spelling, (kind, kind), (kind,), body)


def remote_case(spelling: str) -> Case:
    """Each thread updates the memory of its twin in the other block, and signals it."""
    kind, word, count = filling((types_of(spelling) or ["b64"])[0])
    length = int(spelling.partition(".v")[2][:1] or 1)
    size = 16 if "bulk" in spelling else length * 16 // count
    source = (
        "[%t0+16], 16" if "bulk" in spelling else alternating(1, length) if length > 1 else "%a1"
    )
    body = f"""{SLOT}
        st.shared.v{count}.{word} [%t0], {alternating(0, count)};
        st.shared.v{count}.{word} [%t0+16], {alternating(1, count)};
        mbarrier.init.shared.b64 [%t0+32], 1;
        mbarrier.arrive.expect_tx.shared.b64 _, [%t0+32], {size};
        fence.mbarrier_init.release.cluster; fence.proxy.async;
        barrier.cluster.arrive; barrier.cluster.wait;
        mov.u32 %t2, %cluster_ctarank; xor.b32 %t2, %t2, 1;
        mapa.shared::cluster.u32 %t2, %t0, %t2;
        {spelling} [%t2], {source}, [%t2+32];
        mov.b32 %t7, 0;
        wait: mbarrier.try_wait.parity.acquire.cluster.shared.b64 %d1, [%t0+32], 0;
        add.u32 %t7, %t7, 1; setp.gt.or.u32 %p1, %t7, 20000, %d1; @!%p1 bra wait;
        ld.shared.{word} %d0, [%t0+{size - 16 // count}];
        barrier.cluster.arrive; barrier.cluster.wait;
        mbarrier.inval.shared.b64 [%t0+32];"""
    header = ".version 8.7\n.target sm_90"
    return Case(spelling, (kind, kind), (kind, "pred"), body, 256, header, cluster_blocks=2)


def case_of(spelling: str) -> Case | None:
    is_remote = ".shared::cluster" in spelling and ".global" not in spelling
    if spelling.startswith(("atom.global", "red.global")) and ".v" in spelling:
        return vector_atomic_case(spelling)
    if spelling.startswith("cp.reduce.async.bulk.global"):
        return global_reduction_case(spelling)
    is_too_long = ".v4" in spelling and spelling.endswith("64")
    if is_remote and "complete_tx" in spelling and not is_too_long:
        return remote_case(spelling)
    return None


def hopper_cases() -> Iterator[Case]:
    names = {"atom", "red", "cp.async.bulk", "cp.reduce.async.bulk", "st.async", "red.async"}
    for form in read_forms():
        if form.min_sm == 90 and form.names[0] in names:
            spellings = (s for s in form.spellings() if "cache_hint" not in s)
            yield from filter(None, map(case_of, spellings))
