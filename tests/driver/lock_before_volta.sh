# shellcheck shell=bash
# A lock within a warp ends even in code for cards where it hangs, and the user is told.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

nvcc -arch=sm_60 "$HERE/before_volta.cu" -o app
HEDDLE_DEVICE=cpu HEDDLE_QUIET='' expect_status 0 ./app with_a_lock
expect_contains stderr "-arch=sm_70"
