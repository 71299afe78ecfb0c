# A program that knows only NVIDIA's names reaches the CPU device under `heddle exec`.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
[ -n "${HEDDLE_STAND_INS:-}" ] || skip "a GPU is the device"

cat >add.ptx <<'END'
.version 7.0
.target sm_80
.address_size 64
.visible .entry add(.param .u64 cell)
{
    .reg .b64 %a;
    ld.param.u64 %a, [cell];
    red.add.u32 [%a], 1;
    ret;
}
END
ptxas -lineinfo -v --gpu-name=sm_80 add.ptx -o add.cubin
expect_status 0 cuobjdump add.cubin
expect_contains stdout compute_80
expect_status 1 ptxas -arch=sm_75 add.ptx
expect_contains stderr "targets sm_80, which is later than sm_75"
sed s/red.add/red.sum/ add.ptx >bad.ptx
expect_status 1 ptxas bad.ptx
expect_contains stderr "bad.ptx:8"

expect_status 0 python3 "$HERE/by_name.py"
expect_contains stderr "cuGraphicsGLRegisterBuffer is not supported on the CPU device"
expect_contains stderr "cuMemAlloc is not supported"
expect_contains stderr "nvmlDeviceGetBAR1MemoryInfo is not supported"
expect_contains stderr "cublasUint8gemmBias is not supported"
expect_contains stderr "holds NVIDIA's own CUDA runtime"

# Each symbol that Heddle would ask of NVIDIA's driver is there.
nm -D --defined-only "$HEDDLE_STAND_INS/libcuda.so.1" | awk '$2 == "T" { print $3 }' | sort >defined
sed -n 's/^ *X(\(cu[A-Za-z0-9_]*\), "\([^"]*\)".*/\1\2/p' "$HEDDLE_SOURCE/src/driver/api.h" | sort >rows
[ "$(wc -l <rows)" -gt 400 ] || fail "the table was not read"
expect_equal "$(comm -13 defined rows)" ""

# A stand-in's own symbols come before those of our library, so none may hide a function there.
symbols() {
    nm -D --defined-only "$1" | awk '$2 ~ /[TW]/ { print $3 }' | sort
}
for pair in cudart:heddle nvrtc:heddle-nvrtc nvJitLink:heddle-jitlink cublas:heddle-blas \
    cublasLt:heddle-blas cufft:heddle-fft curand:heddle-rand cusolver:heddle-solver cusparse:heddle-sparse; do
    symbols "$HEDDLE_STAND_INS/lib${pair%:*}.so" >lacking
    [ -s lacking ] || fail "no symbols in $pair"
    expect_equal "$(symbols "$HEDDLE_BUILD/lib/lib${pair#*:}.so.1" | comm -12 lacking -)" ""
done
