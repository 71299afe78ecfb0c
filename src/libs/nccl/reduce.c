#include "libs/nccl/reduce.h"

#include <stdint.h>

#include "libs/common/fp8.h"

/* The id, its C type, the type that holds its values, and the type that adds and multiplies them,
 * in which integers wrap; then the conversions to and from the type of values. */
#define DATA_TYPES(X)                                                         \
    X(ncclInt8, int8_t, int8_t, uint32_t, , )                                 \
    X(ncclUint8, uint8_t, uint8_t, uint32_t, , )                              \
    X(ncclInt32, int32_t, int32_t, uint32_t, , )                              \
    X(ncclUint32, uint32_t, uint32_t, uint32_t, , )                           \
    X(ncclInt64, int64_t, int64_t, uint64_t, , )                              \
    X(ncclUint64, uint64_t, uint64_t, uint64_t, , )                           \
    X(ncclFloat16, uint16_t, float, float, half_to_float, float_to_half)      \
    X(ncclFloat32, float, float, float, , )                                   \
    X(ncclFloat64, double, double, double, , )                                \
    X(ncclBfloat16, uint16_t, float, float, bfloat_to_float, float_to_bfloat) \
    X(ncclFloat8e4m3, uint8_t, float, float, e4m3_to_float, float_to_e4m3)    \
    X(ncclFloat8e5m2, uint8_t, float, float, e5m2_to_float, float_to_e5m2)

enum { TILE = 512 };

#define FOLD(Value, load, combined)         \
    for (size_t i = 0; i < count; i++) {    \
        Value a = tile[i], b = load(in[i]); \
        tile[i] = (Value)(combined);        \
    }                                       \
    break

#define DEFINE_LOOPS(id, T, Value, Ring, load, store)                                           \
    static void fold_##id(ncclRedOp_t op, Value *tile, const T *in, size_t count)               \
    {                                                                                           \
        switch (op) {                                                                           \
        case ncclProd: FOLD(Value, load, (Ring)a * (Ring)b);                                    \
        case ncclMax: FOLD(Value, load, a < b ? b : a);                                         \
        case ncclMin: FOLD(Value, load, b < a ? b : a);                                         \
        default: FOLD(Value, load, (Ring)a + (Ring)b);                                          \
        }                                                                                       \
    }                                                                                           \
    static void reduce_##id(ncclRedOp_t op, void *result, const void *const *arrays, int ranks, \
                            size_t first, size_t count)                                         \
    {                                                                                           \
        Value tile[TILE];                                                                       \
        for (size_t i = 0; i < count; i++)                                                      \
            tile[i] = load(((const T *)arrays[0])[first + i]);                                  \
        for (int rank = 1; rank < ranks; rank++)                                                \
            fold_##id(op, tile, (const T *)arrays[rank] + first, count);                        \
        for (size_t i = 0; op == ncclAvg && i < count; i++)                                     \
            tile[i] /= ranks;                                                                   \
        for (size_t i = 0; i < count; i++)                                                      \
            ((T *)result)[first + i] = store(tile[i]);                                          \
    }                                                                                           \
    static void scale_##id(void *array, const void *scalar, size_t count)                       \
    {                                                                                           \
        Ring factor = (Ring)load(*(const T *)scalar);                                           \
        for (T *each = array; each < (T *)array + count; each++)                                \
            *each = store((Value)(factor * (Ring)load(*each)));                                 \
    }
DATA_TYPES(DEFINE_LOOPS)

#define AS_ROW(id, T, ...) [id] = {#id, sizeof(T), reduce_##id, scale_##id},
static const struct {
    const char *name;
    size_t size;
    void (*reduce)(ncclRedOp_t op, void *result, const void *const *arrays, int ranks, size_t first,
                   size_t count);
    void (*scale)(void *array, const void *scalar, size_t count);
} types[ncclNumTypes] = {DATA_TYPES(AS_ROW)};

size_t type_size(ncclDataType_t type)
{
    return types[type].size;
}

const char *type_name(ncclDataType_t type)
{
    return types[type].name;
}

void reduce_arrays(ncclDataType_t type, ncclRedOp_t op, void *result, const void *const *arrays,
                   int ranks, size_t count)
{
    for (size_t first = 0; first < count; first += TILE)
        types[type].reduce(op, result, arrays, ranks, first, min_u64(TILE, count - first));
}

void scale_array(ncclDataType_t type, void *array, const void *scalar, size_t count)
{
    types[type].scale(array, scalar, count);
}
