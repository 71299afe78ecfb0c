/* What differs between x86-64 and 64-bit Arm. */
#pragma once

#include "base/util.h"

/* The highest level of the x86-64 psABI that can be used here, from 1 to 4; 0 on Arm. */
unsigned processor_x86_level(void);

/* Compiles a function for each width of vector, as our libraries must run on any x86-64. */
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/* One turn of a busy wait. */
static inline void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

typedef uint64_t FloatMode;

/* Round to nearest, with subnormals and no traps. Returns what was set, with its flags. */
FloatMode float_mode_reset(void);
void float_mode_restore(FloatMode mode);
/* As fesetround, for float and double only. */
void float_mode_set_rounding(int mode);

/* An atomic compare-and-swap of 16 aligned bytes. Returns what they held. */
unsigned __int128 processor_swap_16(void *memory, unsigned __int128 expected,
                                    unsigned __int128 value);
