#include "libs/fft/shape.h"

#include <limits.h>

#include "libs/common/device.h"

bool shape_is_real(const Shape *shape, Side side)
{
    return side == INPUT ? shape->type == CUFFT_R2C || shape->type == CUFFT_D2Z
                         : shape->type == CUFFT_C2R || shape->type == CUFFT_Z2D;
}

size_t shape_complex_size(const Shape *shape)
{
    return shape_is_double(shape)   ? sizeof(cufftDoubleComplex)
           : shape_is_narrow(shape) ? 2 * sizeof(uint16_t)
                                    : sizeof(cufftComplex);
}

bool shape_overwrites_input(const Shape *shape)
{
    int dimensions = 0;
    for (int i = 0; i < shape->rank; i++)
        dimensions += shape->lengths[i] > 1;
    return shape_is_real(shape, OUTPUT) && dimensions > 1;
}

/* The spectrum of a real signal keeps half of its last dimension. */
static long long count_along(const Shape *shape, Side side, int dimension)
{
    long long length = shape->lengths[dimension];
    bool is_halved = dimension == shape->rank - 1 && shape_is_real(shape, !side);
    return is_halved ? length / 2 + 1 : length;
}

static cufftResult refuse(cufftResult result, const char *rule)
{
    library_say("cuFFT: invalid plan: %s", rule);
    return result;
}

/* No memory is this large, and offsets below it cannot overflow. */
static const double LARGEST_SPAN = 0x1p56;

static cufftResult check_embedding(const Shape *shape, Side side)
{
    const Embedding *embedding = &shape->embeddings[side];
    if (embedding->stride <= 0 || embedding->distance <= 0)
        return refuse(CUFFT_INVALID_VALUE, "strides and distances must be positive");
    double span = (double)embedding->stride * (double)shape->lengths[0];
    for (int i = 1; i < shape->rank; i++) {
        if (embedding->lengths[i] < 1)
            return refuse(CUFFT_INVALID_VALUE, "an embedding's lengths must be positive");
        span *= (double)max_u64(embedding->lengths[i], shape->lengths[i]);
    }
    span += (double)embedding->distance * (double)shape->batch;
    return span < LARGEST_SPAN ? CUFFT_SUCCESS
                               : refuse(CUFFT_INVALID_SIZE, "the layout is too large");
}

cufftResult shape_check(const Shape *shape)
{
    if (shape->type != CUFFT_C2C && shape->type != CUFFT_Z2Z && !shape_is_real(shape, INPUT) &&
        !shape_is_real(shape, OUTPUT))
        return refuse(CUFFT_INVALID_TYPE, "the type is no cufftType");
    if (shape->rank < 1 || shape->rank > MAX_RANK)
        return refuse(CUFFT_INVALID_VALUE, "the rank must be 1, 2 or 3");
    if (shape->batch < 1)
        return refuse(CUFFT_INVALID_SIZE, "the batch must be at least one");
    if (shape->lacks_one_embedding)
        return refuse(CUFFT_INVALID_VALUE, "inembed and onembed must both be given, or neither");
    double count = (double)shape->batch;
    for (int i = 0; i < shape->rank; i++) {
        if (shape->lengths[i] < 1 || shape->lengths[i] > INT_MAX)
            return refuse(CUFFT_INVALID_SIZE, "each length must be from 1 to 2^31 - 1");
        if (shape_is_narrow(shape) && !is_power_of_two(shape->lengths[i]))
            return refuse(CUFFT_NOT_SUPPORTED,
                          "in half or bfloat16, each length must be a power of two");
        count *= (double)shape->lengths[i];
    }
    if (count >= LARGEST_SPAN)
        return refuse(CUFFT_INVALID_SIZE, "the transform is too large");
    cufftResult result = CUFFT_SUCCESS;
    for (Side side = INPUT; side <= OUTPUT && shape->is_embedded && !result; side++)
        result = check_embedding(shape, side);
    return result;
}

/* In place, a row of reals is padded to the size of its bins. */
static Embedding basic_embedding(const Shape *shape, Side side, bool in_place)
{
    Embedding embedding = {.stride = 1, .distance = 1};
    for (int i = 0; i < shape->rank; i++) {
        bool is_padded = in_place && i == shape->rank - 1 && shape_is_real(shape, side);
        embedding.lengths[i] =
            is_padded ? 2 * count_along(shape, !side, i) : count_along(shape, side, i);
        embedding.distance *= embedding.lengths[i];
    }
    return embedding;
}

Layout shape_layout(const Shape *shape, Side side, bool in_place)
{
    Embedding embedding =
        shape->is_embedded ? shape->embeddings[side] : basic_embedding(shape, side, in_place);
    size_t size = shape_complex_size(shape) / (shape_is_real(shape, side) ? 2 : 1);
    Layout layout = {size, {shape->batch, 1, 1, 1}, {embedding.distance * size}};
    size_t step = embedding.stride * size;
    for (int i = shape->rank - 1, axis = LAST_AXIS; i >= 0; i--, axis--) {
        layout.counts[axis] = count_along(shape, side, i);
        layout.steps[axis] = step;
        step *= embedding.lengths[i];
    }
    return layout;
}

size_t layout_count(const Layout *layout)
{
    size_t count = 1;
    for (int axis = 0; axis < AXES; axis++)
        count *= layout->counts[axis];
    return count;
}

size_t layout_offset(const Layout *layout, size_t index)
{
    size_t offset = 0;
    for (int axis = LAST_AXIS; axis >= 0; axis--) {
        offset += index % layout->counts[axis] * layout->steps[axis];
        index /= layout->counts[axis];
    }
    return offset;
}

Layout layout_packed(Layout layout)
{
    size_t step = layout.element_size;
    for (int axis = LAST_AXIS; axis >= 0; axis--) {
        layout.steps[axis] = step;
        step *= layout.counts[axis];
    }
    return layout;
}

size_t layout_span(const Layout *layout)
{
    size_t span = layout->element_size;
    for (int axis = 0; axis < AXES; axis++)
        span += (layout->counts[axis] - 1) * layout->steps[axis];
    return span;
}

bool layout_has_gaps(const Layout *layout)
{
    Layout packed = layout_packed(*layout);
    return layout_span(&packed) != layout_span(layout);
}
