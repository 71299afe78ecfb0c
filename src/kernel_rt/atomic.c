#include "kernel_rt/atomic.h"

#include <math.h>
#include <string.h>

#include "base/float_bits.h"
#include "base/util.h"

enum { GPU_SHORT_NAN = 0x7fff, HALF_FRACTION = 10, BFLOAT_FRACTION = 7 };

static uint32_t flushed(uint32_t bits)
{
    return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

ALWAYS_INLINE uint32_t add_floats(uint32_t x, uint32_t y)
{
    float sum = f32_from_bits(x) + f32_from_bits(y);
    return isnan(sum) ? GPU_NAN : f32_bits(sum);
}

static double widen(uint32_t bits, int fraction_bits)
{
    int top = (1 << (15 - fraction_bits)) - 1, exponent = (int)(bits & 0x7fff) >> fraction_bits;
    uint32_t fraction = bits & (uint32_t)low_bits((unsigned)fraction_bits);
    double size = fraction ? NAN : INFINITY;
    if (exponent != top)
        size = ldexp(exponent ? fraction | 1U << fraction_bits : 2 * fraction,
                     exponent - top / 2 - fraction_bits);
    return bits & 0x8000 ? -size : size;
}

static uint32_t narrow(double value, int fraction_bits)
{
    int top = (1 << (15 - fraction_bits)) - 1, lowest = 1 - top / 2;
    uint32_t sign = signbit(value) ? 0x8000 : 0, infinity = (uint32_t)top << fraction_bits;
    if (!isfinite(value))
        return isnan(value) ? GPU_SHORT_NAN : sign | infinity;
    int exponent = fabs(value) < ldexp(1, lowest) ? lowest : ilogb(value);
    /* The leading bit, and any carry from rounding, add to the exponent field. */
    uint32_t significand = (uint32_t)nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    return sign | min_u32(((uint32_t)(exponent - lowest) << fraction_bits) + significand, infinity);
}

static double plus(double x, double y)
{
    return x + y;
}

/* Unlike C's, these two order the zeros. */
static double least(double x, double y)
{
    return x == y && signbit(x) ? x : x == y ? y : fmin(x, y);
}

static double greatest(double x, double y)
{
    return -least(-x, -y);
}

static uint64_t combine_shorts(double (*combine)(double, double), uint64_t x, uint64_t y,
                               size_t size, int fraction_bits)
{
    uint64_t results = 0;
    for (unsigned shift = 0; shift < size * 8; shift += 16) {
        double result = combine(widen(x >> shift & 0xffff, fraction_bits),
                                widen(y >> shift & 0xffff, fraction_bits));
        results |= (uint64_t)narrow(result, fraction_bits) << shift;
    }
    return results;
}

ALWAYS_INLINE uint64_t apply(CubinAtomic atomic, size_t size, uint64_t old, uint64_t x,
                             uint64_t new_value)
{
    unsigned bits = (unsigned)size * 8;
    switch (atomic) {
    case CUBIN_ATOMIC_ADD: return (old + x) & low_bits(bits);
    case CUBIN_ATOMIC_AND: return old & x;
    case CUBIN_ATOMIC_OR: return old | x;
    case CUBIN_ATOMIC_XOR: return old ^ x;
    case CUBIN_ATOMIC_UMIN: return min_u64(old, x);
    case CUBIN_ATOMIC_UMAX: return max_u64(old, x);
    case CUBIN_ATOMIC_SMIN: return sign_extend(old, bits) < sign_extend(x, bits) ? old : x;
    case CUBIN_ATOMIC_SMAX: return sign_extend(old, bits) > sign_extend(x, bits) ? old : x;
    case CUBIN_ATOMIC_INC: return old >= x ? 0 : old + 1;
    case CUBIN_ATOMIC_DEC: return old == 0 || old > x ? x : old - 1;
    case CUBIN_ATOMIC_EXCH: return x;
    case CUBIN_ATOMIC_CAS: return old == x ? new_value : old;
    case CUBIN_ATOMIC_FADD:
        if (size == sizeof(float))
            return add_floats((uint32_t)old, (uint32_t)x);
        return f64_bits(f64_from_bits(old) + f64_from_bits(x));
    case CUBIN_ATOMIC_FADD_FTZ:
        return flushed(add_floats(flushed((uint32_t)old), flushed((uint32_t)x)));
    case CUBIN_ATOMIC_HADD: return combine_shorts(plus, old, x, size, HALF_FRACTION);
    case CUBIN_ATOMIC_HMIN: return combine_shorts(least, old, x, size, HALF_FRACTION);
    case CUBIN_ATOMIC_HMAX: return combine_shorts(greatest, old, x, size, HALF_FRACTION);
    case CUBIN_ATOMIC_BFMIN: return combine_shorts(least, old, x, size, BFLOAT_FRACTION);
    case CUBIN_ATOMIC_BFMAX: return combine_shorts(greatest, old, x, size, BFLOAT_FRACTION);
    default: return combine_shorts(plus, old, x, size, BFLOAT_FRACTION);
    }
}

ALWAYS_INLINE uint64_t read_word(const void *from, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, from, size);
    return word;
}

ALWAYS_INLINE uint64_t load(void *memory, size_t size)
{
    if (size == sizeof(uint16_t))
        return __atomic_load_n((uint16_t *)memory, __ATOMIC_SEQ_CST);
    if (size == sizeof(uint32_t))
        return __atomic_load_n((uint32_t *)memory, __ATOMIC_SEQ_CST);
    return __atomic_load_n((uint64_t *)memory, __ATOMIC_SEQ_CST);
}

ALWAYS_INLINE bool swap_if(void *memory, size_t size, uint64_t old, uint64_t new_value)
{
    if (size == sizeof(uint16_t))
        return __sync_bool_compare_and_swap((uint16_t *)memory, (uint16_t)old, (uint16_t)new_value);
    if (size == sizeof(uint32_t))
        return __sync_bool_compare_and_swap((uint32_t *)memory, (uint32_t)old, (uint32_t)new_value);
    return __sync_bool_compare_and_swap((uint64_t *)memory, old, new_value);
}

/* Neighbouring lanes with one address are applied together, under one locked instruction. */
ALWAYS_INLINE void update(const CubinAccess *access, uint32_t mask, const uint64_t *addresses,
                          char *data, size_t size, CubinAtomic atomic)
{
    const char *new_values = atomic == CUBIN_ATOMIC_CAS ? data + size * access->lanes : data;
    while (mask) {
        uint64_t address = addresses[trailing_zeros(mask)];
        uint64_t old = load((void *)address, size), value = old;
        uint32_t done = 0;
        CubinLanes seen;
        FOR_EACH_LANE (lane, mask) {
            if (addresses[lane] != address)
                break;
            done |= 1U << lane;
            seen[lane] = value;
            value = apply(atomic, size, value, read_word(data + lane * size, size),
                          read_word(new_values + lane * size, size));
        }
        if (access->is_private)
            memcpy((void *)address, &value, size);
        else if (value != old && !swap_if((void *)address, size, old, value))
            continue;
        FOR_EACH_LANE (lane, done)
            memcpy(data + lane * size, &seen[lane], size);
        mask &= ~done;
    }
}

void exec_atomic(const CubinAccess *access, uint32_t mask, const uint64_t *addresses, char *data)
{
    CubinAtomic atomic = (CubinAtomic)access->atomic;
    if (access->element_bytes == sizeof(uint16_t))
        update(access, mask, addresses, data, sizeof(uint16_t), atomic);
    else if (access->element_bytes == sizeof(uint64_t))
        update(access, mask, addresses, data, sizeof(uint64_t), atomic);
    else if (atomic == CUBIN_ATOMIC_ADD) /* the commonest get copies of their own */
        update(access, mask, addresses, data, sizeof(uint32_t), CUBIN_ATOMIC_ADD);
    else if (atomic == CUBIN_ATOMIC_FADD_FTZ)
        update(access, mask, addresses, data, sizeof(uint32_t), CUBIN_ATOMIC_FADD_FTZ);
    else
        update(access, mask, addresses, data, sizeof(uint32_t), atomic);
}
