/* libnvidia-ml.so.1: each function of NVML's table, under NVIDIA's symbol for it. */
#include <nvml.h>

#include "libs/stand_ins/symbols.h"

#define AS_CURRENT(name, suffix, ...)                            \
    FORWARDER(nvmlReturn_t, forward_##name, name, ##__VA_ARGS__) \
    EXPORT_AS(#name suffix, forward_##name)
AS_CURRENT(nvmlInit, "_v2")
AS_CURRENT(nvmlInitWithFlags, "", unsigned)
AS_CURRENT(nvmlShutdown, "")
__HEDDLE_NVML_ON_ANY_DEVICE(AS_CURRENT)
__HEDDLE_NVML_ON_GPUS(AS_CURRENT)

FORWARDER(const char *, forward_nvmlErrorString, nvmlErrorString, nvmlReturn_t)
EXPORT_AS("nvmlErrorString", forward_nvmlErrorString)

/* Versions whose signature is that of another. */
EXPORT_AS("nvmlInit", forward_nvmlInit)
EXPORT_AS("nvmlSystemGetCudaDriverVersion_v2", forward_nvmlSystemGetCudaDriverVersion)
EXPORT_AS("nvmlDeviceGetCount", forward_nvmlDeviceGetCount)
EXPORT_AS("nvmlDeviceGetHandleByIndex", forward_nvmlDeviceGetHandleByIndex)
EXPORT_AS("nvmlDeviceGetHandleByPciBusId", forward_nvmlDeviceGetHandleByPciBusId)
EXPORT_AS("nvmlDeviceGetComputeRunningProcesses_v2", forward_nvmlDeviceGetComputeRunningProcesses)
