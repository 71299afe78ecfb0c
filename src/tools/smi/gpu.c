/* NVIDIA's GPUs, from the management library that comes with their driver. */
#include <dlfcn.h>

#include "base/os/library.h"
#include "tools/smi/snapshot.h"

typedef struct NvmlDevice *Gpu;

typedef struct NvmlPci {
    char short_bus_id[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char bus_id[32];
} NvmlPci;

typedef struct NvmlMemory {
    unsigned version;
    unsigned long long total, reserved, free, used;
} NvmlMemory;

typedef struct NvmlProcess {
    unsigned pid;
    unsigned long long memory;
    unsigned gpu_instance, compute_instance;
} NvmlProcess;

enum { TEXT_SIZE = 128, MAX_PROCESSES = 1024, ECC_UNCORRECTED = 1, ECC_VOLATILE = 0 };

static void *nvml;

/* Whether the function exists and succeeds. `Types` is its parameter list. */
#define ASK(name, Types, ...)                                \
    ({                                                       \
        __typeof__(int Types) *function = dlsym(nvml, name); \
        function &&function(__VA_ARGS__) == 0;               \
    })

typedef enum Form { TEXT, NUMBER, SELECTED_NUMBER, MILLIWATTS, SWITCH, PERFORMANCE, MODE } Form;

static const struct Question {
    int field;
    Form form;
    const char *function;
    int selector;
} questions[] = {
    // clang-format off
    {FIELD_NAME,                TEXT,            "nvmlDeviceGetName", 0},
    {FIELD_UUID,                TEXT,            "nvmlDeviceGetUUID", 0},
    {FIELD_SERIAL,              TEXT,            "nvmlDeviceGetSerial", 0},
    {FIELD_VBIOS,               TEXT,            "nvmlDeviceGetVbiosVersion", 0},
    {FIELD_FAN,                 NUMBER,          "nvmlDeviceGetFanSpeed", 0},
    {FIELD_PCIE_GENERATION,     NUMBER,          "nvmlDeviceGetCurrPcieLinkGeneration", 0},
    {FIELD_MAX_PCIE_GENERATION, NUMBER,          "nvmlDeviceGetMaxPcieLinkGeneration", 0},
    {FIELD_PCIE_WIDTH,          NUMBER,          "nvmlDeviceGetCurrPcieLinkWidth", 0},
    {FIELD_MAX_PCIE_WIDTH,      NUMBER,          "nvmlDeviceGetMaxPcieLinkWidth", 0},
    {FIELD_TEMPERATURE,         SELECTED_NUMBER, "nvmlDeviceGetTemperature", 0},
    {FIELD_GRAPHICS_CLOCK,      SELECTED_NUMBER, "nvmlDeviceGetClockInfo", 0},
    {FIELD_SM_CLOCK,            SELECTED_NUMBER, "nvmlDeviceGetClockInfo", 1},
    {FIELD_MEMORY_CLOCK,        SELECTED_NUMBER, "nvmlDeviceGetClockInfo", 2},
    {FIELD_MAX_GRAPHICS_CLOCK,  SELECTED_NUMBER, "nvmlDeviceGetMaxClockInfo", 0},
    {FIELD_MAX_SM_CLOCK,        SELECTED_NUMBER, "nvmlDeviceGetMaxClockInfo", 1},
    {FIELD_MAX_MEMORY_CLOCK,    SELECTED_NUMBER, "nvmlDeviceGetMaxClockInfo", 2},
    {FIELD_POWER,               MILLIWATTS,      "nvmlDeviceGetPowerUsage", 0},
    {FIELD_POWER_LIMIT,         MILLIWATTS,      "nvmlDeviceGetPowerManagementLimit", 0},
    {FIELD_PERSISTENCE,         SWITCH,          "nvmlDeviceGetPersistenceMode", 0},
    {FIELD_DISPLAY,             SWITCH,          "nvmlDeviceGetDisplayActive", 0},
    {FIELD_PSTATE,              PERFORMANCE,     "nvmlDeviceGetPerformanceState", 0},
    {FIELD_COMPUTE_MODE,        MODE,            "nvmlDeviceGetComputeMode", 0},
    // clang-format on
};

static const char *switch_text(unsigned on)
{
    return on ? "Enabled" : "Disabled";
}

static const char *answer(Arena *arena, Gpu gpu, const struct Question *question)
{
    static const char *const modes[] = {"Default", "Exclusive_Thread", "Prohibited",
                                        "Exclusive_Process"};
    if (question->form == TEXT) {
        char *text = ARENA_ARRAY(arena, char, TEXT_SIZE + 1);
        return ASK(question->function, (Gpu, char *, unsigned), gpu, text, TEXT_SIZE) ? text : NULL;
    }
    unsigned value = 0;
    if (question->form == SELECTED_NUMBER
            ? !ASK(question->function, (Gpu, int, unsigned *), gpu, question->selector, &value)
            : !ASK(question->function, (Gpu, unsigned *), gpu, &value))
        return NULL;
    switch (question->form) {
    case MILLIWATTS: return arena_printf(arena, "%.2f", value / 1000.0);
    case SWITCH: return switch_text(value);
    case PERFORMANCE: return arena_printf(arena, "P%u", value);
    case MODE: return value < ARRAY_LEN(modes) ? modes[value] : NULL;
    default: return arena_printf(arena, "%u", value);
    }
}

static void read_memory(Arena *arena, Gpu gpu, const char **fields)
{
    NvmlMemory memory = {.version = sizeof memory | 2 << 24};
    unsigned long long older[3];
    if (ASK("nvmlDeviceGetMemoryInfo_v2", (Gpu, NvmlMemory *), gpu, &memory))
        fields[FIELD_MEMORY_RESERVED] = mebibytes(arena, memory.reserved);
    else if (ASK("nvmlDeviceGetMemoryInfo", (Gpu, void *), gpu, older))
        memory = (NvmlMemory){.total = older[0], .free = older[1], .used = older[2]};
    else
        return;
    fields[FIELD_MEMORY_TOTAL] = mebibytes(arena, memory.total);
    fields[FIELD_MEMORY_USED] = mebibytes(arena, memory.used);
    fields[FIELD_MEMORY_FREE] = mebibytes(arena, memory.free);
}

static void read_processes(Arena *arena, Gpu gpu, Card *card)
{
    NvmlProcess *list = ARENA_ARRAY(arena, NvmlProcess, MAX_PROCESSES);
    unsigned count = MAX_PROCESSES;
    if (ASK("nvmlDeviceGetComputeRunningProcesses_v3", (Gpu, unsigned *, NvmlProcess *), gpu,
            &count, list))
        for (unsigned i = 0; i < count; i++)
            card_add_process(arena, card, list[i].pid, list[i].memory);
}

static Card describe(Arena *arena, Gpu gpu)
{
    Card card = {0};
    const char **fields = card.fields;
    for (size_t i = 0; i < ARRAY_LEN(questions); i++)
        fields[questions[i].field] = answer(arena, gpu, &questions[i]);
    NvmlPci pci;
    unsigned pair[2];
    unsigned long long errors;
    if (ASK("nvmlDeviceGetPciInfo_v3", (Gpu, NvmlPci *), gpu, &pci))
        fields[FIELD_BUS_ID] = arena_strndup(arena, pci.bus_id, sizeof pci.bus_id);
    if (ASK("nvmlDeviceGetCudaComputeCapability", (Gpu, void *, void *), gpu, pair, pair + 1))
        fields[FIELD_CAPABILITY] = arena_printf(arena, "%u.%u", pair[0], pair[1]);
    if (ASK("nvmlDeviceGetMigMode", (Gpu, void *, void *), gpu, pair, pair + 1))
        fields[FIELD_MIG] = switch_text(pair[0]);
    if (ASK("nvmlDeviceGetUtilizationRates", (Gpu, void *), gpu, pair)) {
        fields[FIELD_UTILIZATION] = arena_printf(arena, "%u", pair[0]);
        fields[FIELD_MEMORY_UTILIZATION] = arena_printf(arena, "%u", pair[1]);
    }
    if (ASK("nvmlDeviceGetTotalEccErrors", (Gpu, int, int, void *), gpu, ECC_UNCORRECTED,
            ECC_VOLATILE, &errors))
        fields[FIELD_ECC_ERRORS] = arena_printf(arena, "%llu", errors);
    read_memory(arena, gpu, fields);
    read_processes(arena, gpu, &card);
    return card;
}

const char *snapshot_gpus(Snapshot *snapshot)
{
    static bool started;
    Arena *arena = snapshot->arena;
    const char *why;
    nvml = nvml ?: library_open_genuine("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL, &why);
    if (!nvml)
        return "NVIDIA's driver is not installed: libnvidia-ml.so.1 was not found";
    if (!started && !(started = ASK("nvmlInit_v2", (void))))
        return "NVIDIA's driver does not answer";
    unsigned count = 0;
    ASK("nvmlDeviceGetCount_v2", (unsigned *), &count);
    for (unsigned i = 0; i < count; i++) {
        Gpu gpu;
        bool answers = ASK("nvmlDeviceGetHandleByIndex_v2", (unsigned, Gpu *), i, &gpu);
        VEC_PUSH(arena, &snapshot->cards, answers ? describe(arena, gpu) : (Card){0});
    }
    char *version = ARENA_ARRAY(arena, char, TEXT_SIZE + 1);
    ASK("nvmlSystemGetDriverVersion", (char *, unsigned), version, TEXT_SIZE);
    ASK("nvmlSystemGetCudaDriverVersion", (int *), &snapshot->cuda_version);
    snapshot->driver_version = version;
    return count ? NULL : "NVIDIA's driver has no GPU";
}
