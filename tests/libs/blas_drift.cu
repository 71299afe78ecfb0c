// Every routine that reduces keeps a long sum accurate, whatever its increments. The terms are
// near 0.1, so one running float would drift by 0.1% or more. They vary, so that a slab that took
// the wrong terms would show too.
// flags: -lcublas
// once
#include <complex>
#include <cublas_v2.h>

#include "buffer.h"

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER;
constexpr int K = 200003, ORDER = 2000;
static cublasHandle_t h;
static float *x, *y, *out;

template <class Term> static void judge(const char *name, int status, int count, Term term, double got, double extra = 0)
{
    REQUIRE(cudaDeviceSynchronize());
    double want = extra;
    for (int i = 0; i < count; i++)
        want += term(i);
    if (status || !(std::abs(got - want) < 1e-4 * std::abs(want)))
        printf("%s: status %d, %.9g for %.9g\n", name, status, got, want);
}

// `got` is read after the call has finished.
#define JUDGE(call, count, term, got, ...)                                       \
    {                                                                            \
        out[0] = out[1] = out[2] = out[3] = 500;                                 \
        int status = call;                                                       \
        REQUIRE(cudaDeviceSynchronize());                                        \
        judge(#call, status, count, [](int i) { return double(term); }, got, ##__VA_ARGS__); \
    }

int main()
{
    const int count = ORDER * ORDER;
    REQUIRE(cublasCreate(&h));
    REQUIRE(cudaMallocManaged(&x, count * sizeof *x));
    REQUIRE(cudaMallocManaged(&y, count * sizeof *y));
    REQUIRE(cudaMallocManaged(&out, ORDER * sizeof *out));
    for (int i = 0; i < count; i++) {
        x[i] = i < K / 2 ? 0.1f : 0.2f;
        y[i] = i < K / 3 ? 1 : 2;
    }
    const float one = 1, two = 2;
    const cuComplex unit = {1, 0};
    cuComplex *u = (cuComplex *)x, *v = (cuComplex *)y, *w = (cuComplex *)out;

    JUDGE(cublasSasum(h, K, x, 1, out), K, x[i], out[0])
    JUDGE(cublasSasum(h, K, x, 3, out), K, x[3 * i], out[0])
    JUDGE(cublasScasum(h, K, u, 1, out), 2 * K, x[i], out[0])
    JUDGE(cublasSnrm2(h, K, x, 3, out), K, x[3 * i] * x[3 * i], out[0] * out[0])
    JUDGE(cublasScnrm2(h, K, u, 1, out), 2 * K, x[i] * x[i], out[0] * out[0])
    JUDGE(cublasSdot(h, K, x, -1, y, 2, out), K, x[K - 1 - i] * y[2 * i], out[0])
    JUDGE(cublasCdotc(h, K, u, 1, v, 1, w), 2 * K, x[i] * y[i], out[0])
    JUDGE(cublasCdotc(h, K, u, 2, v, 1, w), 2 * K, x[i / 2 * 4 + i % 2] * y[i], out[0])
    JUDGE(cublasSgemv(h, N, 2, K, &two, x, 2, y, -1, &two, out, -2), K, 2 * x[2 * i] * y[K - 1 - i], out[2], 1000)
    JUDGE(cublasSgemv(h, T, K, 2, &one, x, K, y, 2, &two, out, 1), K, x[i] * y[2 * i], out[0], 1000)
    JUDGE(cublasCgemv(h, CUBLAS_OP_C, K, 1, &unit, u, K, v, 1, &unit, w, 1), 2 * K, x[i] * y[i], out[0], 500)
    JUDGE(cublasSgemm(h, N, N, 2, 2, K, &two, x, 2, y, K, &two, out, 2), K, 2 * x[2 * i + 1] * y[i], out[1], 1000)
    JUDGE(cublasSgemm(h, T, T, 1, 2, K, &one, x, K, y, 2, &one, out, 1), K, x[i] * y[2 * i + 1], out[1], 500)
    JUDGE(cublasCgemm(h, CUBLAS_OP_C, N, 1, 1, K, &unit, u, K, v, K, &unit, w, 1), 2 * K, x[i] * y[i], out[0], 500)
    JUDGE(cublasSsyrkx(h, LOWER, N, 2, K, &one, x, 2, y, 2, &one, out, 2), K, x[2 * i + 1] * y[2 * i], out[1], 500)
    JUDGE(cublasSsymv(h, LOWER, ORDER, &one, x, ORDER, y, 1, &one, out, 1), ORDER, x[i], out[0], 500)
    puts("done");
}
