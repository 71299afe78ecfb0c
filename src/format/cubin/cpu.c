#include "format/cubin/cpu.h"

#include <string.h>

#include "base/os/processor.h"

static const char *const names[] = {
    [CUBIN_CPU_X86_64] = "x86-64",       [CUBIN_CPU_X86_64_V2] = "x86-64-v2",
    [CUBIN_CPU_X86_64_V3] = "x86-64-v3", [CUBIN_CPU_X86_64_V4] = "x86-64-v4",
    [CUBIN_CPU_ARM64] = "arm64",
};

CubinCpu cubin_host_cpu(void)
{
    static const CubinCpu by_level[] = {CUBIN_CPU_ARM64, CUBIN_CPU_X86_64, CUBIN_CPU_X86_64_V2,
                                        CUBIN_CPU_X86_64_V3, CUBIN_CPU_X86_64_V4};
    static _Atomic CubinCpu known; /* cpuid is slow in a virtual machine */
    if (!known)
        known = by_level[processor_x86_level()];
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
