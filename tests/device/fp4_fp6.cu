// Conversions to and from the 4-bit and 6-bit formats, on the device and on the host.
// once
#include "sweep.h"

#include <cuda_fp4.h>

#define SOURCES                                                                                 \
    float f = in.c % 4 == 0 ? same_bits<float>(in.a) : short(in.a) / float(256 << in.b % 10);   \
    double d = (long long)in.a / 1099511627776.0 / (1ull << (16 + in.b % 10))

#define FORMAT(X, n, name, kind)                                                                \
    X(__nv_fp##n##_##name(f)) X(__nv_fp##n##_##name(d))                                         \
    X(__nv_fp##n##_##name(int(in.a) >> in.b % 32))                                              \
    X(__nv_cvt_float_to_fp##n(f, kind, cudaRoundZero))                                          \
    X(__nv_cvt_halfraw2_to_fp##n##x2(same_bits<__half2_raw>(in.a), kind, cudaRoundNearest))     \
    X(__nv_cvt_bfloat16raw_to_fp##n(same_bits<__nv_bfloat16_raw>(in.a), kind, cudaRoundZero))   \
    X(float(same_bits<__nv_fp##n##_##name>(in.a % (1 << n))))                                   \
    X(__nv_fp##n##x4_##name(make_float4(1, 2, f, -3)))                                          \
    X(float4(same_bits<__nv_fp##n##x4_##name>(in.a)).w)

#define ROWS(X) FORMAT(X, 4, e2m1, __NV_E2M1) FORMAT(X, 6, e2m3, __NV_E2M3) FORMAT(X, 6, e3m2, __NV_E3M2)
TABLE(tiny, __host__ __device__, SOURCES, ROWS)

int main(int argc, char **argv)
{
    Sweep sweep(4096, argc, argv);
    sweep.run(tiny_names, tiny_kernel, tiny_row);
}
