/* What a launch remembers of the accesses to each 4-byte word: the last write, and two others that
 * a later write could race with. */
#pragma once

#include "base/sync.h"

/* One access; 0 for none. Its fields, from the top: block, time in the block, thread, spot,
 * strength, the word's bytes that it covers, and two flags. */
typedef uint64_t Stamp;

enum {
    STAMP_HAS_SECOND = 1, /* of a word's first other access: its second is in use */
    STAMP_WRITES = 2,
    STAMP_BYTES_SHIFT = 2,
    STAMP_STRENGTH_SHIFT = 6,
    STAMP_SPOT_SHIFT = 8,
    STAMP_THREAD_SHIFT = 20,
    STAMP_TIME_SHIFT = 30,
    STAMP_BYTES = 15 << STAMP_BYTES_SHIFT,
    STAMP_THREAD = 1023 << STAMP_THREAD_SHIFT,
    WORD_BYTES = 4,
    HISTORY_PAGE_WORDS = 1024,
};

static inline uint32_t stamp_thread(Stamp stamp)
{
    return (stamp & STAMP_THREAD) >> STAMP_THREAD_SHIFT;
}

/* The stamps of consecutive words: writes[i], then writes[i + stride] and writes[i + 2 * stride].
 */
typedef struct Cells {
    Stamp *writes;
    size_t stride;
} Cells;

/* Of one object. Pages appear as they are needed, and any thread may ask for one. */
typedef struct History {
    size_t words, stride;
    _Atomic(Stamp *) *pages;
    uint32_t *used; /* the indices of the pages that there are */
    _Atomic uint32_t used_count;
} History;

void history_begin(History *history, uint64_t bytes);
Stamp *history_add_page(History *history, size_t index);
/* Does nothing to one that was never begun. */
void history_end(History *history);

static inline Cells history_cells(History *history, size_t word)
{
    size_t index = word / HISTORY_PAGE_WORDS;
    Stamp *page = atomic_load_explicit(&history->pages[index], memory_order_acquire);
    page = page ? page : history_add_page(history, index);
    return (Cells){page + word % HISTORY_PAGE_WORDS, history->stride};
}
