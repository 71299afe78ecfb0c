/* Generators: their settings, and putting a draw in their stream. */
#include <stdlib.h>

#include "libs/common/device.h"
#include "libs/rand/library.h"
#include "libs/rand/philox.h"
#include "libs/rand/sobol.h"

NvidiaLibrary nvidia_curand = {.name = "cuRAND", .sonames = {"libcurand.so.10"}};

/* Where the sequence stands. It changes in stream order, and outlives its generator. */
typedef struct Progress {
    _Atomic unsigned references;
    Lock lock;
    uint64_t epoch; /* of the settings from which it started */
    Pseudo pseudo;
    unsigned long long point;
} Progress;

struct curandGenerator_st {
    curandGenerator_t nvidia; /* on a GPU; then only the stream matters here */
    cudaStream_t stream;
    bool on_host;
    Settings settings;
    uint64_t epoch; /* counts changes to the settings */
    unsigned used_of_group;
    Progress *progress;
};

typedef struct Job {
    Progress *progress;
    Settings settings;
    uint64_t epoch;
    Draw draw;
} Job;

static bool is_quasi(const Settings *settings)
{
    return settings->type >= CURAND_RNG_QUASI_DEFAULT;
}

static void progress_release(Progress *progress)
{
    if (--progress->references > 0)
        return;
    free(progress->pseudo.lanes);
    free(progress);
}

static bool advance(Progress *progress, const Job *job, const Draw *draw)
{
    const Settings *settings = &job->settings;
    if (progress->epoch != job->epoch) {
        if (!is_quasi(settings) && !pseudo_start(&progress->pseudo, settings))
            return false;
        progress->point = settings->offset;
        progress->epoch = job->epoch;
    }
    if (!is_quasi(settings)) {
        pseudo_draw(&progress->pseudo, settings, draw);
        return true;
    }
    unsigned long long first = progress->point;
    progress->point += draw->count / settings->dimensions;
    return sobol_draw(settings, first, draw);
}

static CUresult run(void *argument, ptrdiff_t to_host)
{
    const Job *job = argument;
    Draw draw = job->draw;
    draw.out = host_address(draw.out, to_host);
    lock_acquire(&job->progress->lock);
    bool succeeded = advance(job->progress, job, &draw);
    lock_release(&job->progress->lock);
    return succeeded ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static void release(void *argument)
{
    progress_release(((Job *)argument)->progress);
}

static curandStatus_t check_draw(const Settings *settings, const Draw *draw)
{
    bool is_64 = settings->type >= CURAND_RNG_QUASI_SOBOL64;
    if (draw->count && draw->distribution == (is_64 ? BITS_32 : BITS_64))
        return CURAND_STATUS_TYPE_ERROR;
    if (draw->distribution == POISSON && !is_poisson_mean(draw->mean))
        return CURAND_STATUS_OUT_OF_RANGE;
    return draw->count % numbers_per_step(settings, draw) ? CURAND_STATUS_LENGTH_NOT_MULTIPLE
                                                          : CURAND_STATUS_SUCCESS;
}

/* The next draw makes the states afresh, at the offset that has been reached. */
static curandStatus_t restart(curandGenerator_t generator)
{
    generator->epoch++;
    generator->used_of_group = generator->settings.offset % PHILOX_GROUP;
    return CURAND_STATUS_SUCCESS;
}

/* Moves the offset at which a new seed would start. cuRAND counts Philox's whole groups here. */
static void count_steps(curandGenerator_t generator, size_t steps)
{
    if (generator->settings.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
        steps += generator->used_of_group;
        generator->used_of_group = steps % PHILOX_GROUP;
        steps /= PHILOX_GROUP;
    }
    generator->settings.offset += steps;
}

static curandStatus_t generate(const char *name, curandGenerator_t generator, Draw draw)
{
    curandStatus_t status = check_draw(&generator->settings, &draw);
    if (status)
        return status;
    Job job = {generator->progress, generator->settings, generator->epoch, draw};
    count_steps(generator, draw.count / numbers_per_step(&job.settings, &draw));
    if (generator->on_host)
        return run(&job, 0) ? CURAND_STATUS_ALLOCATION_FAILED : CURAND_STATUS_SUCCESS;
    HeddleAccess access = {(CUdeviceptr)draw.out, draw.count * (is_wide(draw.distribution) ? 8 : 4),
                           .writes = true};
    HeddleLibraryCall call = {
        name, run, &job, sizeof job, release, &access, .access_count = draw.count > 0};
    job.progress->references++;
    return device_enqueue(&call, generator->stream) ? CURAND_STATUS_LAUNCH_FAILURE
                                                    : CURAND_STATUS_SUCCESS;
}

#define LIST(...) __VA_ARGS__

/* `arguments` follow the generator; the rest initialises a Draw. */
#define GENERATE(function, arguments, ...)                                 \
    if (!generator)                                                        \
        return CURAND_STATUS_NOT_INITIALIZED;                              \
    if (generator->nvidia)                                                 \
        return FORWARD_WORK(#function, generator->stream, nvidia_curand,   \
                            CURAND_STATUS_INITIALIZATION_FAILED, function, \
                            generator->nvidia LIST arguments);             \
    return generate(#function, generator, (Draw){__VA_ARGS__})

#define EVEN(function, Element, kind)                                                            \
    curandStatus_t function(curandGenerator_t generator, __typeof__(Element) *out, size_t count) \
    {                                                                                            \
        GENERATE(function, (, out, count), .distribution = (kind), .out = out, .count = count);  \
    }

#define NORMAL(function, Real, kind, logarithm)                                                \
    curandStatus_t function(curandGenerator_t generator, __typeof__(Real) *out, size_t count,  \
                            Real mean, Real deviation)                                         \
    {                                                                                          \
        GENERATE(function, (, out, count, mean, deviation), kind, out, count, mean, deviation, \
                 logarithm);                                                                   \
    }

EVEN(curandGenerate, unsigned, BITS_32)
EVEN(curandGenerateLongLong, unsigned long long, BITS_64)
EVEN(curandGenerateUniform, float, UNIFORM_FLOAT)
EVEN(curandGenerateUniformDouble, double, UNIFORM_DOUBLE)
NORMAL(curandGenerateNormal, float, NORMAL_FLOAT, false)
NORMAL(curandGenerateNormalDouble, double, NORMAL_DOUBLE, false)
NORMAL(curandGenerateLogNormal, float, NORMAL_FLOAT, true)
NORMAL(curandGenerateLogNormalDouble, double, NORMAL_DOUBLE, true)

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned *out, size_t count,
                                     double mean)
{
    GENERATE(curandGeneratePoisson, (, out, count, mean), .distribution = POISSON, .out = out,
             .count = count, .mean = mean);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    if (generator)
        restart(generator);
    GENERATE(curandGenerateSeeds, (), .distribution = UNIFORM_FLOAT);
}

static bool is_type(curandRngType_t type)
{
    return type == CURAND_RNG_PSEUDO_XORWOW || type == CURAND_RNG_PSEUDO_MRG32K3A ||
           type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937 ||
           type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ||
           (type >= CURAND_RNG_QUASI_SOBOL32 && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64);
}

static curandStatus_t set_up(curandGenerator_t generator, curandRngType_t type)
{
    if (type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_QUASI_DEFAULT)
        type++;
    if (!is_type(type))
        return CURAND_STATUS_TYPE_ERROR;
    if (!generator->on_host && !device_bind())
        return CURAND_STATUS_INITIALIZATION_FAILED;
    if (type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937)
        LIBRARY_ADVISE_ONCE("cuRAND's Mersenne Twisters are one plain MT19937 sequence here, so "
                            "their numbers are not a GPU's");
    if (type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
        advise_of_scrambling();
    generator->settings =
        (Settings){.type = type, .ordering = CURAND_ORDERING_PSEUDO_DEFAULT, .dimensions = 1};
    generator->epoch = 1;
    if (!(generator->progress = calloc(1, sizeof(Progress))))
        return CURAND_STATUS_ALLOCATION_FAILED;
    generator->progress->references = 1;
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t create(curandGenerator_t *result, curandRngType_t type, bool on_host)
{
    if (!result)
        return CURAND_STATUS_NOT_INITIALIZED;
    curandGenerator_t generator = calloc(1, sizeof *generator);
    if (!generator)
        return CURAND_STATUS_ALLOCATION_FAILED;
    generator->on_host = on_host;
    curandStatus_t status = !on_host && on_gpu()
                                ? FORWARD_RAND(curandCreateGenerator, &generator->nvidia, type)
                                : set_up(generator, type);
    if (status)
        free(generator);
    else
        *result = generator;
    return status;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    curandStatus_t status = CURAND_STATUS_SUCCESS;
    if (generator->nvidia)
        status = FORWARD_RAND(curandDestroyGenerator, generator->nvidia);
    else
        progress_release(generator->progress);
    free(generator);
    return status;
}

#define RETURN_UNLESS_OURS(function, value)   \
    if (!generator)                           \
        return CURAND_STATUS_NOT_INITIALIZED; \
    if (generator->nvidia)                    \
    return FORWARD_RAND(function, generator->nvidia, value)

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    if (generator)
        generator->stream = stream;
    RETURN_UNLESS_OURS(curandSetStream, stream);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed)
{
    RETURN_UNLESS_OURS(curandSetPseudoRandomGeneratorSeed, seed);
    if (is_quasi(&generator->settings))
        return CURAND_STATUS_TYPE_ERROR;
    generator->settings.seed = seed;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    RETURN_UNLESS_OURS(curandSetGeneratorOffset, offset);
    curandRngType_t type = generator->settings.type;
    if (type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937)
        return CURAND_STATUS_TYPE_ERROR;
    generator->settings.offset = offset;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering)
{
    RETURN_UNLESS_OURS(curandSetGeneratorOrdering, ordering);
    if (is_quasi(&generator->settings)
            ? ordering != CURAND_ORDERING_QUASI_DEFAULT
            : ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC)
        return CURAND_STATUS_OUT_OF_RANGE;
    if (ordering == CURAND_ORDERING_PSEUDO_SEEDED &&
        generator->settings.type != CURAND_RNG_PSEUDO_XORWOW)
        return CURAND_STATUS_OUT_OF_RANGE;
    bool is_new = ordering != generator->settings.ordering;
    generator->settings.ordering = ordering;
    return is_new ? restart(generator) : CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions)
{
    RETURN_UNLESS_OURS(curandSetQuasiRandomGeneratorDimensions, dimensions);
    if (!is_quasi(&generator->settings))
        return CURAND_STATUS_TYPE_ERROR;
    if (dimensions == 0 || dimensions > SOBOL_DIMENSIONS)
        return CURAND_STATUS_OUT_OF_RANGE;
    generator->settings.dimensions = dimensions;
    return restart(generator);
}
