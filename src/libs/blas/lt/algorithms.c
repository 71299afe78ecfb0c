#include "libs/blas/lt/algorithms.h"

#include "libs/blas/lt/attributes.h"
#include "libs/blas/lt/problem.h"

/* A program may set the fields after `id`. They change nothing. */
typedef struct {
    uint32_t mark;
    int32_t id;
    uint32_t tile, splits, reduction, swizzle, option, stages;
    uint16_t inner_shape, cluster_shape;
} Algorithm;
_Static_assert(sizeof(Algorithm) <= sizeof(cublasLtMatmulAlgo_t), "programs give this much room");

static const Algorithm the_algorithm = {.mark = 0x6c446548, .splits = 1};

#define CONFIG(name, field) ATTRIBUTE(CUBLASLT_ALGO_CONFIG_##name, Algorithm, field)
static const Attribute settings[] = {
    CONFIG(ID, id),
    CONFIG(TILE_ID, tile),
    CONFIG(SPLITK_NUM, splits),
    CONFIG(REDUCTION_SCHEME, reduction),
    CONFIG(CTA_SWIZZLING, swizzle),
    CONFIG(CUSTOM_OPTION, option),
    CONFIG(STAGES_ID, stages),
    CONFIG(INNER_SHAPE_ID, inner_shape),
    CONFIG(CLUSTER_SHAPE_ID, cluster_shape),
};

typedef struct {
    uint32_t zero, one, pointer_modes, epilogues;
    uint64_t numerics;
} Answers;

static const Answers answers = {0, 1, 0x1f, 0x3ff, CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA};

#define CAP(name, field) ATTRIBUTE(CUBLASLT_ALGO_CAP_##name, Answers, field)
static const Attribute capabilities[] = {
    CAP(SPLITK_SUPPORT, zero),
    CAP(REDUCTION_SCHEME_MASK, zero),
    CAP(CTA_SWIZZLING_SUPPORT, zero),
    CAP(STRIDED_BATCH_SUPPORT, one),
    CAP(POINTER_ARRAY_BATCH_SUPPORT, one),
    CAP(OUT_OF_PLACE_RESULT_SUPPORT, one),
    CAP(UPLO_SUPPORT, zero),
    CAP(TILE_IDS, zero),
    CAP(STAGES_IDS, zero),
    CAP(CUSTOM_OPTION_MAX, zero),
    CAP(CUSTOM_MEMORY_ORDER, zero),
    CAP(POINTER_MODE_MASK, pointer_modes),
    CAP(EPILOGUE_MASK, epilogues),
    CAP(LD_NEGATIVE, zero),
    CAP(NUMERICAL_IMPL_FLAGS, numerics),
    CAP(MIN_ALIGNMENT_A_BYTES, one),
    CAP(MIN_ALIGNMENT_B_BYTES, one),
    CAP(MIN_ALIGNMENT_C_BYTES, one),
    CAP(MIN_ALIGNMENT_D_BYTES, one),
    CAP(FLOATING_POINT_EMULATION_SUPPORT, zero),
};

bool algorithm_is_known(const cublasLtMatmulAlgo_t *algorithm)
{
    return algorithm && memcmp(algorithm, &the_algorithm.mark, sizeof the_algorithm.mark) == 0;
}

static cublasLtMatmulAlgo_t opaque_algorithm(void)
{
    cublasLtMatmulAlgo_t opaque = {0};
    memcpy(&opaque, &the_algorithm, sizeof the_algorithm);
    return opaque;
}

#define PROBLEM_PARAMETERS                                                           \
    cublasLtHandle_t handle, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a, \
        cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(PROBLEM_PARAMETERS,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t *results, int *found)
{
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoGetHeuristic, handle, product, a, b, c, d, preference,
                        wanted, results, found);
    Call call;
    lt_begin(&call, __func__, handle, NULL);
    const bool has_room = wanted > 0 && results && found;
    arg_require(&call, has_room, "there is no room for a result");
    arg_require(&call, preference, "the preference is null");
    if (!has_room)
        return call.status;
    *found = problem_read(&call, &(Problem){0}, product, a, b, c, d);
    for (int i = 0; i < wanted; i++)
        results[i] = (cublasLtMatmulHeuristicResult_t){.state = CUBLAS_STATUS_NOT_SUPPORTED};
    if (*found)
        results[0] = (cublasLtMatmulHeuristicResult_t){.algo = opaque_algorithm(), .wavesCount = 1};
    return call.status;
}

cublasStatus_t cublasLtMatmulAlgoCheck(PROBLEM_PARAMETERS, const cublasLtMatmulAlgo_t *algorithm,
                                       cublasLtMatmulHeuristicResult_t *result)
{
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoCheck, handle, product, a, b, c, d, algorithm, result);
    Call call;
    lt_begin(&call, __func__, handle, NULL);
    arg_require(&call, algorithm_is_known(algorithm), "the algorithm was never initialised");
    arg_require(&call, result, "the result is null");
    problem_read(&call, &(Problem){0}, product, a, b, c, d);
    if (result)
        *result = (cublasLtMatmulHeuristicResult_t){
            .algo = result->algo, .state = call.status, .wavesCount = 1};
    return call.status;
}

#define TYPE_PARAMETERS                                                                       \
    cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType scale, cudaDataType a, \
        cudaDataType b, cudaDataType c, cudaDataType d

static cublasStatus_t check_types(const char *function, TYPE_PARAMETERS)
{
    Call call;
    lt_begin(&call, function, handle, NULL);
    problem_check_types(&call, &(Problem){.product = {.compute = compute, .scale_type = scale},
                                          .a.type = a,
                                          .b.type = b,
                                          .c.type = c,
                                          .d.type = d});
    return call.status == CUBLAS_STATUS_INVALID_VALUE ? CUBLAS_STATUS_NOT_SUPPORTED : call.status;
}

cublasStatus_t cublasLtMatmulAlgoGetIds(TYPE_PARAMETERS, int wanted, int *ids, int *found)
{
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoGetIds, handle, compute, scale, a, b, c, d, wanted, ids,
                        found);
    if (wanted <= 0 || !ids || !found)
        return lt_invalid(__func__, "there is no room for a result");
    cublasStatus_t status = check_types(__func__, handle, compute, scale, a, b, c, d);
    ids[0] = the_algorithm.id;
    *found = status == CUBLAS_STATUS_SUCCESS;
    return status;
}

/* Programs name a GPU's algorithms by their numbers. Each of those is the CPU's one. */
cublasStatus_t cublasLtMatmulAlgoInit(TYPE_PARAMETERS, int id, cublasLtMatmulAlgo_t *algorithm)
{
    enum { ALGORITHMS_OF_GPUS = 128 };
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoInit, handle, compute, scale, a, b, c, d, id, algorithm);
    if (!algorithm || id < 0 || id >= ALGORITHMS_OF_GPUS)
        return lt_invalid(__func__,
                          algorithm ? "there is no such algorithm" : "the result is null");
    *algorithm = opaque_algorithm();
    memcpy((char *)algorithm + offsetof(Algorithm, id), &id, sizeof id);
    return check_types(__func__, handle, compute, scale, a, b, c, d);
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *algorithm,
                                                 cublasLtMatmulAlgoCapAttributes_t number,
                                                 void *value, size_t size, size_t *written)
{
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoCapGetAttribute, algorithm, number, value, size, written);
    /* A list may be given more room than its one entry needs. */
    if (number == CUBLASLT_ALGO_CAP_TILE_IDS || number == CUBLASLT_ALGO_CAP_STAGES_IDS)
        size = min_u64(size, sizeof answers.zero);
    return attribute_get(__func__, ATTRIBUTES(capabilities), algorithm ? &answers : NULL, number,
                         value, size, written);
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t number,
                                                    const void *value, size_t size)
{
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoConfigSetAttribute, algorithm, number, value, size);
    if (number == CUBLASLT_ALGO_CONFIG_ID)
        return lt_invalid(__func__, "CUBLASLT_ALGO_CONFIG_ID can only be read");
    return attribute_set(__func__, ATTRIBUTES(settings), algorithm, number, value, size);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t number,
                                                    void *value, size_t size, size_t *written)
{
    RETURN_IF_FORWARDED(cublasLtMatmulAlgoConfigGetAttribute, algorithm, number, value, size,
                        written);
    return attribute_get(__func__, ATTRIBUTES(settings), algorithm, number, value, size, written);
}
