# shellcheck shell=bash
# Each fault gives the error that a GPU gives, keeps what was printed, and says where it happened.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu

nvcc "$HERE/faults.cu" -o app

# expect_fault NAME WHAT MARK WHY: MARK is the comment that ends the faulty line.
expect_fault() {
    local line specialize
    line=$(grep -n "// $3\$" "$HERE/faults.cu" | cut -d: -f1)
    for specialize in never always; do
        HEDDLE_SPECIALIZE=$specialize expect_status 0 ./app "$1"
        expect_contains stdout "printed before the fault"
        expect_equal "$(grep -c '^heddle:' stderr)" 1
        expect_contains stderr "heddle: $2 in "
        expect_contains stderr "faults.cu:$line, thread (7,2,0) of block (5,0,0)"
        expect_contains stderr "$4"
        expect_lacks stderr ": error: "
        tail -n 1 stdout
    done | uniq
    [ "${PIPESTATUS[0]}" = 0 ]
}

expect_fault null "illegal address" load "is a null pointer"
expect_fault far "illegal address" store "past the end of an allocation of 400"
expect_fault wild "illegal address" store "0xdeadbeefdeadbee0 is in no allocation"
# A GPU may or may not notice this one.
expect_fault freed "illegal address" store "store(int*, int*)" >result
expect_contains result "freed: cudaErrorIllegalAddress"
expect_fault host "illegal address" store "is host memory"
expect_fault unregistered "illegal address" store "is host memory"
expect_fault dynamic "illegal address" dynamic "byte 1024 of extern __shared__ memory is beyond the 1000 bytes"
expect_fault dynamic_read "illegal address" dynamic_read "byte 1024 of extern __shared__ memory"
for name in late_read read_after_loop; do
    HEDDLE_SPECIALIZE=always expect_status 0 ./app $name
    expect_contains stderr "thread (7,0,0) of block (37,0,0): byte 1024 of extern __shared__ memory"
done
for memory in peer peer_in_table pool; do
    HEDDLE_CPU_DEVICES=2 expect_fault $memory "illegal address" "${memory/pool/peer}" "is memory of device 1" >result
    expect_contains result "$memory: cudaErrorIllegalAddress"
done
expect_fault atomic "illegal address" atomic "is a null pointer"
expect_fault misaligned "misaligned address" load "load(int*, int const*)"
expect_fault shared "illegal address" shared "outside the block's shared"
expect_fault just_past_shared "illegal address" shared "byte 256 of shared memory"
expect_fault read_only "illegal address" store cudaHostRegisterReadOnly
expect_fault trap trap trap "trap()"
expect_fault assert "failed assertion" assert "thread: [7,2,0] Assertion \`!is_culprit()\` failed."
expect_fault stack "stack overflow" stack cudaLimitStackSize
for specialize in never always; do
    HEDDLE_SPECIALIZE=$specialize ./app divide | tail -n 1
done | uniq
HEDDLE_CPU_DEVICES=2 expect_status 66 "$HEDDLE" check ./app peer_in_table
expect_contains stderr "which is on another device"
