# A repair warns once where nvcc warns, and hides no error that nvcc would report.
. "$HERE/../cc/cc.bash"

refused() {
    printf '%s\n' "$1" >slip.cu
    expect_refusal "$2" -- nvcc "${@:3}" -c slip.cu
}

refused 'struct H { int f(); }; template <class T> __device__ int d(T t) { return t.f(); }
    __global__ void k(int *p) { *p = d(H()); }' "called by the function 'k'"
refused '__host__ int f() { return 1; } __device__ int f() { return 2; }' redefinition
refused 'struct B { __device__ virtual int f(); }; struct D : B { int f(); };' "overrides a __device__"
refused 'int g() { auto f = [] __device__() { return 1; }; return f(); }' "host code cannot call"
refused 'struct V { int size() const; }; int f(const V &v) { constexpr int n = v.size(); return n; }' \
    "must be initialized by a constant expression"
refused '__global__ void k(const char *s) { asm("mov%0;" :: "C"(s)); }' "constant array of characters"
refused 'template <class T> struct S { int f() { return this->absent; } }; int n = S<int>().f();' absent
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
refused 'struct S { int n; }; template <class T> __global__ void k() { __shared__ T s = {1}; }
    template __global__ void k<S>();' "cannot have an initial value"
refused 'struct S { int n; }; __shared__ S s = {1};' "cannot have an initial value"
refused 'int f() { static __managed__ int n; return n; }' "move the declaration"
refused 'int f(int *p) { decltype(atomicAdd(p, 1)) x = atomicAdd(p, 1); return x; }' "host code cannot call"
refused 'const float scale = 2; constexpr float twice = 2 * scale;' "constant expression"

echo 'int f(); int g() { return f < 0; }' >typo.cu
expect_status 0 nvcc -c typo.cu
expect_contains stderr "ordered against zero"

refused 'struct V { int size(); }; int f(V v, int n) { return v.size < 3 && n > (n + 1); }' \
    "must be called"

echo 'extern "C" cudaError_t cudaFree(void *) { return cudaSuccess; }' >mock.cu
expect_prints "" nvcc -c mock.cu

echo '__global__ void __launch_bounds__(128, 1, 2) k() {}' >cluster.cu
expect_prints "" nvcc -arch=sm_90 -c cluster.cu

echo '__device__ int get(const unsigned &x) { return x; } __global__ void k(int *p) { *p = get(threadIdx.x); }' >bound.cu
expect_prints "" nvcc -c bound.cu

# Device code that no kernel reaches may ask for errors without -rdc.
echo '__device__ const char *f() { return cudaGetErrorString(cudaGetLastError()); }' >unused.cu
expect_prints "" nvcc -c unused.cu

echo '__global__ void k(void *p) { *(int *)(p + 4) = 1; }' >bytes.cu
expect_status 0 nvcc -c bytes.cu
expect_equal "$(grep warning: stderr)" "bytes.cu:1:41: warning: arithmetic on a pointer to void counts bytes"
expect_prints "" nvcc -w -c bytes.cu
expect_refusal "pointer to void" -- nvcc -Werror all-warnings -c bytes.cu

# A call to the other side that nvcc lets through fails if it runs, and names the callee.
cat >crossing.cu <<'END'
struct Host { int get() { return 1; } };
struct Device { __device__ int get() { return 2; } };
template <class T> __host__ __device__ int get(T object) { return object.get(); }
__global__ void k() { get(Host()); }
int main(int argc, char **) { k<<<1, 1>>>(); return argc > 1 ? get(Device()) : cudaDeviceSynchronize() != cudaErrorAssert; }
END
expect_status 0 nvcc crossing.cu -run
expect_contains stderr "on a device, that call fails"
expect_contains stderr "Host::get"
expect_status 134 ./a.out host
expect_contains stderr "Device::get"

cat >variable.cu <<'END'
int limits[2];
constexpr int limit(int i) { return i ? limits[i] : 0; }
__global__ void k(int i) { limit(i); }
int main() { k<<<1, 1>>>(1); return cudaDeviceSynchronize() != cudaErrorAssert; }
END
expect_status 0 nvcc --expt-relaxed-constexpr variable.cu -run
expect_contains stderr "device code used this host variable"
refused 'struct H { operator int(); }; __global__ void k(H h, int *p) { *p = h; }' "slip.cu:1:69: error"

# The host compiler's warnings are about host code.
cat >strict.cu <<'END'
static const int step = 2;
__global__ void k(int *p, int unused) { for (int i = 0; i < blockDim.x; i++) { p[i] = step; } }
int grid[2][2] = {1, 2, 3, 4};
class Spare { int field; };
unsigned wrap(int x) { return x; }
#ifdef SLIP
int host(int unused) { return 0; }
#endif
END
expect_status 0 nvcc -Xcompiler -Wall,-Wextra,-Wconversion,-Werror -c strict.cu
expect_refusal "strict.cu:7" -- nvcc -Xcompiler -Wall,-Wextra,-Werror -DSLIP -c strict.cu
