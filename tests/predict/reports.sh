# What `heddle prof --emulate`, ncu and nsys say.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
. "$HERE/../prof/browser.bash"
export HEDDLE_DEVICE=cpu
nvcc "$HERE/work.cu" -o work

is_near() { awk -v got="$1" -v want="$2" 'BEGIN { exit !(got > 0.85 * want && got < 1.15 * want) }' || fail "$1 is not near $2"; }
without_ids() { sed -E 's/"(pid|tid|thread)":[0-9]+|Thread [0-9]+//g' "$1"; }

# Events answer in predicted time. On an H100 a copy of 4 MiB took 76 us each way, so one stream takes
# four of those, and two streams three.
expect_status 0 nvprof --emulate h100 -o good.json ./work 1
{ read -r serial && read -r overlapped; } <stdout
is_near "$serial" 320000
is_near "$overlapped" 240000
expect_contains stderr "Times are predicted for the NVIDIA H100 80GB HBM3; no GPU was used. On that card, the median error"
expect_contains stderr "Occupancy 100%"
expect_lacks stderr "Mended"

# The same trace comes from any number of workers, and from generic or specialised code.
HEDDLE_THREADS=1 HEDDLE_SPECIALIZE=always expect_status 0 nvprof --emulate h100 -o one.json ./work 32
HEDDLE_THREADS=5 HEDDLE_SPECIALIZE=never expect_status 0 nvprof --emulate h100 -o poor.json ./work 32
expect_equal "$(without_ids one.json)" "$(without_ids poor.json)"
expect_contains stderr "Limited by L2 cache bandwidth"
expect_contains stderr "work.cu, line 12: each warp touches 32 sectors"
sed -n '/predicted, for/,/gain of/p' stderr >explained
expect_status 0 nvprof -i poor.json
expect_equal "$(sed -n '/predicted, for/,/gain of/p' stderr)" "$(cat explained)"

expect_status 0 nvprof --emulate t4 ./work 1
expect_contains stderr "has not been compared with that card"
expect_status 2 nvprof --emulate voodoo ./work 1

# A baseline.
expect_status 0 nvprof --baseline good.json --threshold 0 ./work 1
expect_status 1 nvprof --baseline good.json --html page.html ./work 32
expect_contains stderr "SLOWER  spread("
expect_status 0 nvprof --baseline good.json --threshold 2000 -i poor.json
expect_status 0 nvprof --baseline poor.json -i good.json
expect_status 1 nvprof --baseline good.json --emulate t4 ./work 1
expect_status 1 nvprof --baseline good.json --kernels nothing ./work 1
expect_contains stderr "no kernel in common"
expect_status 1 nvprof --baseline good.json true
expect_status 0 nvprof -o measured.json ./work 1
expect_status 1 nvprof --baseline measured.json ./work 1
expect_contains stderr "has no predicted times"

# A launch has 2^15 warps. Each loads 4 sectors from a cache that ncu has emptied, and stores 32.
expect_status 0 ncu -k spread -s 1 -c 2 --csv --print-units base --metrics \
    l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum,dram__bytes_read,smsp__pcsamp_interval ./work 32
expect_equal "$(grep -c 'op_st.sum","sector","1048576"' stdout)" 2
is_near "$(sed -n 's/.*"dram__bytes_read.sum","byte","\(.*\)"/\1/p' stdout | tail -n 1)" 4194304
expect_contains stdout '"smsp__pcsamp_interval","","n/a"'
expect_contains stderr "the metric 'smsp__pcsamp_interval' is unavailable"
expect_status 0 ncu -c 1 -o kept ./work 32
expect_status 0 ncu -i kept.ncu-rep --set full
for text in "Times are predicted" "(4096, 1, 1)x(256, 1, 1)" "Section: Memory Workload Analysis" "OPT   work.cu, line 12"; do
    expect_contains stdout "$text"
done
expect_status 0 ncu -k sprea ./work 1
expect_contains stdout "No kernels were profiled"

# nsys measures unless a card is named. Compiling is no part of a launch.
HEDDLE_CACHE_DIR=$PWD/empty expect_status 0 nsys profile --stats=true --html counted.html ./work 1
for text in "These are the CPU's times" "'nvtx_sum'" "[Compiling for the CPU]" "[CUDA memcpy Host-to-Device]"; do
    expect_contains stdout "$text"
done
expect_status 0 nsys stats report1.nsys-rep --report cuda_gpu_mem_size_sum --format csv
expect_contains stdout '16.777,4,4.194,4.194,4.194,4.194,0.000,"[CUDA memcpy Device-to-Host]"'
HEDDLE_EMULATE=a100 expect_status 0 nsys profile -o other --stats=true ./work 1
expect_contains stdout "Times are predicted for the NVIDIA A100"
expect_status 2 nsys launch ./work 1

# The page sets the baseline beside the run, and a kernel's name stays text.
sed -i 's/spread(/<img src=x>(/g' good.json poor.json
expect_status 1 nvprof --baseline good.json -i poor.json --html page.html
need chromium
expect_equal "$(in_browser page.html '
    return [sides.map((side) => side.selectedOptions[0].text.endsWith("x> (baseline)")), /times as slow/.test(byId("gain").textContent),
        document.querySelectorAll("#roofline circle").length, document.images.length].join();
')" "true,false,true,2,0"
