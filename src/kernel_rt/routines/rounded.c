/* Directed rounding, by switching the worker's own mode for the length of one call. */
#include <fenv.h>
#include <tgmath.h>

#include "base/float_bits.h"
#include "base/os/processor.h"
#include "kernel_rt/routines/routines.h"
#include "kernel_rt/routines/tiles.h"

int rounded_mode(uint64_t flags)
{
    if (flags & ROUNDED_TO_ZERO)
        return FE_TOWARDZERO;
    if (flags & ROUNDED_DOWNWARD)
        return FE_DOWNWARD;
    return flags & ROUNDED_UPWARD ? FE_UPWARD : FE_TONEAREST;
}

/* Reads only the operands that the operation has. */
#define DEFINE_EVALUATE(name, type, from_bits)                              \
    static type name(uint64_t operation, CubinLanes *values, uint32_t lane) \
    {                                                                       \
        type x = from_bits(values[0][lane]);                                \
        if (operation == ROUNDED_SQRT)                                      \
            return sqrt(x);                                                 \
        type y = from_bits(values[1][lane]);                                \
        switch (operation) {                                                \
        case ROUNDED_ADD: return x + y;                                     \
        case ROUNDED_SUB: return x - y;                                     \
        case ROUNDED_MUL: return x * y;                                     \
        case ROUNDED_DIV: return x / y;                                     \
        default: return fma(x, y, from_bits(values[2][lane]));              \
        }                                                                   \
    }

DEFINE_EVALUATE(evaluate_single, float, f32_from_bits)
DEFINE_EVALUATE(evaluate_double, double, f64_from_bits)

void routine_rounded(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)context;
    uint64_t operation = imm & ROUNDED_OPERATION_MASK;
    float_mode_set_rounding(rounded_mode(imm));
    FOR_EACH_LANE (lane, mask) {
        if (imm & ROUNDED_DOUBLE) {
            values[0][lane] = f64_bits(evaluate_double(operation, values, lane));
        } else {
            float result = evaluate_single(operation, values, lane);
            values[0][lane] = isnan(result) ? GPU_NAN : f32_bits(result);
        }
    }
    float_mode_set_rounding(FE_TONEAREST);
}

void rounded_multiply_tiles(TileProduct p, const double *a, const double *b, double *sums)
{
    float_mode_set_rounding(rounded_mode(p.rounding));
    for (unsigned row = 0; row < p.m; row++, sums += p.n)
        for (unsigned k = 0; k < p.k; k++)
            for (unsigned column = 0; column < p.n; column++)
                sums[column] = fma(a[row * p.k + k], b[k * p.n + column], sums[column]);
    float_mode_set_rounding(FE_TONEAREST);
}
