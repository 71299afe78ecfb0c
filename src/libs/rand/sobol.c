/* The polynomials and the first direction numbers are those of Joe and Kuo, "Constructing Sobol
 * sequences with better two-dimensional projections" (2008). The build takes them from SciPy. */
#include "libs/rand/sobol.h"

#include <heddle/rand/transforms.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/sync.h"

typedef unsigned long long Word;

enum { PUBLISHED_DIMENSIONS = 21201, HIGHEST_DEGREE = 18 };

static const uint32_t polynomials[PUBLISHED_DIMENSIONS] = {
#include "poly.inc"
};

/* Number i of each dimension in turn, and then number i + 1. */
static const uint32_t initial_numbers[HIGHEST_DEGREE * PUBLISHED_DIMENSIONS] = {
#include "vinit.inc"
};

static void fill_dimension(Word *directions, unsigned dimension)
{
    const uint32_t polynomial = polynomials[dimension];
    const unsigned degree = 31 - __builtin_clz(polynomial);
    for (unsigned i = 0; i < 64; i++) {
        if (i < degree || degree == 0) {
            Word number = degree ? initial_numbers[i * PUBLISHED_DIMENSIONS + dimension] : 1;
            directions[i] = number << (63 - i);
            continue;
        }
        directions[i] = directions[i - degree] >> degree;
        for (unsigned back = 1; back <= degree; back++)
            directions[i] ^= (polynomial >> (degree - back) & 1) * directions[i - back];
    }
}

curandDirectionVectors64_t *sobol_directions(unsigned dimensions)
{
    static Lock lock;
    static curandDirectionVectors64_t *table;
    static unsigned filled;
    lock_acquire(&lock);
    if (!table)
        table = calloc(SOBOL_DIMENSIONS, sizeof *table);
    for (; table && filled < dimensions; filled++)
        fill_dimension(table[filled], filled);
    curandDirectionVectors64_t *result = table;
    lock_release(&lock);
    return result;
}

Word sobol_scramble(unsigned dimension)
{
    return scramble(~(uint64_t)dimension);
}

/* By inversion, which keeps the points even. The mass below the starting count is negligible. */
static unsigned poisson_quantile(double unit, double mean)
{
    unsigned count = (unsigned)fmax(0, mean - 9 * sqrt(mean));
    int sign;
    double mass = exp(count * log(mean) - mean - lgamma_r(count + 1.0, &sign));
    while ((unit -= mass) > 0 && (count < mean || mass > 0x1p-60))
        mass *= mean / ++count;
    return count;
}

static void put(const Draw *draw, size_t index, Word point, bool is_64)
{
    const unsigned top = point >> 32;
    const double unit = is_64 ? __heddle_unit_double_53(point >> 11) : __heddle_unit_double_32(top);
    switch (draw->distribution) {
    case BITS_32: ((unsigned *)draw->out)[index] = top; break;
    case BITS_64: ((Word *)draw->out)[index] = point; break;
    case UNIFORM_FLOAT: ((float *)draw->out)[index] = __heddle_unit_float(top); break;
    case UNIFORM_DOUBLE: ((double *)draw->out)[index] = unit; break;
    case NORMAL_FLOAT: put_normal_float(draw, index, __heddle_normal_quantile(top)); break;
    case NORMAL_DOUBLE:
        put_normal_double(
            draw, index,
            __heddle_normal_quantile_double(is_64 ? point >> 11 : top, is_64 ? 53 : 32));
        break;
    case POISSON: ((unsigned *)draw->out)[index] = poisson_quantile(unit, draw->mean); break;
    }
}

bool sobol_draw(const Settings *settings, Word first, const Draw *draw)
{
    const bool is_64 = settings->type >= CURAND_RNG_QUASI_SOBOL64;
    const bool is_scrambled = settings->type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 ||
                              settings->type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    const Word period = low_bits(is_64 ? 64 : 32), last_bit = period - period / 2;
    const size_t count = draw->count / settings->dimensions;
    curandDirectionVectors64_t *table = sobol_directions(settings->dimensions);
    for (unsigned dimension = 0; table && dimension < settings->dimensions; dimension++) {
        const Word *directions = table[dimension];
        Word point = is_scrambled ? sobol_scramble(dimension) : 0;
        for (Word gray = (first & period) ^ (first & period) >> 1; gray; gray &= gray - 1)
            point ^= directions[trailing_zeros(gray)];
        for (size_t i = 0; i < count; i++) {
            put(draw, dimension * count + i, point, is_64);
            point ^= directions[trailing_zeros((first + i + 1) | last_bit)];
        }
    }
    return table != NULL;
}
