/* Reading and writing one element of any type that the libraries take, through the widest of them.
 */
#pragma once

#include <library_types.h>
#include <math.h>

#include "base/half.h"
#include "base/util.h"
#include "libs/common/fp8.h"

typedef double _Complex Wide;

#define ELEMENT_INLINE static inline __attribute__((always_inline))

static inline cudaDataType real_part_type(cudaDataType type)
{
    switch (type) {
    case CUDA_C_8I: return CUDA_R_8I;
    case CUDA_C_16F: return CUDA_R_16F;
    case CUDA_C_16BF: return CUDA_R_16BF;
    case CUDA_C_32F: return CUDA_R_32F;
    case CUDA_C_64F: return CUDA_R_64F;
    default: return type;
    }
}

static inline bool is_complex(cudaDataType type)
{
    return real_part_type(type) != type;
}

static inline bool is_fp8(cudaDataType type)
{
    return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

/* Whether the BLAS itself has routines for the type. */
static inline bool is_blas_type(cudaDataType type)
{
    return real_part_type(type) == CUDA_R_32F || real_part_type(type) == CUDA_R_64F;
}

static inline size_t element_size(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2: return 1;
    case CUDA_C_8I:
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_64I:
    case CUDA_R_64F:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 4;
    }
}

/* Complex types that are narrower than float are read and written by their real parts. */
ELEMENT_INLINE Wide element_load(cudaDataType type, const void *array, ptrdiff_t i)
{
    switch (type) {
    case CUDA_R_8I: return ((const int8_t *)array)[i];
    case CUDA_R_8F_E4M3: return e4m3_to_float(((const uint8_t *)array)[i]);
    case CUDA_R_8F_E5M2: return e5m2_to_float(((const uint8_t *)array)[i]);
    case CUDA_R_32I: return ((const int32_t *)array)[i];
    case CUDA_R_16F: return half_to_float(((const uint16_t *)array)[i]);
    case CUDA_R_16BF: return bfloat_to_float(((const uint16_t *)array)[i]);
    case CUDA_R_32F: return ((const float *)array)[i];
    case CUDA_R_64F: return ((const double *)array)[i];
    case CUDA_C_32F: return ((const float _Complex *)array)[i];
    default: return ((const Wide *)array)[i];
    }
}

/* Rounds to nearest even. Bytes saturate, and 32-bit integers wrap. */
ELEMENT_INLINE void element_store(cudaDataType type, void *array, ptrdiff_t i, Wide value)
{
    double real = (double)value;
    switch (type) {
    case CUDA_R_8I: ((int8_t *)array)[i] = (int8_t)rint(fmax(fmin(real, 127), -128)); break;
    case CUDA_R_32I:
        ((int32_t *)array)[i] = (int32_t)(int64_t)rint(fmax(fmin(real, 0x1p62), -0x1p62));
        break;
    case CUDA_R_64I: ((int64_t *)array)[i] = (int64_t)real; break;
    case CUDA_R_8F_E4M3: ((uint8_t *)array)[i] = float_to_e4m3((float)real); break;
    case CUDA_R_8F_E5M2: ((uint8_t *)array)[i] = float_to_e5m2((float)real); break;
    case CUDA_R_16F: ((uint16_t *)array)[i] = double_to_half(real); break;
    case CUDA_R_16BF: ((uint16_t *)array)[i] = float_to_bfloat((float)real); break;
    case CUDA_R_32F: ((float *)array)[i] = (float)real; break;
    case CUDA_R_64F: ((double *)array)[i] = real; break;
    case CUDA_C_32F: ((float _Complex *)array)[i] = (float _Complex)value; break;
    default: ((Wide *)array)[i] = value; break;
    }
}

/* A real infinity must not meet the zero imaginary part of the other factor. */
ELEMENT_INLINE Wide element_multiply(cudaDataType type, Wide a, Wide b)
{
    return is_complex(type) ? a * b : (double)a * (double)b;
}

/* Where element i of a strided vector is. A negative increment starts from the far end. */
static inline ptrdiff_t vector_position(int i, int count, int increment)
{
    return (ptrdiff_t)(increment < 0 ? i - (count - 1) : i) * increment;
}
