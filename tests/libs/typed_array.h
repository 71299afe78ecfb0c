// A device array whose element type is chosen at run time, for tests that sweep over types.
#pragma once
#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <library_types.h>

#include "buffer.h"

constexpr cudaDataType F32 = CUDA_R_32F, F64 = CUDA_R_64F, F16 = CUDA_R_16F, BF16 = CUDA_R_16BF,
                       I8 = CUDA_R_8I, I32 = CUDA_R_32I, C32 = CUDA_C_32F, C64 = CUDA_C_64F,
                       C8 = CUDA_C_8I, C16 = CUDA_C_16F, CBF16 = CUDA_C_16BF, E4M3 = CUDA_R_8F_E4M3,
                       E5M2 = CUDA_R_8F_E5M2, U8 = CUDA_R_8U;

// Calls `use` with a value of the type, or of its real part.
template <class Use> void with_type(cudaDataType type, Use use)
{
    switch (type) {
    case F64:
    case C64: return use(double());
    case F16:
    case C16: return use(__half());
    case BF16:
    case CBF16: return use(__nv_bfloat16());
    case I8:
    case C8: return use((signed char)0);
    case U8: return use((unsigned char)0);
    case I32: return use(int());
    case E4M3: return use(__nv_fp8_e4m3());
    case E5M2: return use(__nv_fp8_e5m2());
    default: return use(float());
    }
}

inline std::vector<char> encode(cudaDataType type, const std::vector<double> &values)
{
    std::vector<char> bytes;
    with_type(type, [&](auto sample) {
        using T = decltype(sample);
        bytes.resize(values.size() * sizeof(T) + 16);
        for (size_t i = 0; i < values.size(); i++)
            ((T *)bytes.data())[i] = T(values[i]);
    });
    return bytes;
}

// Multiples of `step` from -limit to limit steps.
inline std::vector<double> whole_numbers(size_t count, unsigned seed, int limit, double step = 1)
{
    std::vector<double> values(count);
    for (double &value : values)
        value =
            step * (int(((seed = seed * 1664525u + 1013904223u) >> 16) % (2 * limit + 1)) - limit);
    return values;
}

struct TypedArray : Buffer<char> {
    cudaDataType type;
    size_t count;

    TypedArray(cudaDataType type, const std::vector<double> &values)
        : Buffer(encode(type, values)), type(type), count(values.size())
    {
    }

    template <class T = char> T *as() const
    {
        return (T *)(char *)*this;
    }

    std::vector<double> values() const
    {
        std::vector<char> bytes = read();
        std::vector<double> values(count);
        with_type(type, [&](auto sample) {
            for (size_t i = 0; i < count; i++)
                values[i] = double(((decltype(sample) *)bytes.data())[i]);
        });
        return values;
    }

    // Of the values in 64ths, so neither the sign of a zero nor a far smaller error matters.
    unsigned digest() const
    {
        std::vector<long> whole;
        for (double value : values())
            whole.push_back(std::isfinite(value) ? std::lround(value * 64) : 1);
        return checksum(whole);
    }
};
