#include "format/cubin/cpu.h"

#include <string.h>

#include "base/util.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

static const char *const names[] = {
    [CUBIN_CPU_X86_64] = "x86-64",       [CUBIN_CPU_X86_64_V2] = "x86-64-v2",
    [CUBIN_CPU_X86_64_V3] = "x86-64-v3", [CUBIN_CPU_X86_64_V4] = "x86-64-v4",
    [CUBIN_CPU_ARM64] = "arm64",
};

#ifdef __x86_64__
static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* The levels of the x86-64 psABI. The operating system must also save the wide registers. */
static CubinCpu detect(void)
{
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    unsigned basic = 0, structured = 0, extended = 0, a = 0, b = 0, c = 0, d = 0;
    __get_cpuid(1, &a, &b, &basic, &d);
    __get_cpuid_count(7, 0, &a, &structured, &c, &d);
    __get_cpuid(0x80000001, &a, &b, &extended, &d);
    if (!has_all(basic, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B))
        return CUBIN_CPU_X86_64;
    unsigned saved = 0;
    if (basic & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, YMM_STATE) || !has_all(basic, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
        !has_all(structured, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(extended, bit_LZCNT))
        return CUBIN_CPU_X86_64_V2;
    if (!has_all(saved, ZMM_STATE) ||
        !has_all(structured,
                 bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL))
        return CUBIN_CPU_X86_64_V3;
    return CUBIN_CPU_X86_64_V4;
}
#else
static CubinCpu detect(void)
{
    return CUBIN_CPU_ARM64;
}
#endif

CubinCpu cubin_host_cpu(void)
{
    static _Atomic CubinCpu known; /* cpuid is slow in a virtual machine */
    if (!known)
        known = detect();
    return known;
}

bool cubin_cpu_runs_here(CubinCpu cpu)
{
    CubinCpu host = cubin_host_cpu();
    return host == CUBIN_CPU_ARM64 ? cpu == host : cpu >= CUBIN_CPU_X86_64 && cpu <= host;
}

const char *cubin_cpu_name(CubinCpu cpu)
{
    return (size_t)cpu < ARRAY_LEN(names) ? names[cpu] : NULL;
}

bool cubin_cpu_parse(const char *name, CubinCpu *cpu)
{
    if (strcmp(name, "native") == 0) {
        *cpu = cubin_host_cpu();
        return true;
    }
    for (size_t i = CUBIN_CPU_X86_64; i < ARRAY_LEN(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *cpu = (CubinCpu)i;
            return true;
        }
    }
    return false;
}
