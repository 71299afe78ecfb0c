// The 8-bit and double forms of mma that came with sm_89 and sm_90, and the instructions that change
// no result, against sums worked out on the host. The layouts are those of the PTX manual.
// flags: -arch=sm_90a
// once
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

enum Form { E4M3_K16, E5M2_TO_HALF, SPARSE_K64, DOUBLE_K4, DOUBLE_K8, DOUBLE_K16, FORMS };
static const char *const names[] = {"e4m3, k16", "e5m2 to half", "sparse, k64", "f64, k4", "f64, k8", "f64, k16"};
static const int depths[] = {16, 32, 32, 4, 8, 16}; // of A as it is stored

// Some are subnormal in e4m3.
__host__ __device__ float a_at(int m, int k) { return ((m * 5 + k * 3) % 7 - 3) / (m == 3 ? 512.0f : 1); }
__host__ __device__ float b_at(int k, int n) { return (k * 2 + n * 3) % 9 - 4; }
__host__ __device__ float c_at(int m, int n) { return m == 3 ? 0 : m - n; }
// The two places, among each four of a sparse row, that hold its elements.
__host__ __device__ unsigned places(int m, int four) { return 0xed9c84 >> (m + four * 5) % 6 * 4 & 15; }

template <class Fp8> __device__ unsigned four_of_a(int m, int k)
{
    unsigned word = 0;
    for (int i = 0; i < 4; i++)
        word |= unsigned(Fp8(a_at(m, k + i)).__x) << 8 * i;
    return word;
}

template <class Fp8> __device__ unsigned four_of_b(int k, int n)
{
    unsigned word = 0;
    for (int i = 0; i < 4; i++)
        word |= unsigned(Fp8(b_at(k + i, n)).__x) << 8 * i;
    return word;
}

#define FOUR(kind, x) kind(x[0]), kind(x[1]), kind(x[2]), kind(x[3])

__global__ void multiply(Form form, double *out)
{
    using E4 = __nv_fp8_e4m3;
    using E5 = __nv_fp8_e5m2;
    int group = threadIdx.x / 4, member = threadIdx.x % 4;
    float f[4];
    double d[4], da[8], db[4];
    unsigned a4[4], a5[4], b4[4], b5[4], metadata = 0;
    for (int i = 0; i < 4; i++) {
        d[i] = f[i] = c_at(group + i / 2 * 8, member * 2 + i % 2);
        a4[i] = four_of_a<E4>(group + i % 2 * 8, member * 4 + i / 2 * 16);
        a5[i] = four_of_a<E5>(group + i % 2 * 8, member * 4 + i / 2 * 16);
        b4[i] = four_of_b<E4>(member * 4 + i * 16, group);
        b5[i] = four_of_b<E5>(member * 4 + i * 16, group);
        db[i] = b_at(member + i * 4, group);
    }
    for (int i = 0; i < 8; i++) {
        da[i] = a_at(group + i % 2 * 8, member + i / 2 * 4);
        metadata |= places(group + member % 2 * 8, member / 2 * 8 + i) << 4 * i;
    }
    asm volatile("fence.proxy.tensormap::generic.release.gpu;"
                 "fence.acquire.sync_restrict::shared::cluster.cluster;"
                 "fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster;");
    if (form == E4M3_K16) {
        asm("mma.sync.aligned.m16n8k16.row.col.f32.e4m3.e4m3.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : FOUR("+f", f) : "r"(a4[0]), "r"(a4[1]), "r"(b4[0]));
    } else if (form == E5M2_TO_HALF) {
        __half2 h[] = {__floats2half2_rn(f[0], f[1]), __floats2half2_rn(f[2], f[3])};
        asm("mma.sync.aligned.m16n8k32.row.col.f16.e5m2.e4m3.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
            : "+r"(*(unsigned *)&h[0]), "+r"(*(unsigned *)&h[1]) : FOUR("r", a5), "r"(b4[0]), "r"(b4[1]));
        f[0] = h[0].x, f[1] = h[0].y, f[2] = h[1].x, f[3] = h[1].y;
    } else if (form == SPARSE_K64) {
        asm("mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.f32.e4m3.e5m2.f32"
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9, %10, %11}, {%0, %1, %2, %3}, %12, 0;"
            : FOUR("+f", f) : FOUR("r", a4), FOUR("r", b5), "r"(metadata));
    } else if (form == DOUBLE_K4) {
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : FOUR("+d", d) : "d"(da[0]), "d"(da[1]), "d"(db[0]));
    } else if (form == DOUBLE_K8) {
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
            " {%0, %1, %2, %3};" : FOUR("+d", d) : FOUR("d", da), "d"(db[0]), "d"(db[1]));
    } else {
        asm("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0, %1, %2, %3},"
            " {%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};"
            : FOUR("+d", d) : FOUR("d", da), FOUR("d", (da + 4)), FOUR("d", db));
    }
    for (int i = 0; i < 4; i++)
        out[(group + i / 2 * 8) * 8 + member * 2 + i % 2] = form < DOUBLE_K4 ? f[i] : d[i];
}

int main()
{
    double *out;
    cudaMallocManaged(&out, 16 * 8 * sizeof *out);
    for (int form = 0; form < FORMS; form++) {
        multiply<<<1, 32>>>(Form(form), out);
        int wrong = cudaDeviceSynchronize();
        for (int m = 0; m < 16; m++) {
            for (int n = 0; n < 8; n++) {
                double sum = c_at(m, n);
                for (int k = 0; k < depths[form]; k++) {
                    int sparse_k = k / 2 * 4 + (places(m, k / 2) >> k % 2 * 2 & 3);
                    sum += a_at(m, k) * b_at(form == SPARSE_K64 ? sparse_k : k, n);
                }
                wrong += out[m * 8 + n] != sum;
            }
        }
        printf("%s: %d wrong\n", names[form], wrong);
    }
    cudaFree(out);
}
