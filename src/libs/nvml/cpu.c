#include "libs/nvml/cpu.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/os/library.h"
#include "base/os/process.h"
#include "libs/common/device.h"

enum { MOST_DEVICES = 64, MOST_COLUMNS = 4, MIB = 1 << 20 };

typedef struct nvmlDevice_st {
    char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE], name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    nvmlPciInfo_t pci;
    int major, minor;
} Device;

static Device devices[MOST_DEVICES];
static unsigned device_count;
static char library_home[PATH_MAX];

/* At load, as the loader's path may be relative to a folder that the program then leaves. */
__attribute__((constructor)) static void find_home(void)
{
    if (!library_folder(library_home, library_home))
        *library_home = '\0';
}

/* ---- Asking ---- */

typedef void RowReader(char *const *columns, void *context);

/* The last column takes the rest of its line. */
static void read_rows(char *text, size_t column_count, RowReader *read, void *context)
{
    for (char *line; (line = strsep(&text, "\n")) && *line;) {
        char *columns[MOST_COLUMNS];
        for (size_t i = 0; i < column_count; i++) {
            char *column = i + 1 < column_count ? strsep(&line, ",") : line;
            columns[i] = column ? column + strspn(column, " ") : "";
        }
        read(columns, context);
    }
}

/* `device` is NULL for all. */
static nvmlReturn_t ask(const char *query, const Device *device, RowReader *read, void *context)
{
    char program[PATH_MAX + sizeof "/../bin/heddle"], index[16];
    size_t column_count = 1;
    for (const char *c = query; *c; c++)
        column_count += *c == ',';
    snprintf(program, sizeof program, "%s/../bin/heddle", library_home);
    snprintf(index, sizeof index, "%td", device ? device - devices : 0);
    const char *words[] = {
        program, "smi", query, "--format=csv,noheader,nounits", device ? "-i" : NULL, index, NULL};
    ProcessResult run = process_run(&(ProcessSpec){.path = program, .words = words}, NULL, 0);
    bool has_answered = !run.error && run.status == 0;
    if (has_answered)
        read_rows(run.output, column_count, read, context);
    else
        library_say("NVML gets its figures from %s smi, which failed: %s", program,
                    run.error ? strerror(run.error) : run.messages);
    process_result_free(&run);
    return has_answered ? NVML_SUCCESS : NVML_ERROR_UNKNOWN;
}

/* "domain:bus:device.function", with or without the domain. */
static nvmlPciInfo_t parse_bus_id(const char *text)
{
    unsigned parts[3] = {0};
    char *end = NULL;
    do {
        parts[0] = parts[1];
        parts[1] = parts[2];
        parts[2] = (unsigned)strtoul(text, &end, 16);
        if (end == text)
            return (nvmlPciInfo_t){.bus = UINT_MAX};
        text = end + 1;
    } while (*end == ':');
    nvmlPciInfo_t pci = {.domain = parts[0], .bus = parts[1], .device = parts[2]};
    snprintf(pci.busId, sizeof pci.busId, "%08X:%02X:%02X.0", pci.domain, pci.bus, pci.device);
    snprintf(pci.busIdLegacy, sizeof pci.busIdLegacy, "%04X:%02X:%02X.0", pci.domain & 0xffff,
             pci.bus & 0xff, pci.device & 0xff);
    return pci;
}

static void read_device(char *const *columns, void *unused)
{
    (void)unused;
    if (device_count == MOST_DEVICES)
        return;
    Device *device = &devices[device_count++];
    char *minor = NULL;
    snprintf(device->uuid, sizeof device->uuid, "%s", columns[0]);
    device->pci = parse_bus_id(columns[1]);
    device->major = (int)strtol(columns[2], &minor, 10);
    device->minor = *minor ? (int)strtol(minor + 1, NULL, 10) : 0;
    snprintf(device->name, sizeof device->name, "%s", columns[3]);
}

nvmlReturn_t cpu_nvml_start(void)
{
    device_count = 0;
    return ask("--query-gpu=uuid,pci.bus_id,compute_cap,name", NULL, read_device, NULL);
}

static nvmlReturn_t check(const Device *device, bool arguments_are_valid)
{
    uintptr_t offset = (uintptr_t)device - (uintptr_t)devices;
    bool is_device = offset < device_count * sizeof *device && offset % sizeof *device == 0;
    return is_device && arguments_are_valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

/* ---- What does not change ---- */

static nvmlReturn_t give_text(char *to, unsigned capacity, const char *text)
{
    if (!to)
        return NVML_ERROR_INVALID_ARGUMENT;
    if (strlen(text) >= capacity)
        return NVML_ERROR_INSUFFICIENT_SIZE;
    memcpy(to, text, strlen(text) + 1);
    return NVML_SUCCESS;
}

#define GIVE(to, value) ((to) ? (*(to) = (value), NVML_SUCCESS) : NVML_ERROR_INVALID_ARGUMENT)

nvmlReturn_t cpu_nvmlSystemGetDriverVersion(char *to, unsigned capacity)
{
    return give_text(to, capacity, HEDDLE_VERSION);
}

nvmlReturn_t cpu_nvmlSystemGetNVMLVersion(char *to, unsigned capacity)
{
    return give_text(to, capacity, "13." HEDDLE_VERSION);
}

nvmlReturn_t cpu_nvmlSystemGetCudaDriverVersion(int *version)
{
    return GIVE(version, CUDA_VERSION);
}

nvmlReturn_t cpu_nvmlDeviceGetCount(unsigned *count)
{
    return GIVE(count, device_count);
}

nvmlReturn_t cpu_nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device)
{
    return index < device_count ? GIVE(device, &devices[index]) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t cpu_nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device)
{
    /* A program that makes this text from CUDA's bytes begins it with "GPU-". */
    const char *digits = uuid ? strchr(uuid, '-') : NULL;
    for (unsigned i = 0; digits && i < device_count; i++)
        if (strcasecmp(digits, devices[i].uuid + strlen("CPU")) == 0)
            return GIVE(device, &devices[i]);
    return digits ? NVML_ERROR_NOT_FOUND : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t cpu_nvmlDeviceGetHandleByPciBusId(const char *bus_id, nvmlDevice_t *device)
{
    nvmlPciInfo_t wanted = parse_bus_id(bus_id ?: "");
    for (unsigned i = 0; i < device_count; i++)
        if (strcmp(wanted.busId, devices[i].pci.busId) == 0)
            return GIVE(device, &devices[i]);
    return *wanted.busId ? NVML_ERROR_NOT_FOUND : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t cpu_nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index)
{
    return check(device, true) ?: GIVE(index, (unsigned)(device - devices));
}

nvmlReturn_t cpu_nvmlDeviceGetMinorNumber(nvmlDevice_t device, unsigned *number)
{
    return cpu_nvmlDeviceGetIndex(device, number);
}

nvmlReturn_t cpu_nvmlDeviceGetName(nvmlDevice_t device, char *to, unsigned capacity)
{
    return check(device, true) ?: give_text(to, capacity, device->name);
}

nvmlReturn_t cpu_nvmlDeviceGetUUID(nvmlDevice_t device, char *to, unsigned capacity)
{
    return check(device, true) ?: give_text(to, capacity, device->uuid);
}

nvmlReturn_t cpu_nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    return check(device, true) ?: GIVE(pci, device->pci);
}

nvmlReturn_t cpu_nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
    return check(device, true) ?: GIVE(major, device->major) ?: GIVE(minor, device->minor);
}

nvmlReturn_t cpu_nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode)
{
    return check(device, true) ?: GIVE(mode, NVML_COMPUTEMODE_DEFAULT);
}

/* ---- What does ---- */

typedef struct Numbers {
    size_t count;
    unsigned long long values[MOST_COLUMNS]; /* 0 where there is none */
} Numbers;

static void read_numbers(char *const *columns, void *context)
{
    Numbers *numbers = context;
    for (size_t i = 0; i < numbers->count; i++)
        numbers->values[i] = strtoull(columns[i], NULL, 10);
}

nvmlReturn_t cpu_nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *mhz)
{
    Numbers clock = {.count = 1};
    nvmlReturn_t result = check(device, type < NVML_CLOCK_COUNT);
    if (!result && type <= NVML_CLOCK_SM)
        result = ask("--query-gpu=clocks.sm", device, read_numbers, &clock);
    return result
               ?: clock.values[0] ? GIVE(mhz, (unsigned)clock.values[0])
                                  : NVML_ERROR_NOT_SUPPORTED;
}

/* What the machine's other programs use counts as reserved. */
nvmlReturn_t cpu_nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    Numbers mib = {.count = 3};
    if (!memory || memory->version != nvmlMemory_v2)
        return memory ? NVML_ERROR_ARGUMENT_VERSION_MISMATCH : NVML_ERROR_INVALID_ARGUMENT;
    nvmlReturn_t result =
        check(device, true)
            ?: ask("--query-gpu=memory.total,memory.used,memory.free", device, read_numbers, &mib);
    memory->total = mib.values[0] * MIB;
    memory->used = min_u64(mib.values[1] * MIB, memory->total);
    memory->free = min_u64(mib.values[2] * MIB, memory->total - memory->used);
    memory->reserved = memory->total - memory->used - memory->free;
    return result;
}

nvmlReturn_t cpu_nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    nvmlMemory_v2_t newer = {.version = nvmlMemory_v2};
    return cpu_nvmlDeviceGetMemoryInfo_v2(device, &newer)
               ?: GIVE(memory, ((nvmlMemory_t){newer.total, newer.total - newer.used, newer.used}));
}

nvmlReturn_t cpu_nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates)
{
    Numbers busy = {.count = 1};
    return check(device, true) ?: ask("--query-gpu=utilization.gpu", device, read_numbers, &busy) ?: GIVE(rates, ((nvmlUtilization_t){(unsigned)busy.values[0], 0}));
}

typedef struct Processes {
    nvmlProcessInfo_t *list;
    unsigned count, capacity;
} Processes;

static void read_process(char *const *columns, void *context)
{
    Processes *processes = context;
    if (processes->count < processes->capacity)
        processes->list[processes->count] =
            (nvmlProcessInfo_t){(unsigned)strtoul(columns[0], NULL, 10),
                                strtoull(columns[1], NULL, 10) * MIB, UINT_MAX, UINT_MAX};
    processes->count++;
}

nvmlReturn_t cpu_nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned *count,
                                                      nvmlProcessInfo_t *list)
{
    if (!count || (*count && !list))
        return NVML_ERROR_INVALID_ARGUMENT;
    Processes processes = {list, 0, *count};
    nvmlReturn_t result =
        check(device, true)
            ?: ask("--query-compute-apps=pid,used_memory", device, read_process, &processes);
    *count = processes.count;
    return result || processes.count <= processes.capacity ? result : NVML_ERROR_INSUFFICIENT_SIZE;
}
