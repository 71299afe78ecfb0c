// Which transforms overwrite their input, and which plans by data type cuFFT takes, as on an H200.
// flags: -lcufft
// once
#include <cufftXt.h>

#include "typed_array.h"

typedef std::vector<long long> Lengths;

static const char *input_after(Lengths n, int batch, cudaDataType in, cudaDataType out)
{
    size_t count = 2 * batch, size;
    for (long long length : n)
        count *= length;
    const std::vector<double> values = whole_numbers(count, 1, 3);
    TypedArray a(in, values), b(out, values);
    cufftHandle plan;
    REQUIRE(cufftCreate(&plan));
    REQUIRE(cufftXtMakePlanMany(plan, n.size(), n.data(), nullptr, 1, 1, in, nullptr, 1, 1, out, batch, &size, in));
    REQUIRE(cufftXtExec(plan, a.as(), b.as(), CUFFT_INVERSE));
    const bool is_kept = a.values() == values;
    REQUIRE(cufftDestroy(plan));
    return is_kept ? "kept" : "overwritten";
}

// The forward transform of a constant has the sum in its first bin.
static void forward(Lengths n, cudaDataType in, cudaDataType out, cudaDataType execution, int in_stride = 0,
                    int out_stride = 0, int skew = 0, bool in_place = false, double value = 1)
{
    TypedArray a(in, std::vector<double>(1 << 14, value)), b(out, std::vector<double>(1 << 14));
    long long *embedding = in_stride ? n.data() : nullptr;
    size_t size;
    cufftHandle plan;
    REQUIRE(cufftCreate(&plan));
    int status = cufftXtMakePlanMany(plan, n.size(), n.data(), embedding, in_stride, 4096, in, embedding, out_stride, 4096, out, 2, &size, execution);
    printf("plan %d", status);
    if (status == 0) {
        status = cufftXtExec(plan, a.as() + skew, in_place ? a.as() : b.as(), CUFFT_FORWARD);
        printf(", exec %d, first %g", status, (in_place ? a : b).values()[0]);
    }
    printf("\n");
    REQUIRE(cufftDestroy(plan));
}

#define INPUT(...) printf(#__VA_ARGS__ ": %s\n", input_after(__VA_ARGS__))
#define FORWARD(...) printf(#__VA_ARGS__ ": "), forward(__VA_ARGS__)

int main()
{
    INPUT({64}, 1, C32, F32);
    INPUT({101}, 1, C32, F32);
    INPUT({64}, 1, C64, F64);
    INPUT({2, 2}, 1, C32, F32);
    INPUT({4, 4}, 1, C32, F32);
    INPUT({8, 8}, 1, C32, F32);
    INPUT({16, 16}, 1, C32, F32);
    INPUT({32, 32}, 1, C32, F32);
    INPUT({5, 9}, 3, C32, F32);
    INPUT({1, 64}, 1, C32, F32);
    INPUT({64, 1}, 1, C32, F32);
    INPUT({4, 4, 4}, 1, C32, F32);
    INPUT({16, 16, 16}, 1, C32, F32);
    INPUT({64, 64}, 1, C64, F64);
    INPUT({64, 64}, 1, C32, C32);
    INPUT({64}, 1, C16, F16);
    INPUT({64, 64}, 1, C16, F16);
    FORWARD({1}, C16, C16, C16);
    FORWARD({1}, F16, C16, C16);
    FORWARD({1}, C16, F16, C16);
    FORWARD({12}, C16, C16, C16);
    FORWARD({12}, F16, C16, C16);
    FORWARD({12}, C16, F16, C16);
    FORWARD({64}, C16, C16, C16);
    FORWARD({64}, F16, C16, C16);
    FORWARD({64}, C16, F16, C16);
    FORWARD({12}, CBF16, CBF16, CBF16);
    FORWARD({64}, CBF16, CBF16, CBF16);
    FORWARD({64}, BF16, CBF16, CBF16);
    FORWARD({16, 16}, C16, C16, C16);
    FORWARD({16, 12}, C16, C16, C16);
    FORWARD({8, 8, 8}, F16, C16, C16);
    FORWARD({1, 16}, C16, C16, C16);
    FORWARD({64}, C16, C16, C32);
    FORWARD({64}, C16, C32, C32);
    FORWARD({64}, C32, C32, C16);
    FORWARD({64}, C32, C32, C64);
    FORWARD({64}, C32, C32, F32);
    FORWARD({64}, F32, C32, F32);
    FORWARD({64}, F16, C16, F16);
    FORWARD({64}, C16, F16, F16);
    FORWARD({64}, F16, F16, C16);
    FORWARD({64}, C32, C64, C64);
    FORWARD({64}, I8, C32, C32);
    FORWARD({64}, C16, C16, C16, 2, 3);
    FORWARD({64}, F16, C16, C16, 2, 1);
    FORWARD({64}, F16, C16, C16, 1, 2);
    FORWARD({64}, C16, F16, C16, 1, 2);
    FORWARD({64}, C16, C16, C16, 0, 0, 4);
    FORWARD({64}, F16, C16, C16, 0, 0, 2);
    FORWARD({64}, F16, C16, C16, 0, 0, 0, true);
    FORWARD({4096}, C16, C16, C16, 0, 0, 0, false, 32);
}
