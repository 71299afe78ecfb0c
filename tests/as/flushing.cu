// flags: -ftz=true
// Flushed arithmetic has the same bits whether the code or the CPU's mode does the flushing.
#include <cmath>
#include <cstdio>
#include <cstring>

constexpr int EDGES = 18, PAIRS = EDGES * EDGES, RESULTS = 8;
constexpr unsigned edges[EDGES] = {0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x80800001,
                                   0x00c00000, 0x1f800000, 0xa0000000, 0x3f7ffff0, 0x3f000000, 0xbf800000,
                                   0x7e800000, 0x7f800000, 0xff800000, 0xffc00001, 0x3f7fffff, 0x3f7ffffe};

__global__ void compute(const float *xs, const float *ys, float (*out)[RESULTS], int trips)
{
    float x = xs[threadIdx.x], y = ys[threadIdx.x], power = x, *own = out[threadIdx.x];
    for (int i = 0; i < trips; i++)
        power = __fmul_rn(power, y);
    own[0] = __fmul_rn(x, y);
    own[1] = __fadd_rn(x, y);
    own[2] = __fdiv_rn(x, y);
    own[3] = __fmul_rn(__fmul_rn(x, y), 0x1p100f);
    own[4] = power;
    own[5] = __fmul_rn(x, 1.0f);
    own[6] = x < y ? x : y;
    own[7] = __fmul_rn(__fmul_rn(trips > 0 ? 0x1p-100f : 0x1p-101f, 0x1p-40f), 0x1p100f);
}

static float flushed(float x)
{
    return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0f, x) : x;
}

// An H100 rounds to all 24 bits before it asks whether a result is too small.
static float rounded(double exact)
{
    return std::fabs(float(2 * exact)) < 0x1p-125f ? std::copysign(0.0f, exact) : float(exact);
}

static float product(float x, float y)
{
    return rounded(double(flushed(x)) * flushed(y));
}

static bool agree(float got, float want)
{
    return want != want ? got != got : memcmp(&got, &want, sizeof got) == 0;
}

int main()
{
    float *xs, *ys, (*out)[RESULTS];
    cudaMallocManaged(&xs, PAIRS * sizeof *xs);
    cudaMallocManaged(&ys, PAIRS * sizeof *ys);
    cudaMallocManaged(&out, PAIRS * sizeof *out);
    for (int i = 0; i < PAIRS; i++) {
        memcpy(&xs[i], &edges[i / EDGES], sizeof(float));
        memcpy(&ys[i], &edges[i % EDGES], sizeof(float));
    }
    compute<<<1, PAIRS>>>(xs, ys, out, 2);
    cudaDeviceSynchronize();
    for (int r = 0; r < RESULTS; r++) {
        int wrong = 0;
        for (int i = 0; i < PAIRS; i++) {
            float x = xs[i], y = ys[i];
            const float want[RESULTS] = {product(x, y),
                                         flushed(flushed(x) + flushed(y)),
                                         rounded(double(flushed(x)) / flushed(y)),
                                         product(product(x, y), 0x1p100f),
                                         product(product(x, y), y),
                                         flushed(x),
                                         flushed(x) < flushed(y) ? x : y,
                                         0};
            wrong += !agree(out[i][r], want[r]);
        }
        printf("result %d: %d wrong\n", r, wrong);
    }
}
