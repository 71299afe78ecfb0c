# Source that Heddle takes and nvcc 13 refuses gets a warning. nvcc 13.0.88 refused each line that
# has a comment, alone, and took the others.
. "$HERE/../cc/cc.bash"

cat >lenient.cu <<'END'
#include <algorithm>
#include <cuda.h>
#include <cmath>
#include <complex>
#include <utility>
template <class F> __global__ void call(F f) { f(); }
template <class T> __global__ void idle(T) {}
__device__ int on_device() { return 1; }
constexpr int plain(int x) { return x; }
__device__ constexpr int marked(int x) { return x; }
__device__ int a(int x) { return plain(x); } // --expt-relaxed-constexpr
__device__ int b(int x) { return std::min(x, 2); } // --expt-relaxed-constexpr
__device__ double c(int x) { return sqrt(x); } // --expt-relaxed-constexpr
__device__ float d(float x) { return std::sqrt(std::move(x)) + std::pow(x, 2.0) + std::abs(x); }
int e(int x) { return marked(x); } // --expt-relaxed-constexpr
__device__ void f(std::complex<float> *z) { z[0] *= z[1]; } // C++ library
void g() { call<<<1, 1>>>([] __device__() {}); } // --extended-lambda
void h() { call<<<1, 1>>>([] {}); } // not marked __device__
void i() { struct Local {}; idle<<<1, 1>>>(Local()); } // local to a host function
auto j() { call<<<1, 1>>>([] __device__() {}); } // return type is deduced
struct K { K() { call<<<1, 1>>>([] __device__() {}); } }; // in a constructor
class L { void m() { call<<<1, 1>>>([] __device__() {}); } }; // private
void n() { [] __host__ __device__(auto) {}(1); } // is generic
inline __host__ __device__ int o() { return on_device(); } // calls the __device__ function
inline __host__ __device__ void p() { throw 1; } // exceptions
template <class T> struct Mask { __device__ void set(); __host__ __device__ Mask() { set(); } };
int counter;
inline __host__ __device__ int q() { return counter; } int calls_q() { return q(); } // host variable
inline __host__ __device__ int never_called() { return counter; }
const int table[] = {1, 2};
const float half = 0.5f;
__device__ float r(int x) { return table[x]; } // address of the host's constant
__device__ float s(int x) { return x ? half : 1; }
int t(void *pointer) { return (int)pointer; } // low bits
__device__ int u(void *pointer) { return (int)pointer + (pointer > 0); }
bool v(int *pointer) { return pointer > 0; } // against zero
int w(int x) { switch (x) { case 0: int y = 1; return y; case 1: return 2; } return 0; } // bypasses
unsigned x() { unsigned all[] = {-1}; return all[0]; } // narrowed
int y(double real) { int all[] = {real}; return all[0]; }
struct Row { template <int N> int times(int); };
template <class T> int z(T row) { return row.times<3>(1); } // 'template'
template int z(Row);
template <class T> void unused() { int *pointer = 1.5; } // no code instantiates
template void idle<int>(int); // lacks __global__
struct Counted { int n; __device__ Counted() : n(1) {} };
__shared__ Counted counted; // outside a function
struct Owner { static __global__ void kernel() {} }; // member of a class
struct Base { __host__ __device__ virtual void run(); };
struct Derived : Base { __device__ void run(); }; // overrides
__device__ int lanes(int x) { return __shfl_down(x, 1); } // __shfl_down_sync
int create(CUcontext *context) { return cuCtxCreate(context, 0, 0); } // gone from CUDA 13
texture<float> reference; // gone from CUDA 13
END
expect_status 0 nvcc -c -DCUDA_ENABLE_DEPRECATED lenient.cu
mapfile -t lines <lenient.cu
for ((number = 1; number <= ${#lines[@]}; number++)); do
    line=${lines[number - 1]}
    grep "^lenient.cu:$number:[0-9]*: warning: " stderr >said || true
    if [[ $line == *" // "* ]]; then
        expect_contains said "${line#* // }"
    else
        expect_equal "$(cat said)" ""
    fi
done

expect_status 0 nvcc -c --extended-lambda --expt-relaxed-constexpr lenient.cu
expect_equal "$(grep -c 'nvcc 13 needs' stderr)" 0
