// NVML describes the devices that CUDA runs on.
// flags: -lnvidia-ml
// once
#include <cstring>
#include <nvml.h>

#include "report.h"

static_assert(nvmlClocksThrottleReasonAll & nvmlClocksEventReasonSwPowerCap, "");

int main()
{
    unsigned count = 0, index = 9;
    nvmlDevice_t device, same;
    VALUE(nvmlDeviceGetCount(&count));
    VALUE(nvmlInit());
    VALUE(nvmlDeviceGetCount(&count));
    VALUE(nvmlDeviceGetHandleByIndex(count, &device));
    VALUE(nvmlDeviceGetHandleByIndex(0, nullptr));
    VALUE(nvmlDeviceGetHandleByIndex(0, &device));
    VALUE(nvmlDeviceGetIndex(device, &index) + index);

    cudaDeviceProp properties;
    char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    int major = 0, minor = 0, version = 0, driver_version = 0;
    MUST(cudaGetDeviceProperties(&properties, 0));
    MUST(cudaDriverGetVersion(&driver_version));
    VALUE(nvmlDeviceGetName(device, text, 2));
    VALUE(nvmlDeviceGetName(device, text, sizeof text));
    VALUE(strcmp(text, properties.name));
    VALUE(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
    VALUE(major == properties.major && minor == properties.minor);
    VALUE(nvmlSystemGetCudaDriverVersion(&version));
    VALUE(version == driver_version);

    MUST(cudaDeviceGetPCIBusId(text, sizeof text, 0));
    VALUE(nvmlDeviceGetHandleByPciBusId(text, &same));
    VALUE(same == device);
    nvmlPciInfo_t pci;
    VALUE(nvmlDeviceGetPciInfo(device, &pci));
    VALUE((int)pci.bus == properties.pciBusID);
    VALUE(nvmlDeviceGetHandleByPciBusId(pci.busId, &same));
    VALUE(nvmlDeviceGetUUID(device, text, sizeof text));
    VALUE(strlen(text));
    VALUE(nvmlDeviceGetHandleByUUID(text, &same));
    VALUE(same == device);
    VALUE(nvmlDeviceGetHandleByUUID("GPU-00000000-0000-0000-0000-000000000000", &same));

    nvmlMemory_t memory;
    nvmlUtilization_t busy;
    device_zeros<char>(64 << 20);
    VALUE(nvmlDeviceGetMemoryInfo(device, &memory));
    VALUE(memory.used >= 64 << 20 && memory.used + memory.free == memory.total);
    VALUE(nvmlDeviceGetUtilizationRates(device, &busy));
    VALUE(busy.gpu <= 100);
    VALUE(nvmlShutdown());
    VALUE(nvmlDeviceGetIndex(device, &index));
    VALUE(nvmlShutdown());
    for (int result = 0; result < 8; result++)
        puts(nvmlErrorString((nvmlReturn_t)result));
}
