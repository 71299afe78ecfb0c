#include "libs/sparse/loops.h"

/* How far ahead SpMV fetches a matrix. With short rows the processor does not look that far. */
enum { PREFETCH_ENTRIES = 256 };

#define T float
#define TYPED(name) name##_s
#include "libs/sparse/loops.inc"

#define T double
#define TYPED(name) name##_d
#include "libs/sparse/loops.inc" // NOLINT(readability-duplicate-include)

#define T float _Complex
#define TYPED(name) name##_c
#include "libs/sparse/loops.inc" // NOLINT(readability-duplicate-include)

#define T double _Complex
#define TYPED(name) name##_z
#include "libs/sparse/loops.inc" // NOLINT(readability-duplicate-include)

const Loops *loops_for(cudaDataType type)
{
    switch (type) {
    case CUDA_R_32F: return &loops_s;
    case CUDA_R_64F: return &loops_d;
    case CUDA_C_32F: return &loops_c;
    default: return &loops_z;
    }
}
