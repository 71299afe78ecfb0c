# shellcheck shell=bash
# NCCL between threads and between processes: right values, and an error with a name where a GPU would hang.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu HEDDLE_CPU_DEVICES=3 HEDDLE_QUIET=1
unset NCCL_SOCKET_IFNAME
nvcc -g "$HERE/nccl_job.cu" -lnccl -o job

play() { expect_status 0 timeout 120 ./job "$@"; }
expect_silence() { play "$@" && expect_equal "$(cat stdout stderr)" ""; }
line_of() { echo "nccl_job.cu:$(grep -n "// the $1 call" "$HERE/nccl_job.cu" | cut -d: -f1)"; }

expect_silence threads 1 values
HEDDLE_THREADS=1 CUDA_LAUNCH_BLOCKING=1 expect_silence threads 3 values
for kind in threads processes; do
    expect_silence $kind 3 values
    expect_silence $kind 2 large
    expect_status 0 "$HEDDLE" check ./job $kind 2 values

    play $kind 3 other
    expect_contains stdout "rank 0: error 5, device cudaSuccess"
    expect_contains stderr "rank 0 calls ncclAllReduce of 8 ncclFloat32 by ncclSum, but rank 1 calls ncclBroadcast"
    play $kind 2 count
    expect_contains stderr "but rank 1 calls ncclAllReduce of 9"
    play $kind 2 receive
    expect_contains stderr "but rank 1 calls ncclRecv of 8 ncclFloat32 from rank 0"
    play $kind 3 leaves
    expect_contains stdout "rank 2: error 6"
    expect_contains stderr "rank 1 has called ncclCommDestroy"
    play $kind 2 fault
    expect_contains stdout "device cudaErrorIllegalAddress"
    expect_contains stderr "because rank 1 has failed: ncclAllReduce did not run, because of a CUDA error"

    expect_status 66 "$HEDDLE" check ./job $kind 3 other
    expect_contains stderr "error: collective-mismatch"
    expect_contains stderr "$(line_of usual)"
    expect_contains stderr "$(line_of odd)"
done

"$HEDDLE" prof ./job threads 2 values >profile 2>&1
expect_contains profile ncclAllGather

expect_silence processes 2 exits
play processes 3 shrink
expect_contains stdout "rank 0: error 6, device cudaSuccess"
expect_contains stdout "rank 2 goes on"
expect_contains stderr "because rank 1 has died"
play processes 2 unwatched
expect_equal "$(cat stdout)" "rank 0: cudaErrorLaunchFailure"

play processes 2 stranger
expect_equal "$(cat stdout)" "stranger: error 6"
play processes 2 twins
expect_contains stderr "two callers both say that they are rank 0"
HEDDLE_NCCL_TIMEOUT=1 play processes 2 absent
expect_contains stderr "rank 1 has not called ncclCommInitRank"

play processes 2 sockets
expect_equal "$(awk '{ sub(/:[0-9]+$/, "", $4); print $4 }' stdout | sort -u)" 127.0.0.1
LD_DEBUG=files play threads 2 values
expect_equal "$(grep -c libucp stderr || true)" 0
LD_DEBUG=files play processes 2 values
expect_contains stderr libucp

HEDDLE_CPU_DEVICES=1 play threads 1 arguments
expect_equal "$(sed 's/.*: //' stdout | xargs)" "5 1 4 4 4 4 4 4 5"

for devices in 2 4; do
    for name in nccl_collectives nccl_thread_per_rank; do
        [ -x $name ] || nvcc "$HEDDLE_SOURCE/tests/corpus/nccl/$name.cu" -lnccl -o $name
        HEDDLE_CPU_DEVICES=$devices expect_status 0 ./$name
        expect_equal "$(cat stdout)" "$(cat "$HEDDLE_SOURCE/tests/corpus/nccl/$name.out")"
    done
done
