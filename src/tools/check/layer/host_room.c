#include "tools/check/layer/host_room.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

/* ---- The heap ---- */

/* A chunk is two words, then its block. The second word is the chunk's size, with flags; the first
 * belongs to the block before. */
enum { WORD = 8, HEADER = 2 * WORD, SMALLEST_CHUNK = 32, FLAGS = 7, IS_MAPPED = 2 };
enum { SMALLEST_MAPPED_CHUNK = 128 * 1024, WINDOW_BYTES = 4096 };

/* Other threads may shrink the heap meanwhile, and this does not fault. */
static size_t peek(uint64_t address, void *to, size_t size)
{
    ssize_t got = process_vm_readv(getpid(), &(struct iovec){to, size}, 1,
                                   &(struct iovec){(void *)(uintptr_t)address, size}, 1, 0);
    return got < 0 ? 0 : (size_t)got;
}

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
            window_size = peek(window_start = at, window, sizeof window);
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
        peek(chunk, header, sizeof header) != sizeof header)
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

/* ---- The stack ---- */

enum { LARGEST_STACK = 64 << 20 };

typedef struct Stretch {
    uint64_t start, end;
} Stretch;

static __typeof__(_Unwind_Backtrace) *walk_stack;
static __typeof__(_Unwind_GetCFA) *frame_boundary;

/* The C library loads it in the same way for backtrace(). */
static void load_unwinder(void)
{
    void *library = dlopen("libgcc_s.so.1", RTLD_NOW);
    if (!library)
        return;
    *(void **)&walk_stack = dlsym(library, "_Unwind_Backtrace");
    *(void **)&frame_boundary = dlsym(library, "_Unwind_GetCFA");
}

static _Unwind_Reason_Code cut_at_frame(struct _Unwind_Context *frame, void *data)
{
    Stretch *stretch = data;
    uint64_t boundary = frame_boundary(frame);
    if (boundary <= stretch->start)
        return _URC_NO_REASON;
    stretch->end = min_u64(stretch->end, boundary);
    return _URC_END_OF_STACK;
}

uint64_t host_room_in_frame(uint64_t start, uint64_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    Stretch stretch = {start, start + size};
    if (start - (uintptr_t)__builtin_frame_address(0) > LARGEST_STACK)
        return 0;
    pthread_once(&once, load_unwinder);
    if (walk_stack && frame_boundary)
        walk_stack(cut_at_frame, &stretch);
    return stretch.end - start < size ? stretch.end - start : 0;
}
