# A tutorial's own printout, with copies and streams, is within 20% of what it was on an H100.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

expect_status 0 nvprof --emulate h100 "$HEDDLE_SOURCE/bench/lessons/streams.cu"
grep -A 6 streams.so "$HEDDLE_SOURCE/bench/predict/h100/printed.txt" | tail -n 6 | paste - stdout >both
expect_equal "$(awk '$1 == $4 && $5 > 0.8 * $2 && $5 < 1.2 * $2' both | wc -l)" 6
