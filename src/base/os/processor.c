#include "base/os/processor.h"

#include <fenv.h>

#if defined(__x86_64__)

#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* The operating system must also save the wide registers. */
unsigned processor_x86_level(void)
{
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    unsigned basic = 0, structured = 0, extended = 0, a = 0, b = 0, c = 0, d = 0;
    __get_cpuid(1, &a, &b, &basic, &d);
    __get_cpuid_count(7, 0, &a, &structured, &c, &d);
    __get_cpuid(0x80000001, &a, &b, &extended, &d);
    if (!has_all(basic, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B))
        return 1;
    unsigned saved = 0;
    if (basic & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, YMM_STATE) || !has_all(basic, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
        !has_all(structured, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(extended, bit_LZCNT))
        return 2;
    if (!has_all(saved, ZMM_STATE) ||
        !has_all(structured,
                 bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL))
        return 3;
    return 4;
}

enum { DEFAULT_MXCSR = 0x1f80 };

FloatMode float_mode_reset(void)
{
    FloatMode before = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(DEFAULT_MXCSR);
    return before;
}

void float_mode_restore(FloatMode mode)
{
    __builtin_ia32_ldmxcsr((unsigned)mode);
}

/* fesetround would set the x87's mode too, which takes longer than a warp's arithmetic. */
void float_mode_set_rounding(int mode)
{
    enum { X87_TO_SSE_SHIFT = 3, SSE_ROUNDING = FE_TOWARDZERO << X87_TO_SSE_SHIFT };
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(unsigned)SSE_ROUNDING) |
                           (unsigned)mode << X87_TO_SSE_SHIFT);
}

#define SWAPS_16 __attribute__((target("cx16")))

#elif defined(__aarch64__)

#define SWAPS_16

unsigned processor_x86_level(void)
{
    return 0;
}

FloatMode float_mode_reset(void)
{
    uint64_t control, status;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr\n\tmsr fpcr, xzr" : "=r"(control), "=r"(status));
    return control << 32 | (uint32_t)status;
}

void float_mode_restore(FloatMode mode)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(mode >> 32), "r"(mode & UINT32_MAX));
}

void float_mode_set_rounding(int mode)
{
    fesetround(mode);
}

#endif

SWAPS_16 unsigned __int128 processor_swap_16(void *memory, unsigned __int128 expected,
                                             unsigned __int128 value)
{
    return __sync_val_compare_and_swap((unsigned __int128 *)memory, expected, value);
}
