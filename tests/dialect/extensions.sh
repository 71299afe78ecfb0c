# What only Clang compiles for a device gets a warning. nvcc 13.0.88 refused each line that has a
# comment, and took the others.
. "$HERE/../cc/cc.bash"

cat >extended.cu <<'END'
template <class F> __global__ void call(F f) { f(); }
__constant__ int limit;
__global__ void a(int *p) { *p = __builtin_ctz(*p); } // __ffs
__global__ void b(int *p) { *p = __builtin_ctz(8) + __builtin_clz(*p) + __builtin_popcount(*p); }
__global__ void c(int *p) { *p = __builtin_bswap32(*p); } // __byte_perm
__global__ void d(int *p) { __sync_fetch_and_add(p, 1); } // atomicAdd
__global__ void e(int *p) { *p = __atomic_load_n(p, 0); } // the host's
__global__ void f(const dim3 **p) { *p = &blockDim; } // address of 'blockDim'
__global__ void g(const unsigned **p) { *p = &threadIdx.x; } // address of 'threadIdx'
__global__ void h(int *p) { const uint3 &t = threadIdx; *p = t.x + limit; }
__global__ void i() { limit = 1; } // __constant__ variable 'limit'
__global__ void j(int *p) { static int first = *p; p[1] = first; } // at run time
__global__ void k(int *p) { static int count = 2; static const int all[] = {1, 2}; *p = count++ + all[*p]; }
__global__ void l(int *p) { void *to = &&end; goto *to; end: *p = 1; } // label
__global__ void m(int *p) { int __attribute__((vector_size(8))) v = {1, 2}; *p = v[*p]; } // vector
int n(int x) { static int first = __builtin_ctz(x); return first; }
void o(int x) { call<<<1, 1>>>([y = x] __host__ __device__() {}); } // initialiser in its captures
template <class... T> void p(T... x) { call<<<1, 1>>>([=] __device__() { (x + ...); }); } // a pack
template <int... N> void q() { (call<<<1, 1>>>([] __device__() { N; }), ...); } // pack expansion
void r() { p(1, 2); q<1, 2>(); }
END
expect_status 0 nvcc -c --extended-lambda -Xcompiler -Wno-unused-value extended.cu
mapfile -t lines <extended.cu
for ((number = 1; number <= ${#lines[@]}; number++)); do
    line=${lines[number - 1]}
    grep "^extended.cu:$number:.*nvcc 13 refuses" stderr >said || true
    if [[ $line == *" // "* ]]; then
        expect_contains said "${line#* // }"
    else
        expect_equal "$(cat said)" ""
    fi
done

echo '__global__ void k(int *p) { thread_local int x; *p = x++; }' >local.cu
expect_status 1 nvcc -c local.cu
expect_contains stderr "local.cu:1:46: error: device code cannot use thread_local"

# nvcc includes neither <stdio.h> nor <assert.h> unasked. The later runs use the precompiled prelude.
while read -r header warnings; do
    printf '#include <%s>\n__global__ void k(int x) { printf("x"); assert(x); }\n' "$header" >uses.cu
    expect_status 0 nvcc -ptx uses.cu
    expect_equal "$header $(grep -c 'is used without #include' stderr)" "$header $warnings"
done <<'END'
cuda_runtime.h 2
cassert 1
iostream 1
cuda.h 2
curand_kernel.h 0
END
