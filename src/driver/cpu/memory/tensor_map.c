/* Tensor maps, with the checks that the driver API's manual lists. */
#include "format/cubin/tensor_map.h"

#include <string.h>

#include "driver/cpu/core/context.h"
#include "driver/cpu/core/entries.h"
#include "driver/report.h"

enum { MAP_ALIGNMENT = 64, UNIT_BYTES = 16, LONGEST_BOX = 256, LONGEST_STEP = 8 };
#define LONGEST_AXIS ((uint64_t)1 << 32)
#define STRIDE_LIMIT ((uint64_t)1 << 40)
#define NANS 0x7ff77ff77ff77ff7 /* in every float format */

static_assert(sizeof(TensorMap) <= sizeof(CUtensorMap), "a tensor map is too large");
static_assert((int)TENSOR_F32_FTZ == (int)CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, "the types differ");

static const uint8_t element_bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

typedef struct Request {
    CUtensorMapDataType type;
    uint32_t rank;
    const cuuint64_t *sizes, *strides;
    const cuuint32_t *box, *steps;
    CUtensorMapInterleave interleave;
    CUtensorMapSwizzle swizzle;
    CUtensorMapL2promotion promotion;
    CUtensorMapFloatOOBfill fill;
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
    if ((uintptr_t)map % MAP_ALIGNMENT)
        return refuse("the map itself must be aligned to 64 bytes");
    return (uintptr_t)tensor % UNIT_BYTES ? refuse("the tensor must be aligned to 16 bytes")
                                          : CUDA_SUCCESS;
}

/* Those of compute capability 9.0. */
static bool has_known_choices(const Request *request)
{
    return (unsigned)request->type < ARRAY_LEN(element_bytes) &&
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

static uint32_t row_bytes(const Request *request)
{
    return request->box[0] * element_bytes[request->type];
}

static uint32_t swizzle_span(const Request *request)
{
    return (uint32_t)UNIT_BYTES << request->swizzle;
}

static const char *broken_rule(const Request *request)
{
    if (!has_known_choices(request))
        return "one of its enumerations has no such value";
    if (!request->rank || request->rank > TENSOR_MOST_RANK)
        return "its rank must be from 1 to 5";
    if (!request->sizes || !request->box || !request->steps ||
        (request->rank > 1 && !request->strides))
        return "one of its arrays is null";
    for (uint32_t axis = 0; axis < request->rank; axis++)
        if (broken_axis_rule(request, axis))
            return broken_axis_rule(request, axis);
    if (request->fill && request->type < CU_TENSOR_MAP_DATA_TYPE_FLOAT16)
        return "only floats can be filled with NaNs";
    if (request->interleave)
        return request->rank < 3 ? "an interleaved tensor needs a rank of at least 3" : NULL;
    if (row_bytes(request) % UNIT_BYTES)
        return "a row of the box must be a multiple of 16 bytes";
    bool exceeds_swizzle = request->swizzle && row_bytes(request) > swizzle_span(request);
    return exceeds_swizzle ? "a row of the box must be no longer than the swizzle's span" : NULL;
}

static CUresult check_request(const Request *request)
{
    const char *rule = broken_rule(request);
    if (rule)
        return refuse(rule);
    if (request->interleave)
        return driver_unsupported("an interleaved tensor map");
    if (request->type > CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ)
        return driver_unsupported("a tensor map that rounds to tf32");
    if (request->swizzle && row_bytes(request) < swizzle_span(request))
        return driver_unsupported("a tensor map whose box is narrower than its swizzle");
    return CUDA_SUCCESS;
}

static void encode(const Request *request, TensorMap *map)
{
    map->mark = TENSOR_MAP_MARK;
    map->rank = (uint8_t)request->rank;
    map->type = (uint8_t)request->type;
    map->element_bytes = element_bytes[request->type];
    map->swizzle_mask = (uint8_t)(swizzle_span(request) - UNIT_BYTES);
    map->fill = request->fill ? NANS : 0;
    map->sizes[0] = request->sizes[0] * map->element_bytes;
    map->counts[0] = (uint16_t)row_bytes(request);
    for (uint32_t axis = 1; axis < request->rank; axis++) {
        map->strides[axis - 1] = request->strides[axis - 1];
        map->sizes[axis] = request->sizes[axis];
        map->counts[axis] = (uint16_t)div_round_up(request->box[axis], request->steps[axis]);
        map->steps[axis] = (uint8_t)request->steps[axis];
    }
}

CUresult cpu_cuTensorMapEncodeTiled(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank,
                                    void *tensor, const cuuint64_t *sizes,
                                    const cuuint64_t *strides, const cuuint32_t *box,
                                    const cuuint32_t *steps, CUtensorMapInterleave interleave,
                                    CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                    CUtensorMapFloatOOBfill fill)
{
    Request request = {type,  rank,       sizes,   strides,   box,
                       steps, interleave, swizzle, promotion, fill};
    CUresult status = check_addresses(result, tensor);
    if (status || (status = check_request(&request)))
        return status;
    union {
        char bytes[sizeof *result];
        TensorMap map;
    } whole = {{0}};
    whole.map.address = (uintptr_t)tensor;
    encode(&request, &whole.map);
    memcpy(result, whole.bytes, sizeof *result);
    return CUDA_SUCCESS;
}

CUresult cpu_cuTensorMapReplaceAddress(CUtensorMap *map, void *tensor)
{
    CUresult status = check_addresses(map, tensor);
    uint64_t address = (uintptr_t)tensor;
    if (status == CUDA_SUCCESS)
        memcpy((char *)map + offsetof(TensorMap, address), &address, sizeof address);
    return status;
}
