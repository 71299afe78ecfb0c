/* What a plan transforms, and where each element lies. */
#pragma once

#include <cufft.h>

#include "base/util.h"

/* The batch is axis 0, and a transform of lower rank has lengths of one before its own. */
enum { MAX_RANK = 3, AXES = MAX_RANK + 1, LAST_AXIS = MAX_RANK };

typedef enum { INPUT, OUTPUT } Side;

/* cuFFT's advanced layout. */
typedef struct {
    long long lengths[MAX_RANK], stride, distance;
} Embedding;

typedef struct {
    cufftType type;
    int rank;
    long long lengths[MAX_RANK], batch;
    bool is_embedded, lacks_one_embedding;
    Embedding embeddings[2]; /* by Side */
    cudaDataType
        narrow_type; /* half or bfloat16 if that takes the place of float; else CUDA_R_32F */
} Shape;

typedef struct {
    size_t element_size;
    size_t counts[AXES];
    size_t steps[AXES]; /* in bytes */
} Layout;

/* Says what is wrong. */
cufftResult shape_check(const Shape *shape);

static inline bool shape_is_double(const Shape *shape)
{
    return shape->type == CUFFT_Z2Z || shape->type == CUFFT_D2Z || shape->type == CUFFT_Z2D;
}

static inline bool shape_is_narrow(const Shape *shape)
{
    return shape->narrow_type != CUDA_R_32F;
}

/* In bytes, of one complex element. */
size_t shape_complex_size(const Shape *shape);
bool shape_is_real(const Shape *shape, Side side);
/* A GPU's transform to real numbers does, if it has two or more dimensions longer than one. */
bool shape_overwrites_input(const Shape *shape);
Layout shape_layout(const Shape *shape, Side side, bool in_place);

size_t layout_count(const Layout *layout);
/* In bytes, of the element with this place in row-major order. */
size_t layout_offset(const Layout *layout, size_t index);
/* The same elements with no gaps. */
Layout layout_packed(Layout layout);
/* From the start of the first element to the end of the last. */
size_t layout_span(const Layout *layout);
bool layout_has_gaps(const Layout *layout);
