# Predicted times meet their targets against those recorded on an H100, for lessons that are limited
# by arithmetic, latency, shared memory and atomics.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
expect_status 0 "$HEDDLE_SOURCE/bench/predict/accuracy" chains bank_stride dot_product
expect_contains stdout "6 of 6 kernels"
