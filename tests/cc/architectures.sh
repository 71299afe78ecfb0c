# Two-stage compilation: what each command line embeds, and which image runs.
. "$HERE/cc.bash"

write_hello x.cu
expect_prints "heddle: warning: CUDA 13 has dropped the architecture sm_50; nvcc 13 refuses this" \
    nvcc x.cu -arch=compute_50 -ptx
expect_refusal "sm_70" -- nvcc x.cu -arch=sm_70 -Werror all-warnings -ptx
export NVCC_APPEND_FLAGS=-w
expect_contains x.ptx ".target sm_50"
expect_prints "hello from 530" nvcc x.cu -arch=compute_53 -code=sm_53 -run
expect_prints "hello from 500" nvcc x.cu --gpu-architecture=compute_50 --gpu-code=sm_50,sm_52 -run
expect_prints "hello from 350" nvcc x.cu -arch=sm_35 -run

if [ "$HEDDLE_DEVICE" = cpu ]; then
    expect_prints "hello from 800" nvcc x.cu -arch=native -run
    expect_prints "hello from 1200" nvcc x.cu -arch=sm_120 -run
    # The highest that is not above the device; else the lowest.
    expect_prints "hello from 750" nvcc x.cu -gencode arch=compute_53,code=sm_53 \
        "--generate-code=arch=compute_86,code=[sm_86,compute_86]" -arch=sm_75 -run
    expect_equal "$(images a.out)" "ptx compute_53,ptx compute_75,cpu-cubin compute_75,ptx compute_86"
    expect_prints "hello from 860" nvcc x.cu -arch=sm_90 -gencode arch=compute_86,code=sm_86 -run

    # A matching cubin needs no assembler; without one the PTX is assembled.
    assemblers_run() {
        HEDDLE_SPECIALIZE=never HEDDLE_CACHE_DIR=$(mktemp -d -p .) \
            strace -f -qq -e trace=execve -o trace ./a.out >stdout
        expect_contains stdout "hello from"
        grep -c heddle-as trace || true
    }
    expect_equal "$(assemblers_run)" 0
    nvcc x.cu --cpu none
    expect_equal "$(images a.out)" "ptx compute_75"
    expect_equal "$(assemblers_run)" 1
fi

planned() {
    nvcc --dryrun -c x.cu "$@" 2>&1 | sed -n 's/.*PTX for -arch compute_//p' | xargs
}
expect_equal "$(planned -arch=all)" "75 80 86 87 88 89 90 100 103 110 120 121"
expect_equal "$(planned -arch=all-major)" "75 80 90 100 110 120"
expect_equal "$(planned -arch=sm_90a)" 90a
expect_equal "$(nvcc --list-gpu-code | head -n 2 | xargs)" "sm_75 sm_80"
expect_equal "$(nvcc --list-gpu-arch | head -n 2 | xargs)" "compute_75 compute_80"

expect_refusal "may not be above the real one" -- nvcc x.cu -arch=compute_80 -code=sm_75
expect_refusal "unknown architecture 'sm_79'" -- nvcc x.cu -arch=sm_79
expect_refusal "write compute_80" -- nvcc x.cu -arch=sm_80 -code=sm_80

# A stand-in for NVIDIA's assembler, which writes down what it was asked.
cat >fake-ptxas <<'END'
#!/bin/sh
echo "$2 $7" >"$6"
END
chmod +x fake-ptxas
expect_prints "" nvcc x.ptx -cubin -arch=sm_80 --ptxas ./fake-ptxas -Xptxas -O1
expect_equal "$(cat x.cubin)" "sm_80 -O1"
expect_prints "" nvcc x.ptx -fatbin -arch=compute_50 -code=sm_50,sm_52 --ptxas ./fake-ptxas \
    --cpu x86-64,arm64
expect_equal "$(images x.fatbin)" \
    "ptx compute_50,nvidia-cubin sm_50,nvidia-cubin sm_52,cpu-cubin compute_50,cpu-cubin compute_50"

mkdir extracted
expect_status 0 "$HEDDLE" dump --extract extracted x.fatbin
cmp extracted/x.1.compute_50.ptx x.ptx
expect_equal "$(cat extracted/x.3.sm_52.cubin)" "sm_52 "
readelf -h extracted/x.5.compute_50.cubin >header
expect_contains header AArch64
"$HEDDLE" dump --ptx x.fatbin | cmp - x.ptx
head -c 200 x.fatbin >short.fatbin
expect_refusal "cut short" -- "$HEDDLE" dump short.fatbin
expect_refusal "holds no fatbin" -- "$HEDDLE" dump /bin/true
