/* What a launch remembers of the accesses to each 4-byte word: the last write, and two others that
 * a later write could race with.
 *
 * Most global memory is only ever touched by neighbouring lanes at neighbouring addresses. Their
 * stamps differ only in the thread, so one run stands for up to 16 of them. A run turns into the
 * stamps of its words when an access needs those. */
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
    HISTORY_PAGE_WORDS = 256,
    HISTORY_ALIGNMENT = 32, /* of the address at which one begins: that of the widest access */
};

static inline uint32_t stamp_thread(Stamp stamp)
{
    return (stamp & STAMP_THREAD) >> STAMP_THREAD_SHIFT;
}

/* Other workers use the same cells, with no lock. */
static inline Stamp stamp_peek(const Stamp *cell)
{
    return __atomic_load_n(cell, __ATOMIC_ACQUIRE);
}

static inline void stamp_poke(Stamp *cell, Stamp stamp)
{
    __atomic_store_n(cell, stamp, __ATOMIC_RELEASE);
}

/* The stamps of consecutive words: writes[i], then writes[i + stride] and writes[i + 2 * stride].
 */
typedef struct Cells {
    Stamp *writes;
    size_t stride;
} Cells;

/* The stamps of words that start or end a line, from a plain access to whole words; 0 for none. It
 * is the stamp of the word at that end of the line, with a length and a shift in place of the bytes
 * and the strength. Each thread has 1 << shift words. */
typedef Stamp Run;

enum { LINE_WORDS = 16 };
typedef enum LineEnd { LINE_HEAD, LINE_TAIL } LineEnd;

/* No two of a kind overlap. */
typedef struct Line {
    Run writes[2], reads[2]; /* by LineEnd */
} Line;

/* STAMP_WRITES only keeps it from being 0. */
static inline Run run_of(Stamp stamp, uint32_t words, unsigned shift)
{
    return (stamp & ~low_bits(STAMP_SPOT_SHIFT)) | shift << STAMP_STRENGTH_SHIFT |
           (words - 1) << STAMP_BYTES_SHIFT | STAMP_WRITES;
}

static inline uint32_t run_words(Run run)
{
    return run ? ((run & STAMP_BYTES) >> STAMP_BYTES_SHIFT) + 1 : 0;
}

/* Pages of stamps, which appear as they are needed. Any thread may ask for one. */
typedef struct PageTable {
    size_t page_words, stride;
    _Atomic(Stamp *) *pages;
    uint32_t *used; /* the indices of the pages that there are */
    _Atomic uint32_t used_count;
} PageTable;

/* Of one object. A page of `lines` has half of them in each of its first two planes. */
typedef struct History {
    PageTable words, lines;
} History;

enum {
    PLANE_LINES = HISTORY_PAGE_WORDS * sizeof(Stamp) / sizeof(Line),
    LINE_PAGE_WORDS = 2 * PLANE_LINES * LINE_WORDS,
};

void history_begin(History *history, uint64_t bytes);
/* Does nothing to one that was never begun. */
void history_end(History *history);

/* For the functions below. */
Stamp *history_add_page(PageTable *table, size_t index);
void history_expand_line(Line *line, Cells cells);

static inline Stamp *history_find_page(const PageTable *table, size_t index)
{
    return atomic_load_explicit(&table->pages[index], memory_order_acquire);
}

static inline Stamp *history_page(PageTable *table, size_t index)
{
    Stamp *page = history_find_page(table, index);
    return page ? page : history_add_page(table, index);
}

static inline Line *history_line_in(const History *history, Stamp *page, size_t word)
{
    size_t line = word % LINE_PAGE_WORDS / LINE_WORDS;
    return (Line *)(page + line / PLANE_LINES * history->lines.stride) + line % PLANE_LINES;
}

/* NULL if the word has cells, which must then be used. */
static inline Line *history_line(History *history, size_t word)
{
    if (!history->lines.pages || history_find_page(&history->words, word / HISTORY_PAGE_WORDS))
        return NULL;
    return history_line_in(history, history_page(&history->lines, word / LINE_PAGE_WORDS), word);
}

/* They are up to date as far as the end of the word's line. */
static inline Cells history_cells(History *history, size_t word)
{
    Stamp *page = history_page(&history->words, word / HISTORY_PAGE_WORDS);
    Cells cells = {page + word % HISTORY_PAGE_WORDS, history->words.stride};
    Stamp *lines =
        history->lines.pages ? history_find_page(&history->lines, word / LINE_PAGE_WORDS) : NULL;
    Line *line = lines ? history_line_in(history, lines, word) : NULL;
    if (line && (line->writes[0] | line->writes[1] | line->reads[0] | line->reads[1]))
        history_expand_line(line, (Cells){cells.writes - word % LINE_WORDS, cells.stride});
    return cells;
}
