/* A vector holds one column of the product, so B is only ever broadcast, whatever its layout. Each
 * product of two elements is exact, so fusing it with the sum changes nothing. */
#include "kernel_rt/routines/half_products.h"

#include <string.h>

#include "base/half.h"
#include "base/os/processor.h"

/* Without the second attribute, Clang splits each vector in two even where the CPU has its width.
 */
#if __has_attribute(min_vector_width)
#define WIDE_INLINE ALWAYS_INLINE __attribute__((min_vector_width(512)))
#else
#define WIDE_INLINE ALWAYS_INLINE
#endif

enum { QUAD = 4, LANES = 16, STRIP = HALF_STRIP_COLUMNS * HALF_DEPTH };

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef uint32_t Words __attribute__((vector_size(LANES * sizeof(uint32_t))));
typedef uint64_t Registers
    __attribute__((vector_size(LANES * sizeof(uint64_t)), aligned(8), may_alias));

WIDE_INLINE void widen(TileType type, const uint16_t *restrict from, float *restrict to,
                       size_t count)
{
    for (size_t i = 0; type == TILE_F16 && i < count; i++)
        to[i] = half_to_float(from[i]);
    for (size_t i = 0; type != TILE_F16 && i < count; i++)
        to[i] = bfloat_to_float(from[i]);
}

WIDE_INLINE void add_to_lanes(uint64_t *lanes, const Floats *addend)
{
    Registers *registers = (Registers *)lanes;
    Floats sum = (Floats) __builtin_convertvector(*registers, Words) + *addend;
    Words is_number = (Words)(sum == sum); // NOLINT(misc-redundant-expression)
    *registers =
        __builtin_convertvector(((Words)sum & is_number) | (GPU_NAN & ~is_number), Registers);
}

/* The four lanes of a quad hold one row of these four columns. Two registers have the two halves of
 * the rows. */
WIDE_INLINE void add_columns(const Floats columns[QUAD], uint64_t *upper, uint64_t *lower)
{
#define ZIP(x, y, i)                                                                             \
    __builtin_shufflevector(x, y, i, i + 16, i + 1, i + 17, i + 2, i + 18, i + 3, i + 19, i + 4, \
                            i + 20, i + 5, i + 21, i + 6, i + 22, i + 7, i + 23)
    Floats even[] = {ZIP(columns[0], columns[2], 0), ZIP(columns[0], columns[2], 8)};
    Floats odd[] = {ZIP(columns[1], columns[3], 0), ZIP(columns[1], columns[3], 8)};
    Floats quads[] = {ZIP(even[0], odd[0], 0), ZIP(even[0], odd[0], 8), ZIP(even[1], odd[1], 0),
                      ZIP(even[1], odd[1], 8)};
#undef ZIP
    add_to_lanes(upper, &quads[0]);
    add_to_lanes(upper + LANES, &quads[1]);
    add_to_lanes(lower, &quads[2]);
    add_to_lanes(lower + LANES, &quads[3]);
}

WIDE_INLINE void multiply_strip(const Floats *a, const float *b, size_t column_step, size_t k_step,
                                CubinLanes *d)
{
    /* Otherwise the compiler keeps a pointer to each element of B, outside the loop over strips. */
    __asm__("" : "+r"(b));
#pragma GCC unroll 2
    for (size_t parity = 0; parity < 2; parity++) {
        Floats columns[QUAD] = {0};
#pragma GCC unroll 16
        for (size_t k = 0; k < HALF_DEPTH; k++)
#pragma GCC unroll 4
            for (size_t i = 0; i < QUAD; i++)
                columns[i] += a[k] * b[(2 * i + parity) * column_step + k * k_step];
        add_columns(columns, d[parity], d[2 + parity]);
    }
}

VECTORISED static void multiply(TileProduct p, const HalfOperands *operands, CubinLanes *d)
{
    Floats a[HALF_DEPTH];
    _Alignas(64) float b[HALF_MOST_STRIPS * STRIP];
    widen(p.a, (const uint16_t *)operands->a, (float *)a, (size_t)HALF_DEPTH * HALF_ROWS);
    widen(p.b, (const uint16_t *)operands->b, b, (size_t)p.strips * STRIP);
    for (size_t k = 0; p.negates && k < HALF_DEPTH; k++)
        a[k] = -a[k];
    for (size_t strip = 0; strip < p.strips; strip++, d += 4) {
        if (p.b_is_transposed)
            multiply_strip(a, b + strip * STRIP, 1, HALF_STRIP_COLUMNS, d);
        else
            multiply_strip(a, b + strip * STRIP, HALF_DEPTH, 1, d);
    }
}

void multiply_halves(TileProduct p, const HalfOperands *operands, CubinLanes *d)
{
    multiply(p, operands, d);
}
