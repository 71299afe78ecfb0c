# A learner's mistake gets its line, once, with the rule and the mend.
. "$HERE/cc.bash"

# teaches CODE ADVICE...: the code goes on line 2.
teaches() {
    printf '%s\n%s\n' "${first_line:-}" "$1" >slip.cu
    expect_refusal "${@:2}" -- nvcc -c slip.cu
    grep -q '^slip.cu:2:[0-9]*: help: ' stderr || fail "no help at the line: $(cat stderr)"
    expect_equal "$(grep ' error: ' stderr | cut -d ' ' -f 1 | sort | uniq -d)" ""
}

teaches '__global__ int k() { return 1; }' "cannot return a value" "make it void"
teaches 'struct S { __global__ void k() {} };' "cannot be a member function" "outside the class"
teaches '__global__ __device__ void k() {}' "cannot be combined" "keep __global__ alone"
teaches '__global__ __host__ void k() {}' "cannot be combined" "keep __global__ alone"
teaches '__global__ void k() {} int main() { k(); }' "launched, not called" "<<<blocks, threads>>>"
teaches 'void f() {} int main() { f<<<1, 1>>>(); }' "only a kernel can be launched" "mark the function"
teaches '__device__ int f() { return 1; } int main() { return f(); }' \
    "host code cannot call a __device__ function" "mark it __host__ __device__"
teaches 'int f() { return 1; } __global__ void k(int *p) { *p = f(); }' \
    "cannot call a host function" "mark the function __device__"
first_line='#include <iostream>' teaches '__global__ void k() { std::cout << 1; }' \
    "only on the host" printf
teaches '__global__ void a() {} __global__ void b() { a<<<1, 1>>>(); }' "relocatable" -rdc=true

teaches '__global__ void k(int *p) { p[threadldx.x] = 1; }' "threadIdx, with a capital I"
teaches '__global__ void k() {} int main() { k<<1,5>>(); }' "three angle brackets"
teaches 'void f(int *a, int *b) { cudaMemcpy(a, b, 4); }' "needs a direction" cudaMemcpyHostToDevice
teaches 'int n; __global__ void k(int *p) { *p = n; }' "cannot use a host variable" "pass it"
teaches '__global__ void k(int n) { __shared__ int a[n]; }' "constant size" "extern __shared__"
teaches '_global_ void k() {}' "two underscores"
teaches 'int f()；' "full-width semicolon (U+FF1B)" "type ; in its place"
teaches 'int main() { printf(“hi”); }' "left curly double quote (U+201C)"
teaches '#include <helper_gl.h>' "cuda-samples"
teaches '#include <cudnn.h>' "cuDNN, which Heddle does not provide"
