# A repair warns once where nvcc warns, and hides no error that nvcc would report.
. "$HERE/../cc/cc.bash"

refused() {
    printf '%s\n' "$1" >slip.cu
    expect_refusal "$2" -- nvcc "${@:3}" -c slip.cu
}

refused 'int h(); __host__ __device__ int f() { return h(); } __global__ void k(int *p) { *p = f(); }' \
    "cannot call a host function"
refused 'int h(); __host__ __device__ int f() { return h(); }' "cannot call a host function" \
    -Werror cross-execution-space-call
refused 'template <class T> __global__ void k(T) { absent(); } void f() { k<<<1, 1>>>(1); }' absent
refused '__global__ void k(int *p) { __device__ int local; *p = local; }' "local variables"
refused '__device__ int f(); int g() { decltype(f()) x = 0; return x; } int h(void *p) { return p + p; }' \
    "invalid operands"
refused 'int calls; __host__ __device__ int f() { return ++calls; }' calls
refused '__global__ void k(int *p) { if (*p) goto done; int x = 3; *p = x; done:; }' "cannot jump"
refused 'template <class T> __global__ void k(T *p) { *p = absent; }' absent
refused 'template <class T> __device__ int f(T t) { return t.get<int>(1); }
    struct S { template <class U> __device__ int get(int); }; template int f(S);' "'template' keyword"
refused '__global__ void k(const char **p) { *p = cudaGetErrorString(cudaSuccess); }' -rdc=true

echo 'int f(); int g() { return f < 0; }' >typo.cu
expect_status 0 nvcc -c typo.cu
expect_contains stderr "ordered against zero"

refused 'struct V { int size(); }; int f(V v, int n) { return v.size < 3 && n > (n + 1); }' \
    "must be called"

echo 'extern "C" cudaError_t cudaFree(void *) { return cudaSuccess; }' >mock.cu
expect_prints "" nvcc -c mock.cu

# Device code that no kernel reaches may ask for errors without -rdc.
echo '__device__ const char *f() { return cudaGetErrorString(cudaGetLastError()); }' >unused.cu
expect_prints "" nvcc -c unused.cu

echo '__global__ void k(void *p) { *(int *)(p + 4) = 1; }' >bytes.cu
expect_status 0 nvcc -c bytes.cu
expect_equal "$(cat stderr)" "bytes.cu:1:41: warning: arithmetic on a pointer to void counts bytes"
expect_prints "" nvcc -w -c bytes.cu
expect_refusal "pointer to void" -- nvcc -Werror all-warnings -c bytes.cu

# The host compiler's warnings are about host code.
cat >strict.cu <<'END'
__global__ void k(int *p, int unused) { for (int i = 0; i < blockDim.x; i++) { p[i] = i; } }
#ifdef SLIP
int host(int unused) { return 0; }
#endif
END
expect_status 0 nvcc -Xcompiler -Wall,-Wextra,-Werror -c strict.cu
expect_refusal "strict.cu:3" -- nvcc -Xcompiler -Wall,-Wextra,-Werror -DSLIP -c strict.cu
