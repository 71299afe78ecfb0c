# The forms of PTX that a device's speed depends on, and which device gets which.
. "$HERE/cc.bash"

nvcc -O3 -arch=sm_80 "$HERE/tuning.cu" -o tuning
expect_prints same ./tuning
"$HEDDLE" dump --ptx tuning >gpu.ptx
"$HEDDLE" dump --cpu-ptx tuning >cpu.ptx

# body FILE FUNCTION
body() {
    sed -En "/^[^\/].*(entry|func.*) $2\(\$/,/^}/p" "$1"
}

# count FILE FUNCTION PATTERN: the lines of that function that match.
count() {
    body "$1" "$2" | grep -cE -- "$3" || true
}

expect_equal "$(count cpu.ptx sparse_row 'add.*f32')" 1
[ "$(count gpu.ptx sparse_row 'add.*f32')" -ge 4 ] || fail "a GPU's sparse row is not unrolled"
expect_equal "$(count gpu.ptx few_trips ld.global)" 6
[ "$(count gpu.ptx two_phases 'shr.u32')" = 80 ] || fail "a GPU keeps each digit across the barrier"
expect_equal "$(count cpu.ptx two_phases 'shr.u32')" 40

for ptx in gpu.ptx cpu.ptx; do
    expect_equal "$(count $ptx fragments 'wmma.load.a.*shared')" 1
    expect_equal "$(count $ptx fragments 'wmma.(load.b|store.d).*global')" 2
    expect_equal "$(count $ptx fragments 'st.shared')" 1
    expect_contains $ptx '.shared .align 16 .b8 _ZZ9fragmentsE4tile'
    expect_equal "$(count $ptx reference_cast '(ld|st).global')" 2
    expect_equal "$(count $ptx exp_twice 'bra.*;')" "$(($(count $ptx exp_once 'bra.*;') + 1))"
    expect_equal "$(count $ptx depth 'ld.global')" 1
    expect_equal "$(count $ptx walk mov.pred)" 0
    expect_equal "$(count $ptx joined 'st.shared.*\+[0-9]+\]')" 3
    expect_equal "$(body $ptx packed_sum | sed -n '/nounroll/,/bra/p' | grep -cE 'fma|mov.b32.*[{]')" 1
    expect_equal "$(count $ptx cleared_array 'st.local.b8')" 0
    [ "$(count $ptx long_copies 'st.global.v[24]')" -ge 4 ] || fail "a long copy is not in vectors"
done

# With -rdc the device link keeps both. Without a difference there is only one.
sed -n '/^#define KERNEL/,/^}/p' "$HERE/tuning.cu" >row.cu
nvcc -rdc=true -dlink row.cu -o linked.o
expect_equal "$(images linked.o)" "ptx compute_75,cpu-ptx compute_75,cpu-cubin compute_75"
write_hello
nvcc -c hello.cu
expect_equal "$(images hello.o)" "ptx compute_75,cpu-cubin compute_75"
