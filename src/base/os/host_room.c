#include "base/os/host_room.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/library.h"
#include "base/os/memory.h"

/* In glibc's heap, a chunk is two words, then its block. The second word is the chunk's size, with
 * flags; the first belongs to the block before. */
enum { WORD = 8, HEADER = 2 * WORD, SMALLEST_CHUNK = 32, FLAGS = 7, IS_MAPPED = 2 };
enum { SMALLEST_MAPPED_CHUNK = 128 * 1024, WINDOW_BYTES = 4096 };

static uint64_t heap_start(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[256];
    uint64_t start = 0;
    while (maps && !start && fgets(line, sizeof line, maps))
        if (strstr(line, " [heap]\n"))
            start = strtoull(line, NULL, 16);
    if (maps)
        fclose(maps);
    return start;
}

/* Data can look like a header, so follow the chunks from the first. */
static bool is_chunk_of_heap(uint64_t chunk)
{
    uint64_t window[WINDOW_BYTES / WORD], window_start = 0, window_size = 0;
    uint64_t at = chunk < (uintptr_t)sbrk(0) ? heap_start() : 0;
    while (at && at < chunk) {
        if (at + HEADER > window_start + window_size)
            window_size = memory_peek(window_start = at, window, sizeof window);
        uint64_t size = window_size ? window[(at - window_start) / WORD + 1] & ~(uint64_t)FLAGS : 0;
        if (size < SMALLEST_CHUNK || size % HEADER || size > chunk - at)
            return false;
        at += size;
    }
    return at == chunk;
}

uint64_t host_room_in_block(uint64_t start, uint64_t size)
{
    uint64_t chunk = start - HEADER, header[2], page = (uint64_t)getpagesize();
    if (size < SMALLEST_CHUNK - WORD || start % HEADER ||
        memory_peek(chunk, header, sizeof header) != sizeof header)
        return 0;
    uint64_t chunk_size = header[1] & ~(uint64_t)FLAGS;
    bool is_mapped = (header[1] & FLAGS) == IS_MAPPED;
    uint64_t room = chunk_size - (is_mapped ? HEADER : WORD);
    if (chunk_size < SMALLEST_CHUNK || chunk_size % HEADER || room >= size)
        return 0;
    if (is_mapped)
        return !header[0] && (chunk | chunk_size) % page == 0 && chunk_size >= SMALLEST_MAPPED_CHUNK
                   ? room
                   : 0;
    return is_chunk_of_heap(chunk) ? room : 0;
}

uint64_t host_room_in_frame(uint64_t start, uint64_t size)
{
    uint64_t end = stack_frame_end(start);
    return end && end - start < size ? end - start : 0;
}
