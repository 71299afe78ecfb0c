#include "base/os/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define UNLIMITED UINT64_MAX

/* The start of a file in /proc or /sys. */
typedef struct Page {
    char text[4096];
} Page;

static bool read_page(Page *page, const char *folder, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    int fd = length < PATH_MAX ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t got = fd >= 0 ? read(fd, page->text, sizeof page->text - 1) : 0;
    if (fd >= 0)
        close(fd);
    page->text[got > 0 ? got : 0] = '\0';
    return got > 0;
}

/* What follows `key` and any colon or space, on the line that begins with it; "" if none does. */
static const char *field(const Page *page, const char *key)
{
    for (const char *at = page->text; (at = strstr(at, key)); at++)
        if (at == page->text || at[-1] == '\n')
            return at + strlen(key) + strspn(at + strlen(key), ": \t");
    return "";
}

static uint64_t number_or(const char *text, uint64_t otherwise)
{
    return *text >= '0' && *text <= '9' ? strtoull(text, NULL, 10) : otherwise;
}

static uint64_t file_number(const char *folder, const char *name, uint64_t otherwise)
{
    Page page;
    read_page(&page, folder, name);
    return number_or(page.text, otherwise);
}

/* The least that `measure` gives for this process's cgroup and those above it, in either version
 * of the hierarchy. Inside a container only the upper end of the path exists. */
static uint64_t tightest(const char *controller, uint64_t (*measure)(const char *folder))
{
    Page groups;
    read_page(&groups, "/proc/self", "cgroup");
    uint64_t least = UNLIMITED;
    char *rest = groups.text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (!line || (*controllers && !strstr(controllers, controller)))
            continue;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s%s/", controllers, line);
        for (char *end; (end = strrchr(folder, '/')) >= folder + strlen("/sys/fs/cgroup");) {
            *end = '\0';
            least = min_u64(least, measure(folder));
        }
    }
    return least;
}

static uint64_t core_quota(const char *folder)
{
    Page page;
    uint64_t quota = file_number(folder, "cpu.cfs_quota_us", UNLIMITED);
    uint64_t period = file_number(folder, "cpu.cfs_period_us", 0);
    if (read_page(&page, folder, "cpu.max") && strchr(page.text, ' ')) {
        quota = number_or(page.text, UNLIMITED);
        period = number_or(strchr(page.text, ' ') + 1, 0);
    }
    return quota == UNLIMITED || period == 0 ? UNLIMITED : div_round_up(quota, period);
}

static uint64_t memory_limit(const char *folder)
{
    return file_number(folder, "memory.max",
                       file_number(folder, "memory.limit_in_bytes", UNLIMITED));
}

static uint64_t memory_headroom(const char *folder)
{
    uint64_t limit = memory_limit(folder);
    if (limit == UNLIMITED)
        return limit;
    Page stat;
    read_page(&stat, folder, "memory.stat");
    uint64_t used =
        file_number(folder, "memory.current", file_number(folder, "memory.usage_in_bytes", 0));
    /* Usage counts the groups below. In version 1, only the total_ figures do so too. */
    uint64_t reclaimable = max_u64(number_or(field(&stat, "total_active_file "), 0) +
                                       number_or(field(&stat, "total_inactive_file "), 0),
                                   number_or(field(&stat, "active_file "), 0) +
                                       number_or(field(&stat, "inactive_file "), 0));
    return limit - min_u64(limit, used - min_u64(used, reclaimable));
}

unsigned machine_cores(pid_t process)
{
    cpu_set_t set;
    long cores = sched_getaffinity(process, sizeof set, &set) == 0 ? CPU_COUNT(&set)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)max_u64(1, min_u64((uint64_t)cores, tightest("cpu", core_quota)));
}

uint64_t machine_memory_total(void)
{
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return min_u64(physical, tightest("memory", memory_limit));
}

uint64_t machine_memory_available(void)
{
    Page info;
    read_page(&info, "/proc", "meminfo");
    uint64_t kib = number_or(field(&info, "MemAvailable"), 0);
    return min_u64(kib ? kib * 1024 : machine_memory_total(), tightest("memory", memory_headroom));
}

void machine_cpu_model(char *name, size_t capacity)
{
    Page info;
    read_page(&info, "/proc", "cpuinfo");
    const char *model = field(&info, "model name");
    snprintf(name, capacity, "%.*s", (int)strcspn(model, "\n"), model);
}

unsigned machine_cpu_khz(void)
{
    Page info;
    uint64_t khz = file_number("/sys/devices/system/cpu/cpu0/cpufreq", "cpuinfo_max_freq", 0);
    if (khz == 0 && read_page(&info, "/proc", "cpuinfo"))
        khz = 1000 * number_or(field(&info, "cpu MHz"), 0);
    return (unsigned)khz;
}

bool parse_size(const char *text, uint64_t *bytes)
{
    /* Not strtod, whose decimal point depends on the locale. */
    if (*text < '0' || *text > '9')
        return false;
    char *end;
    double value = (double)strtoull(text, &end, 10), place = 1;
    if (*end == '.')
        for (end++; *end >= '0' && *end <= '9'; end++)
            value += (*end - '0') * (place /= 10);
    static const char units[] = "KkMmGgTt";
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit) {
        value *= (double)((uint64_t)1024 << (unit - units) / 2 * 10);
        end += 1 + (end[1] == 'i');
    }
    if ((*end && strcasecmp(end, "B") != 0) || value >= 0x1p63)
        return false;
    *bytes = (uint64_t)value;
    return true;
}

uint64_t machine_cache_bytes(void)
{
    long bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (bytes <= 0)
        bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return bytes > 0 ? (uint64_t)bytes : 0;
}

bool machine_has_debugger(void)
{
    Page status;
    read_page(&status, "/proc/self", "status");
    return strtol(field(&status, "TracerPid"), NULL, 10) != 0;
}

int machine_mpi_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                            "MV2_COMM_WORLD_RANK", "SLURM_PROCID"};
    for (size_t i = 0; i < ARRAY_LEN(variables); i++) {
        const char *text = getenv(variables[i]);
        char *end = NULL;
        long rank = text && *text ? strtol(text, &end, 10) : -1;
        if (rank >= 0 && rank <= INT32_MAX && !*end)
            return (int)rank;
    }
    return -1;
}
