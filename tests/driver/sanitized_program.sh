# shellcheck shell=bash
# A program that alone is built with ThreadSanitizer sees the order that our library keeps.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu HEDDLE_THREADS=3 TSAN_OPTIONS="halt_on_error=1 exitcode=66"

for name in host_threads host_callbacks; do
    nvcc -arch=sm_80 -Xcompiler -fsanitize=thread "$HEDDLE_SOURCE/tests/corpus/runtime/$name.cu" -o app
    expect_status 0 ./app
done
