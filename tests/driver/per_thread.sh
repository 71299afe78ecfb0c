# Under --default-stream per-thread, stream 0 is the thread's own in every driver call.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"

nvcc --default-stream per-thread "$HERE/per_thread.c" -Xcompiler -Wall,-Werror -lcuda -o app
./app
