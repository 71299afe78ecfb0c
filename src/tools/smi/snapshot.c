#include "tools/smi/snapshot.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/os/process.h"

const char *mebibytes(Arena *arena, uint64_t bytes)
{
    return arena_printf(arena, "%llu", (unsigned long long)div_round_up(bytes, 1 << 20));
}

void card_add_process(Arena *arena, Card *card, unsigned pid, uint64_t bytes)
{
    char command[PATH_MAX];
    bool named = process_command_line((pid_t)pid, command, sizeof command);
    /* The name is another program's to choose, and is about to reach a terminal. */
    for (char *c = command; named && *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    VEC_PUSH(arena, &card->processes,
             (Process){pid, named ? arena_strdup(arena, command) : "[Not Found]",
                       bytes == UINT64_MAX ? NULL : mebibytes(arena, bytes)});
}

static const char *timestamp(Arena *arena)
{
    struct timespec now;
    char text[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y/%m/%d %H:%M:%S", localtime(&now.tv_sec));
    return arena_printf(arena, "%s.%03ld", text, now.tv_nsec / 1000000);
}

static const char *read_chosen_source(Snapshot *snapshot)
{
    const char *choice = getenv("HEDDLE_DEVICE");
    if (!choice || !*choice || strcmp(choice, "auto") == 0)
        return snapshot_gpus(snapshot) ? snapshot_cpus(snapshot) : NULL;
    if (strcmp(choice, "gpu") == 0)
        return snapshot_gpus(snapshot);
    return strcmp(choice, "cpu") == 0 ? snapshot_cpus(snapshot)
                                      : "HEDDLE_DEVICE must be auto, cpu or gpu";
}

const char *snapshot_take(Snapshot *snapshot)
{
    const char *problem = read_chosen_source(snapshot), *now = timestamp(snapshot->arena);
    for (unsigned i = 0; i < snapshot->cards.count; i++) {
        const char **fields = snapshot->cards.items[i].fields;
        fields[FIELD_TIMESTAMP] = now;
        fields[FIELD_DRIVER_VERSION] = snapshot->driver_version;
        fields[FIELD_COUNT] = arena_printf(snapshot->arena, "%u", snapshot->cards.count);
        fields[FIELD_INDEX] = arena_printf(snapshot->arena, "%u", i);
    }
    return problem;
}
