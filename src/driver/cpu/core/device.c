/* What identifies each device. */
#include "driver/cpu/core/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/machine.h"
#include "driver/cpu/core/settings.h"
#include "driver/library_call.h"

static Device devices[DEVICE_MAX_COUNT];
static _Atomic CUresult readiness = CUDA_ERROR_NOT_INITIALIZED;

void devices_open(void)
{
    for (int i = 0; i < settings.visible_count; i++) {
        devices[i].ordinal = i;
        devices[i].physical = settings.visible[i];
    }
    readiness = CUDA_SUCCESS;
}

void devices_close(void)
{
    readiness = CUDA_ERROR_NOT_INITIALIZED;
}

CUresult device_ready(void)
{
    return readiness;
}

CUresult device_find(CUdevice ordinal, Device **device)
{
    CUresult status = device_ready();
    if (status)
        return status;
    if (ordinal < 0 || ordinal >= settings.visible_count)
        return CUDA_ERROR_INVALID_DEVICE;
    *device = &devices[ordinal];
    return CUDA_SUCCESS;
}

CUresult device_query(const void *result, CUdevice ordinal, Device **device)
{
    CUresult status = device_find(ordinal, device);
    return status || result ? status : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuDriverGetVersion(int *version)
{
    if (!version)
        return CUDA_ERROR_INVALID_VALUE;
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGet(CUdevice *result, int ordinal)
{
    Device *device;
    CUresult status = device_query(result, ordinal, &device);
    if (status == CUDA_SUCCESS)
        *result = ordinal;
    return status;
}

CUresult cpu_cuDeviceGetCount(int *count)
{
    Device *first;
    CUresult status = device_query(count, 0, &first);
    if (status == CUDA_SUCCESS)
        *count = settings.visible_count;
    return status;
}

CUresult cpu_cuDeviceGetName(char *name, int capacity, CUdevice ordinal)
{
    Device *device;
    CUresult status = device_query(capacity > 0 ? name : NULL, ordinal, &device);
    if (status)
        return status;
    char model[128];
    machine_cpu_model(model, sizeof model);
    if (card_is_emulated())
        snprintf(name, (size_t)capacity, "%s (emulated by Heddle)", card_model()->product);
    else
        snprintf(name, (size_t)capacity, *model ? "Heddle CPU (%s)" : "Heddle CPU%s", model);
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetUuid(CUuuid *uuid, CUdevice ordinal)
{
    Device *device;
    CUresult status = device_query(uuid, ordinal, &device);
    if (status)
        return status;
    *uuid = (CUuuid){"HeddleCPU"};
    uuid->bytes[sizeof uuid->bytes - 1] = (char)device->physical;
    return CUDA_SUCCESS;
}

uint64_t device_total_memory(void)
{
    return card_is_emulated() ? (uint64_t)card_model()->memory_mib << 20 : settings.device_memory;
}

CUresult cpu_cuDeviceTotalMem(size_t *bytes, CUdevice ordinal)
{
    Device *device;
    CUresult status = device_query(bytes, ordinal, &device);
    if (status == CUDA_SUCCESS)
        *bytes = device_total_memory();
    return status;
}

/* There is no bus. Programs use the identifier to tell devices apart, so each has its own. */
CUresult cpu_cuDeviceGetPCIBusId(char *id, int capacity, CUdevice ordinal)
{
    Device *device;
    CUresult status = device_query(capacity > 0 ? id : NULL, ordinal, &device);
    if (status == CUDA_SUCCESS)
        snprintf(id, (size_t)capacity, "0000:%02X:00.0", (unsigned)device->physical);
    return status;
}

CUresult cpu_cuDeviceGetByPCIBusId(CUdevice *result, const char *id)
{
    Device *first;
    CUresult status = device_query(id ? result : NULL, 0, &first);
    if (status)
        return status;
    const char *colon = strchr(id, ':');
    if (!colon)
        return CUDA_ERROR_INVALID_VALUE;
    long bus = strtol(strchr(colon + 1, ':') ? colon + 1 : id, NULL, 16);
    for (*result = 0; *result < settings.visible_count; ++*result)
        if (devices[*result].physical == bus)
            return CUDA_SUCCESS;
    return CUDA_ERROR_INVALID_DEVICE;
}

CUresult cpu_cuDeviceCanAccessPeer(int *can, CUdevice ordinal, CUdevice peer)
{
    Device *device;
    CUresult status = device_find(ordinal, &device);
    if (status || (status = device_query(can, peer, &device)))
        return status;
    *can = ordinal != peer;
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice from,
                                     CUdevice to)
{
    CUresult status = cpu_cuDeviceCanAccessPeer(value, from, to);
    if (status || from == to)
        return status ? status : CUDA_ERROR_INVALID_DEVICE;
    switch (attribute) {
    case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK:
    case CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED: *value = 0; break;
    case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED: *value = 1; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

/* These speak to a profiler, which sees them as a layer; with none they do nothing. */

CUresult cpu_cuProfilerStart(void)
{
    return device_ready();
}

CUresult cpu_cuProfilerStop(void)
{
    return device_ready();
}

bool heddle_device_is_cpu(void)
{
    return driver()->kind == DRIVER_CPU;
}
