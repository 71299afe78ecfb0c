#include "driver/cpu/memory/space.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/memory.h"
#include "driver/report.h"
#include "driver/tool.h"

#define GIB ((uint64_t)1 << 30)
#define TIB ((uint64_t)1 << 40)

Space space;

typedef struct Layout {
    uint64_t start, size, bias;
} Layout;

/* Three stretches must stay clear of the program's own mappings: the device addresses, the real
 * ones, and the bias itself, where a null pointer lands. Lying far from everything else also means
 * that no 32-bit index can carry a kernel's store into the host's data. */
static const Layout layouts[] = {
    {48 * TIB, 8 * TIB, 17 * TIB},   /* 47 bits, around AddressSanitizer's shadow and heap */
    {64 * GIB, 96 * GIB, 168 * GIB}, /* 39 bits, and ThreadSanitizer's lowest region */
};

int space_new_file(size_t size)
{
    int fd = file_size_is_allowed(size) ? descriptor_of_bytes("heddle-memory", NULL, 0) : -1;
    if (fd < 0 || ftruncate(fd, (off_t)size) == 0)
        return fd;
    close(fd);
    return -1;
}

static bool is_free(uint64_t address)
{
    void *page = (void *)(uintptr_t)address;
    return memory_map_at(page, 1, PROT_NONE, -1) && munmap(page, 1) == 0;
}

static bool fits(const Layout *layout)
{
    uint64_t last = layout->start + layout->size - SPACE_GRANULE;
    return is_free(layout->start) && is_free(last) && is_free(layout->start + layout->bias) &&
           is_free(last + layout->bias) && is_free(layout->bias);
}

static ToolRange range_of(Zone zone)
{
    return (ToolRange){space.bounds[zone], space.bounds[zone + 1]};
}

static void show_to_tools(void)
{
    tool_space = (ToolSpace){space.bias,
                             {space.bounds[0], space.bounds[ZONE_COUNT]},
                             range_of(ZONE_DEVICE),
                             range_of(ZONE_SHARED_WITH_HOST),
                             range_of(ZONE_SCRATCH)};
}

bool space_init(void)
{
    static const unsigned sixteenths[ZONE_COUNT + 1] = {0, 7, 8, 12, 15, 16};
    for (const Layout *layout = layouts; layout < layouts + ARRAY_LEN(layouts); layout++) {
        if (!fits(layout))
            continue;
        space.bias = layout->bias;
        for (int zone = 0; zone <= ZONE_COUNT; zone++)
            space.bounds[zone] = layout->start + layout->size / 16 * sixteenths[zone];
        show_to_tools();
        return true;
    }
    driver_say("there is no room for device memory in this process's address space; if it is "
               "limited (ulimit -v), raise the limit");
    return false;
}
