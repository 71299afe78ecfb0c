/* The CPU devices, from the records that each process using them keeps. */
#include <stdlib.h>

#include "base/os/machine.h"
#include "driver/cpu/core/usage.h"
#include "tools/smi/snapshot.h"

enum { MAX_PROCESSES = 1024, SAMPLES = 50, SAMPLE_NS = 2000000 };

typedef struct Users {
    ProcessUsage list[MAX_PROCESSES];
    unsigned busy[MAX_PROCESSES]; /* workers, summed over the samples */
    size_t count;
} Users;

static bool uses(const Usage *record, int device)
{
    return record->contexts[device] || record->memory[device];
}

static void sample(Users *users)
{
    for (int round = 0; users->count && round < SAMPLES; round++) {
        for (size_t i = 0; i < users->count; i++)
            users->busy[i] += users->list[i].usage->busy_workers;
        sleep_ns(SAMPLE_NS);
    }
}

/* Like nvidia-smi, this shows every device: all that are asked for, or else all that are in use. */
static void choose_devices(Arena *arena, const Users *users)
{
    int count = 1;
    for (size_t i = 0; i < users->count; i++)
        for (int device = count; device < DEVICE_MAX_COUNT; device++)
            count = uses(users->list[i].usage, device) ? device + 1 : count;
    setenv("HEDDLE_CPU_DEVICES", arena_printf(arena, "%d", count), false);
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("HEDDLE_SCHEDULE");
}

static const char *uuid_text(Arena *arena, const CUuuid *uuid)
{
    const char *text = "CPU";
    for (int i = 0; i < 16; i++)
        text = arena_printf(arena, "%s%s%02x", text, 0x551 >> i & 1 ? "-" : "",
                            (unsigned char)uuid->bytes[i]);
    return text;
}

static Card describe(Arena *arena, int device, const Users *users)
{
    char name[256], bus[32];
    CUuuid uuid;
    size_t total;
    cpu_cuDeviceGetName(name, sizeof name, device);
    cpu_cuDeviceGetPCIBusId(bus, sizeof bus, device);
    cpu_cuDeviceGetUuid(&uuid, device);
    cpu_cuDeviceTotalMem(&total, device);

    Card card = {0};
    uint64_t used = 0, busy = 0;
    for (size_t i = 0; i < users->count; i++) {
        const Usage *record = users->list[i].usage;
        if (!uses(record, device))
            continue;
        card_add_process(arena, &card, users->list[i].pid, record->memory[device]);
        used += record->memory[device];
        busy += users->busy[i];
    }
    uint64_t available = min_u64(total - min_u64(used, total), machine_memory_available());
    unsigned utilization = min_u64(100, 100 * busy / SAMPLES / machine_cores(0));
    card.fields[FIELD_NAME] = arena_strdup(arena, name);
    card.fields[FIELD_UUID] = uuid_text(arena, &uuid);
    card.fields[FIELD_BUS_ID] = arena_printf(arena, "0000%s", bus);
    card.fields[FIELD_CAPABILITY] =
        arena_printf(arena, "%u.%u", card_model()->arch / 10, card_model()->arch % 10);
    card.fields[FIELD_MEMORY_TOTAL] = mebibytes(arena, total);
    card.fields[FIELD_MEMORY_USED] = mebibytes(arena, used);
    card.fields[FIELD_MEMORY_FREE] = mebibytes(arena, available >> 20 << 20);
    card.fields[FIELD_UTILIZATION] = arena_printf(arena, "%u", utilization);
    card.fields[FIELD_COMPUTE_MODE] = "Default";
    unsigned khz = machine_cpu_khz();
    card.fields[FIELD_SM_CLOCK] = khz ? arena_printf(arena, "%u", khz / 1000) : NULL;
    return card;
}

const char *snapshot_cpus(Snapshot *snapshot)
{
    Arena *arena = snapshot->arena;
    Users *users = ARENA_NEW(arena, Users);
    users->count = usage_list(users->list, MAX_PROCESSES);
    sample(users);
    choose_devices(arena, users);
    int count = 0;
    bool started = !cpu_cuInit(0) && !cpu_cuDeviceGetCount(&count);
    for (int device = 0; device < count; device++)
        VEC_PUSH(arena, &snapshot->cards, describe(arena, device, users));
    usage_list_close(users->list, users->count);
    snapshot->driver_version = HEDDLE_VERSION;
    snapshot->cuda_version = CUDA_VERSION;
    return started ? NULL : "the CPU device did not start";
}
