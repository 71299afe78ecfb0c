#include "driver/cpu/core/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/os/machine.h"
#include "base/random.h"
#include "driver/library_call.h"
#include "driver/report.h"

enum { MAX_WORKERS = 4096 };

Settings settings;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool refuse(const char *name, const char *expected)
{
    driver_say("%s is '%s'; set it to %s", name, variable(name), expected);
    return false;
}

static bool parse_number(const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && errno == 0;
}

static bool read_count(const char *name, unsigned most, unsigned *count)
{
    uint64_t number;
    const char *text = variable(name);
    if (!text)
        return true;
    if (!parse_number(text, &number) || number < 1 || number > most) {
        driver_say("%s is '%s'; set it to a number from 1 to %u", name, text, most);
        return false;
    }
    *count = (unsigned)number;
    return true;
}

/* An MPI launcher may bind a rank to cores of its own, or to a socket that it shares, or not at
 * all. In each case its fair part is the launcher's cores divided among this host's ranks. */
unsigned heddle_core_share(void)
{
    unsigned cores = machine_cores(0);
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                        "MV2_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"};
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        uint64_t ranks = variable(names[i]) ? strtoull(variable(names[i]), NULL, 10) : 0;
        if (ranks > 0) {
            uint64_t all = max_u32(cores, machine_cores(getppid()));
            return (unsigned)min_u64(cores, max_u64(1, all / ranks));
        }
    }
    return cores;
}

/* As with a GPU, the list ends at the first entry that names no device, and a repeat voids it. */
static void read_visible_devices(void)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    for (int i = 0; !list && i < (int)settings.device_count; i++)
        settings.visible[settings.visible_count++] = i;
    for (uint64_t seen = 0; list;) {
        char *end;
        long index = strtol(list, &end, 10);
        if (end == list || index < 0 || index >= (long)settings.device_count)
            return;
        if (seen >> index & 1) {
            settings.visible_count = 0;
            return;
        }
        seen |= (uint64_t)1 << index;
        settings.visible[settings.visible_count++] = (int)index;
        list = *end == ',' ? end + 1 : NULL;
    }
}

/* The program's own memory comes out of the same store, so a part is left for it. */
static bool read_memory(void)
{
    uint64_t total = machine_memory_total(), cap = UINT64_MAX;
    const char *text = variable("HEDDLE_CPU_MEMORY");
    if (text && !parse_size(text, &cap))
        return refuse("HEDDLE_CPU_MEMORY", "a size such as 512M or 4G");
    uint64_t share = total / 4 * 3 / settings.device_count;
    settings.device_memory = min_u64(cap, share - share % (1 << 20));
    if (card_is_emulated())
        settings.device_memory =
            min_u64(settings.device_memory, (uint64_t)card_model()->memory_mib << 20);
    settings.usable_memory = min_u64(total / 4 * 3, machine_memory_available() / 10 * 9);
    return true;
}

static bool read_specialize(void)
{
    static const char *const choices[] = {
        [SPECIALIZE_AUTO] = "auto", [SPECIALIZE_NEVER] = "never", [SPECIALIZE_ALWAYS] = "always"};
    const char *text = variable("HEDDLE_SPECIALIZE");
    for (size_t i = 0; text && i < ARRAY_LEN(choices); i++) {
        if (strcmp(text, choices[i]) == 0) {
            settings.specialize = (Specialize)i;
            return true;
        }
    }
    return !text || refuse("HEDDLE_SPECIALIZE", "auto, always or never");
}

static bool read_schedule(void)
{
    const char *text = variable("HEDDLE_SCHEDULE"), prefix[] = "random:";
    if (!text || strcmp(text, "default") == 0)
        return true;
    if (strcmp(text, "random") == 0)
        settings.seed = scramble(monotonic_ns() ^ (uint64_t)getpid()) >> 32;
    else if (strncmp(text, prefix, sizeof prefix - 1) != 0 ||
             !parse_number(text + sizeof prefix - 1, &settings.seed))
        return refuse("HEDDLE_SCHEDULE", "default, random or random:SEED");
    settings.shuffle = true;
    driver_say("shuffling the schedule; HEDDLE_SCHEDULE=random:%" PRIu64 " repeats it",
               settings.seed);
    return true;
}

static bool read_card(void)
{
    const char *name = variable("HEDDLE_EMULATE");
    return !name || card_choose(name) || refuse("HEDDLE_EMULATE", GPU_CARD_NAMES);
}

bool settings_read(void)
{
    const char *blocking = variable("CUDA_LAUNCH_BLOCKING");
    settings.launch_blocking = blocking && strcmp(blocking, "1") == 0;
    settings.cores = settings.workers = heddle_core_share();
    settings.device_count = 1;
    if (!read_count("HEDDLE_THREADS", MAX_WORKERS, &settings.workers) ||
        !read_count("HEDDLE_CPU_DEVICES", DEVICE_MAX_COUNT, &settings.device_count))
        return false;
    read_visible_devices();
    return read_card() && read_memory() && read_specialize() && read_schedule();
}

uint64_t schedule_random(void)
{
    static _Atomic uint64_t drawn;
    return scramble(scramble(settings.seed) + drawn++);
}
