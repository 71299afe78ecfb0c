. "$HEDDLE_SOURCE/tests/support/lib.bash"

# Where it is found in the working folder, many tests' program: it prints "hello from ARCH".
write_hello() {
    cat >"${1:-hello.cu}" <<'END'
#include <stdio.h>
__global__ void hello()
{
#ifdef __CUDA_ARCH__
    printf("hello from %d\n", __CUDA_ARCH__);
#endif
}
int main() { hello<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
}

# expect_prints TEXT COMMAND...: and nothing else, on either stream.
expect_prints() {
    expect_status 0 "${@:2}"
    expect_equal "$(cat stdout stderr)" "$1"
}

# expect_refusal TEXT... -- COMMAND...: the status is 1, and stderr has each text.
expect_refusal() {
    local texts=() text
    while [ "$1" != -- ]; do
        texts+=("$1")
        shift
    done
    expect_status 1 "${@:2}"
    for text in "${texts[@]}"; do
        expect_contains stderr "$text"
    done
}

# images FILE: the kind and architecture of each image but the checker's, on one line.
images() {
    "$HEDDLE" dump "$1" | sed -En '/check/d; s/^ *[0-9]+  (.*[^ ]) +[0-9]+ bytes  ([^ ]*).*/\1 \2/p' |
        paste -sd ,
}
