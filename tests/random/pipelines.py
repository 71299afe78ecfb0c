#!/usr/bin/env python3
"""Check seeded asynchronous pipelines: each is silent whole, and races with any one wait removed.

Every kernel moves TILES tiles of THREADS words from `in` through shared memory, and thread t adds
up element THREADS - 1 - t of each. A line that starts with ! is a wait that the pipeline needs.
"""

import argparse
import json
import random
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fuzz import HEDDLE, HERE, call

GROUPS = """
for (int i = 0; i < STAGES - 1; i++) {
    copy_word(&stage[i][t], &in[i * THREADS + t]);
    commit();
}
for (int i = 0; i < TILES; i++) {
    !wait_group<STAGES - 2>();
    !__syncthreads();
    int next = i + STAGES - 1;
    if (next < TILES) copy_word(&stage[next % STAGES][t], &in[next * THREADS + t]);
    commit();
    sum += stage[i % STAGES][THREADS - 1 - t];
}
"""

TRACKED_COPIES = """
if (t == 0) for (int s = 0; s < STAGES; s++) init(&full[s], THREADS), init(&empty[s], THREADS);
__syncthreads();
for (int i = 0, next = 0; i < TILES; i++) {
    for (; next < TILES && next < i + STAGES; next++) {
        !wait(&empty[next % STAGES], next / STAGES % 2 ^ 1);
        copy_word(&stage[next % STAGES][t], &in[next * THREADS + t]);
        arrive_after_copies(&full[next % STAGES]);
    }
    !wait(&full[i % STAGES], i / STAGES % 2);
    sum += stage[i % STAGES][THREADS - 1 - t];
    arrive(&empty[i % STAGES]);
}
"""

# The block has one more warp, which produces.
BULK_LOADS = """
if (t == 0) for (int s = 0; s < STAGES; s++) init(&full[s], 1), init(&empty[s], THREADS / 32);
proxy_fence();
__syncthreads();
for (int i = 0; i < TILES; i++) {
    int s = i % STAGES, parity = i / STAGES % 2;
    if (t == THREADS) {
        !wait(&empty[s], parity ^ 1);
        expect(&full[s], sizeof stage[s]);
        bulk_load(stage[s], &in[i * THREADS], sizeof stage[s], &full[s]);
    } else if (t < THREADS) {
        !wait(&full[s], parity);
        sum += stage[s][THREADS - 1 - t];
        !__syncwarp();
        if (t % 32 == 0) arrive(&empty[s]);
    }
}
"""

BULK_STORES = """
for (int i = 0; i < TILES; i++) {
    !if (t == 0) bulk_wait_for_reads<STAGES - 1>();
    !__syncthreads();
    stage[i % STAGES][t] = in[i * THREADS + t];
    !proxy_fence();
    !__syncthreads();
    if (t == 0) bulk_store(&spare[i * THREADS], stage[i % STAGES], sizeof stage[0]);
}
!if (t == 0) bulk_wait();
__syncthreads();
for (int i = 0; i < TILES; i++) sum += spare[i * THREADS + THREADS - 1 - t];
"""

# The products are of the tiles with themselves, and only have to be in time.
PRODUCTS = """
SUMS;
for (int i = 0; i < TILES; i++) {
    !wgmma_wait<STAGES - 1>();
    __syncthreads();
    stage[i % STAGES][t] = in[i * THREADS + t];
    !proxy_fence();
    !__syncthreads();
    multiply(d0, d1, d2, d3, stage[i % STAGES]);
    sum += stage[i % STAGES][THREADS - 1 - t];
}
!wgmma_wait<0>();
spare[t] = d0 + d3;
"""

SUMS = [
    "int d0 = 0, d1 = 0, d2 = 0, d3 = 0",
    "int d[4] = {}, &d0 = d[0], &d1 = d[1], &d2 = d[2], &d3 = d[3]",
]
BODIES = [GROUPS, TRACKED_COPIES, BULK_LOADS, BULK_STORES, PRODUCTS]


@dataclass
class Pipeline:
    name: str
    source: str
    launch: str
    removed: str | None


def variants(seed: int) -> list[Pipeline]:
    """The seed's pipeline, and then a copy without each of its waits."""
    choices = random.Random(seed)
    body = BODIES[seed % len(BODIES)]
    threads = 128 if body is PRODUCTS else 32 * choices.randint(2, 4)
    stages = choices.randint(2, 4)
    tiles = stages + choices.randint(1, 6)
    block = threads + 32 * (body is BULK_LOADS)
    lines = body.replace("SUMS", SUMS[seed // len(BODIES) % len(SUMS)]).splitlines()
    waits = [i for i, line in enumerate(lines) if line.lstrip().startswith("!")]
    made = []
    for gap in [None, *waits]:
        name = f"seed_{seed}_whole" if gap is None else f"seed_{seed}_without_line_{gap}"
        kept = "\n".join(line.replace("!", "") for i, line in enumerate(lines) if i != gap)
        source = f"BEGIN({name}, {threads}, {stages}, {tiles}){kept}\nEND\n"
        removed = None if gap is None else lines[gap].strip(" !")
        launch = f'run({name}, "{name}", {block}, {threads}, {tiles}, {int(gap is None)});\n'
        made.append(Pipeline(name, source, launch, removed))
    return made


def find_faults(pipelines: list[Pipeline], work: Path) -> list[str]:
    (work / "pipelines.inc").write_text("".join(each.source for each in pipelines))
    (work / "launches.inc").write_text("".join(each.launch for each in pipelines))
    program, report, limit_s = str(work / "app"), work / "report.json", 60 + 5 * len(pipelines)
    source = str(HERE / "pipelines.cu")
    built = call([HEDDLE, "cc", "-arch=sm_90a", "-w", f"-I{work}", source, "-o", program], limit_s)
    if built.returncode:
        return [f"the pipelines do not build: {built.stderr[-600:]}"]
    ran = call([HEDDLE, "check", "--format=json", f"--output={report}", program], limit_s)
    result = json.loads(report.read_text())
    faults = [] if result["completed"] else [f"{result['failure']}: {ran.stdout}"]
    for each in pipelines:
        own = [f for f in result["findings"] if f.get("kernel", "").startswith(f"{each.name}(")]
        if each.removed is None and own:
            faults.append(f"{each.name}: a false alarm: {own[0]['message']}")
        if each.removed and not (own and (own[0]["kind"], own[0]["severity"]) == ("race", "error")):
            faults.append(f"{each.name}: no race without {each.removed}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first pipeline's seed")
    parser.add_argument("--count", type=int, default=len(BODIES) * len(SUMS))
    parser.add_argument("--keep", type=Path, help="a folder for the program and its report")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.count)
    pipelines = [each for seed in seeds for each in variants(seed)]
    with tempfile.TemporaryDirectory(prefix="heddle-random-") as work:
        faults = find_faults(pipelines, args.keep or Path(work))
    print(*faults, f"{len(pipelines)} kernels, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
