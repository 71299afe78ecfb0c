/* The entries that need no generator. */
#include "libs/rand/library.h"

#include <stdlib.h>

#include "libs/rand/sobol.h"

#define RETURN_IF_FORWARDED(...) \
    if (on_gpu())                \
    return FORWARD_RAND(__VA_ARGS__)

void advise_of_scrambling(void)
{
    LIBRARY_ADVISE_ONCE("Sobol's sequences are scrambled with other constants here than in cuRAND, "
                        "so the points are spread as evenly, but are not a GPU's");
}

/* Makes a table once, with `fill` writing the row of each dimension. */
static void *table_once(void **table, size_t row_size, void (*fill)(void *row, unsigned dimension))
{
    static Lock lock;
    lock_acquire(&lock);
    if (!*table && (*table = malloc(SOBOL_DIMENSIONS * row_size)))
        for (unsigned dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++)
            fill((char *)*table + dimension * row_size, dimension);
    void *result = *table;
    lock_release(&lock);
    return result;
}

static void fill_directions_32(void *row, unsigned dimension)
{
    const unsigned long long *wide = sobol_directions(dimension + 1)[dimension];
    for (int i = 0; i < 32; i++)
        ((unsigned *)row)[i] = wide[i] >> 32;
}

static void fill_scramble_32(void *row, unsigned dimension)
{
    *(unsigned *)row = sobol_scramble(dimension) >> 32;
}

static void fill_scramble_64(void *row, unsigned dimension)
{
    *(unsigned long long *)row = sobol_scramble(dimension);
}

static curandStatus_t allocated(const void *table)
{
    return table ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
                                           curandDirectionVectorSet_t set)
{
    RETURN_IF_FORWARDED(curandGetDirectionVectors32, vectors, set);
    static void *table;
    if (set != CURAND_DIRECTION_VECTORS_32_JOEKUO6 &&
        set != CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6)
        return CURAND_STATUS_OUT_OF_RANGE;
    if (set == CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6)
        advise_of_scrambling();
    return allocated(*vectors = sobol_directions(1)
                                    ? table_once(&table, sizeof **vectors, fill_directions_32)
                                    : NULL);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
                                           curandDirectionVectorSet_t set)
{
    RETURN_IF_FORWARDED(curandGetDirectionVectors64, vectors, set);
    if (set != CURAND_DIRECTION_VECTORS_64_JOEKUO6 &&
        set != CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6)
        return CURAND_STATUS_OUT_OF_RANGE;
    if (set == CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6)
        advise_of_scrambling();
    return allocated(*vectors = sobol_directions(SOBOL_DIMENSIONS));
}

curandStatus_t curandGetScrambleConstants32(unsigned **constants)
{
    RETURN_IF_FORWARDED(curandGetScrambleConstants32, constants);
    static void *table;
    return allocated(*constants = table_once(&table, sizeof **constants, fill_scramble_32));
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **constants)
{
    RETURN_IF_FORWARDED(curandGetScrambleConstants64, constants);
    static void *table;
    return allocated(*constants = table_once(&table, sizeof **constants, fill_scramble_64));
}

/* Never forwarded: it is our curand_discrete that reads the result. */
curandStatus_t curandCreatePoissonDistribution(double mean, curandDiscreteDistribution_t *result)
{
    const struct curandDiscreteDistribution_st distribution = {mean};
    if (!result)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_poisson_mean(mean))
        return CURAND_STATUS_OUT_OF_RANGE;
    if (cudaMalloc((void **)result, sizeof distribution))
        return CURAND_STATUS_ALLOCATION_FAILED;
    if (!cudaMemcpy(*result, &distribution, sizeof distribution, cudaMemcpyHostToDevice) &&
        !cudaStreamSynchronize(NULL))
        return CURAND_STATUS_SUCCESS;
    cudaFree(*result);
    return CURAND_STATUS_INITIALIZATION_FAILED;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
    return distribution && !cudaFree(distribution) ? CURAND_STATUS_SUCCESS
                                                   : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGetVersion(int *version)
{
    RETURN_IF_FORWARDED(curandGetVersion, version);
    if (!version)
        return CURAND_STATUS_OUT_OF_RANGE;
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int *value)
{
    RETURN_IF_FORWARDED(curandGetProperty, property, value);
    return library_property(property, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH, value)
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_OUT_OF_RANGE;
}
