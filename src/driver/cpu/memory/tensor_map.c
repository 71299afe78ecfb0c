/* Tensor maps, with the checks that NVIDIA's driver makes. */
#include "format/cubin/tensor_map.h"

#include <string.h>

#include "driver/cpu/core/context.h"
#include "driver/cpu/core/entries.h"
#include "driver/report.h"

enum {
    MOST_BOX_BYTES = 228 << 10,
    UNIT_BYTES = 16,
    LONGEST_BOX = 256,
    LONGEST_STEP = 8,
    MOST_PIXELS = 1024
};
#define LONGEST_AXIS ((uint64_t)1 << 32)
#define STRIDE_LIMIT ((uint64_t)1 << 40)

static_assert(sizeof(TensorMap) <= sizeof(CUtensorMap), "a tensor map is too large");
static_assert((int)TENSOR_TF32_FTZ == (int)CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
              "the types differ");

typedef struct Request {
    CUtensorMapDataType type;
    uint32_t rank;
    const cuuint64_t *sizes, *strides;
    const cuuint32_t *box, *steps;
    CUtensorMapInterleave interleave;
    CUtensorMapSwizzle swizzle;
    CUtensorMapL2promotion promotion;
    CUtensorMapFloatOOBfill fill;
    bool is_im2col;
    const int *lower, *upper;
    uint32_t pixels;
} Request;

static CUresult refuse(const char *rule)
{
    driver_advise("a tensor map is refused, since %s", rule);
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult check_addresses(const CUtensorMap *map, const void *tensor)
{
    CUresult status = context_query(map, &(Context *){NULL});
    if (status)
        return status;
    return (uintptr_t)tensor % UNIT_BYTES ? refuse("the tensor must be aligned to 16 bytes")
                                          : CUDA_SUCCESS;
}

/* Those of compute capability 9.0. */
static bool has_known_choices(const Request *request)
{
    return (unsigned)request->type <= TENSOR_TF32_FTZ &&
           (unsigned)request->interleave <= CU_TENSOR_MAP_INTERLEAVE_32B &&
           (unsigned)request->swizzle <= CU_TENSOR_MAP_SWIZZLE_128B &&
           (unsigned)request->promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B &&
           (unsigned)request->fill <= CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;
}

static const char *broken_axis_rule(const Request *request, uint32_t axis)
{
    uint64_t stride = axis ? request->strides[axis - 1] : 0;
    if (!request->sizes[axis] || request->sizes[axis] > LONGEST_AXIS)
        return "each size must be from 1 to 2^32";
    if (stride % UNIT_BYTES || stride >= STRIDE_LIMIT)
        return "each stride must be a multiple of 16 bytes, below 2^40";
    if (!request->box[axis] || request->box[axis] > LONGEST_BOX)
        return "each extent of the box must be from 1 to 256";
    if (!request->steps[axis] || request->steps[axis] > LONGEST_STEP)
        return "each element stride must be from 1 to 8";
    return NULL;
}

static uint32_t slice_bytes(const Request *request)
{
    return (uint32_t)request->interleave * UNIT_BYTES;
}

static uint32_t row_bytes(const Request *request)
{
    return request->box[0] * tensor_element_bytes((TensorType)request->type);
}

static uint64_t box_bytes(const Request *request)
{
    uint64_t bytes = (uint64_t)row_bytes(request) * (request->is_im2col ? request->pixels : 1);
    for (uint32_t axis = 1; axis < request->rank; axis++)
        bytes *= div_round_up(request->box[axis], request->steps[axis]);
    return bytes;
}

static uint32_t swizzle_span(const Request *request)
{
    return (uint32_t)UNIT_BYTES << request->swizzle;
}

static const char *broken_im2col_rule(const Request *request)
{
    static const int corner_limits[TENSOR_MOST_RANK + 1] = {
        [3] = 1 << 15, [4] = 1 << 7, [5] = 1 << 4};
    int limit = corner_limits[request->rank];
    if (!limit || !request->lower || !request->upper)
        return "an im2col map needs a rank of at least 3, and both corners";
    if (!request->pixels || request->pixels > MOST_PIXELS)
        return "a column must have from 1 to 1024 pixels";
    for (uint32_t i = 0; i < request->rank - 2; i++) {
        int lower = request->lower[i], upper = request->upper[i];
        if (lower < -limit || lower >= limit || upper < -limit || upper >= limit)
            return "a corner must fit in 16, 8 or 5 bits, for a rank of 3, 4 or 5";
        if ((int64_t)request->sizes[i + !request->interleave] + upper <= lower)
            return "there must be pixels between the corners";
    }
    return NULL;
}

static const char *broken_interleave_rule(const Request *request, const void *tensor)
{
    uint64_t bits = (uintptr_t)tensor;
    for (uint32_t axis = 1; axis < request->rank; axis++)
        bits |= request->strides[axis - 1];
    if (bits % slice_bytes(request))
        return "a tensor that is interleaved by 32 bytes needs an address and strides of such "
               "units";
    return request->rank < 3 ? "an interleaved tensor needs a rank of at least 3" : NULL;
}

static const char *broken_rule(const Request *request, const void *tensor)
{
    if (!has_known_choices(request))
        return "one of its enumerations has no such value";
    if (!request->rank || request->rank > TENSOR_MOST_RANK)
        return "its rank must be from 1 to 5";
    if (!request->sizes || !request->box || !request->steps || !request->strides)
        return "one of its arrays is null";
    for (uint32_t axis = 0; axis < request->rank; axis++)
        if (broken_axis_rule(request, axis))
            return broken_axis_rule(request, axis);
    if (request->is_im2col && broken_im2col_rule(request))
        return broken_im2col_rule(request);
    if (request->fill && request->type < CU_TENSOR_MAP_DATA_TYPE_FLOAT16)
        return "only floats can be filled with NaNs";
    if (row_bytes(request) % UNIT_BYTES)
        return "a row of the box must be a multiple of 16 bytes";
    if (box_bytes(request) > MOST_BOX_BYTES)
        return "the box must have no more than 228 KiB";
    if (request->interleave)
        return broken_interleave_rule(request, tensor);
    bool exceeds_swizzle = request->swizzle && row_bytes(request) > swizzle_span(request);
    return exceeds_swizzle ? "a row of the box must be no longer than the swizzle's span" : NULL;
}

static void encode(const Request *request, TensorMap *map)
{
    map->mark = TENSOR_MAP_MARK;
    map->rank = (uint8_t)request->rank;
    map->type = (uint8_t)request->type;
    map->element_bytes = tensor_element_bytes(map->type);
    map->swizzle_mask = (uint8_t)(swizzle_span(request) - UNIT_BYTES);
    map->slice_bytes = (uint8_t)slice_bytes(request);
    map->fill = request->fill ? TENSOR_NANS : 0;
    for (uint32_t axis = 0; axis < request->rank; axis++) {
        if (axis)
            map->strides[axis - 1] = request->strides[axis - 1];
        map->sizes[axis] = request->sizes[axis];
        map->box[axis] = (uint16_t)request->box[axis];
        map->steps[axis] = (uint8_t)request->steps[axis];
    }
}

static void encode_pixels(const Request *request, TensorMap *map)
{
    map->is_im2col = true;
    map->box[1] = (uint16_t)request->pixels;
    for (uint32_t i = 0; i < request->rank - 2; i++) {
        map->lower[i] = (int16_t)request->lower[i];
        map->upper[i] = (int16_t)request->upper[i];
    }
}

static CUresult make_map(CUtensorMap *result, const void *tensor, const Request *request)
{
    CUresult status = check_addresses(result, tensor);
    if (status)
        return status;
    const char *rule = broken_rule(request, tensor);
    if (rule)
        return refuse(rule);
    union {
        char bytes[sizeof *result];
        TensorMap map;
    } whole = {{0}};
    whole.map.address = (uintptr_t)tensor;
    encode(request, &whole.map);
    if (request->is_im2col)
        encode_pixels(request, &whole.map);
    memcpy(result, whole.bytes, sizeof *result);
    return CUDA_SUCCESS;
}

CUresult cpu_cuTensorMapEncodeTiled(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank,
                                    void *tensor, const cuuint64_t *sizes,
                                    const cuuint64_t *strides, const cuuint32_t *box,
                                    const cuuint32_t *steps, CUtensorMapInterleave interleave,
                                    CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                    CUtensorMapFloatOOBfill fill)
{
    Request request = {type,    rank,      sizes, strides,           box, steps, interleave,
                       swizzle, promotion, fill,  .is_im2col = false};
    return make_map(result, tensor, &request);
}

CUresult cpu_cuTensorMapEncodeIm2col(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank,
                                     void *tensor, const cuuint64_t *sizes,
                                     const cuuint64_t *strides, const int *lower, const int *upper,
                                     cuuint32_t channels, cuuint32_t pixels,
                                     const cuuint32_t *steps, CUtensorMapInterleave interleave,
                                     CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                     CUtensorMapFloatOOBfill fill)
{
    const cuuint32_t box[TENSOR_MOST_RANK] = {channels, 1, 1, 1, 1};
    Request request = {type,    rank,      sizes, strides, box,   steps, interleave,
                       swizzle, promotion, fill,  true,    lower, upper, pixels};
    return make_map(result, tensor, &request);
}

CUresult cpu_cuTensorMapReplaceAddress(CUtensorMap *map, void *tensor)
{
    CUresult status = check_addresses(map, tensor);
    uint64_t address = (uintptr_t)tensor;
    if (status == CUDA_SUCCESS)
        memcpy((char *)map + offsetof(TensorMap, address), &address, sizeof address);
    return status;
}
