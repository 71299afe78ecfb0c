#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tools/smi/views.h"

// clang-format off
static const char
    rule[] =          "+-----------------------------------------------------------------------------------------+",
    column_rule[] =   "+-----------------------------------------+------------------------+----------------------+",
    card_heading[] =  "| GPU  Name                 Persistence-M | Bus-Id          Disp.A | Volatile Uncorr. ECC |\n"
                      "| Fan  Temp   Perf          Pwr:Usage/Cap |           Memory-Usage | GPU-Util  Compute M. |\n"
                      "|                                         |                        |               MIG M. |\n"
                      "|=========================================+========================+======================|",
    user_heading[] =  "| Processes:                                                                              |\n"
                      "|  GPU   GI   CI              PID   Type   Process name                        GPU Memory |\n"
                      "|        ID   ID                                                               Usage      |\n"
                      "|=========================================================================================|";
// clang-format on

static const char *or_absent(const char *value)
{
    return value ? value : "N/A";
}

static const char *whole(Arena *arena, const char *number, const char *unit)
{
    return number ? arena_printf(arena, "%.0f%s", floor(strtod(number, NULL)), unit) : "N/A";
}

static const char *on_or_off(const char *value)
{
    return !value ? "N/A" : strcmp(value, "Enabled") == 0 ? "On" : "Off";
}

static const char *short_mode(const char *mode)
{
    return mode && strcmp(mode, "Exclusive_Process") == 0 ? "E. Process" : or_absent(mode);
}

static void print_card(Arena *arena, const char *const *f)
{
    const char *name = or_absent(f[FIELD_NAME]);
    printf("| %3s  %-30s%3s  |   %16s %3s | %20s |\n", f[FIELD_INDEX],
           strlen(name) > 29 ? arena_printf(arena, "%.26s...", name) : name,
           on_or_off(f[FIELD_PERSISTENCE]), or_absent(f[FIELD_BUS_ID]), on_or_off(f[FIELD_DISPLAY]),
           or_absent(f[FIELD_ECC_ERRORS]));
    printf("|%4s %5s %5s %15s / %5s | %10s / %9s | %7s %12.12s |\n",
           whole(arena, f[FIELD_FAN], "%"), whole(arena, f[FIELD_TEMPERATURE], "C"),
           or_absent(f[FIELD_PSTATE]), whole(arena, f[FIELD_POWER], "W"),
           whole(arena, f[FIELD_POWER_LIMIT], "W"), whole(arena, f[FIELD_MEMORY_USED], "MiB"),
           whole(arena, f[FIELD_MEMORY_TOTAL], "MiB"), whole(arena, f[FIELD_UTILIZATION], "%"),
           short_mode(f[FIELD_COMPUTE_MODE]));
    printf("|%41s|%24s| %20s |\n%s\n", "", "", or_absent(f[FIELD_MIG]), column_rule);
}

static void print_process(Arena *arena, const Card *card, const Process *process)
{
    enum { WIDTH = 35 };
    size_t length = strlen(process->name);
    printf("| %4s   N/A  N/A %15u      C   %-*s %10s |\n", card->fields[FIELD_INDEX], process->pid,
           WIDTH,
           length > WIDTH ? arena_printf(arena, "...%s", process->name + length - (WIDTH - 3))
                          : process->name,
           whole(arena, process->memory, "MiB"));
}

void view_table(const Snapshot *snapshot)
{
    Arena *arena = snapshot->arena;
    time_t now = time(NULL);
    char date[64];
    strftime(date, sizeof date, "%a %b %e %H:%M:%S %Y", localtime(&now));
    printf("%s\n%s\n| HEDDLE-SMI %-22s Driver Version: %-14s CUDA Version: %-8s |\n%s\n%s\n", date,
           rule, HEDDLE_VERSION, snapshot->driver_version,
           arena_printf(arena, "%d.%d", snapshot->cuda_version / 1000,
                        snapshot->cuda_version % 1000 / 10),
           column_rule, card_heading);
    VEC_FOR_EACH (card, &snapshot->cards)
        print_card(arena, card->fields);

    printf("\n%s\n%s\n", rule, user_heading);
    bool any = false;
    VEC_FOR_EACH (card, &snapshot->cards) {
        VEC_FOR_EACH (process, &card->processes)
            print_process(arena, card, process);
        any |= card->processes.count > 0;
    }
    if (!any)
        printf("|  %-87s|\n", "No running processes found");
    puts(rule);
}

void view_list(const Snapshot *snapshot)
{
    VEC_FOR_EACH (card, &snapshot->cards)
        printf("GPU %s: %s (UUID: %s)\n", card->fields[FIELD_INDEX],
               or_absent(card->fields[FIELD_NAME]), or_absent(card->fields[FIELD_UUID]));
}
