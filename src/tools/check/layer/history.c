#include "tools/check/layer/history.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/memory.h"
#include "tools/check/layer/options.h"

/* A slab is three planes, so that the third, which few words need, is mostly never touched. The odd
 * size keeps a word's stamps out of each other's cache sets. */
enum { SLAB_PAGES = 4096, PLANE_STAMPS = SLAB_PAGES * HISTORY_PAGE_WORDS + 264, PLANES = 3 };

static Lock lock;
static Stamp *free_pages; /* each holds the next in its first stamp */
static Stamp *slab;
static size_t slab_pages_left;

/* Needs the lock. */
static Stamp *take_from_slab(void)
{
    if (!slab_pages_left) {
        slab = memory_reserve(PLANES * PLANE_STAMPS * sizeof *slab);
        if (!slab)
            check_give_up("allocate its records (try a smaller problem, or --skip race)");
        memory_prefer_huge_pages(slab, 2 * PLANE_STAMPS * sizeof *slab, true);
        slab_pages_left = SLAB_PAGES;
    }
    return slab + (SLAB_PAGES - slab_pages_left--) * HISTORY_PAGE_WORDS;
}

/* A fresh page is cleared too, so that no page fault comes between a check and its record. */
static Stamp *take_page(void)
{
    lock_acquire(&lock);
    Stamp *page = free_pages;
    if (page)
        free_pages = (Stamp *)(uintptr_t)*page;
    else
        page = take_from_slab();
    lock_release(&lock);
    memset(page, 0, HISTORY_PAGE_WORDS * sizeof *page);
    memset(page + PLANE_STAMPS, 0, HISTORY_PAGE_WORDS * sizeof *page);
    return page;
}

/* An object that is less than a page has memory of just its size, and no lines. */
static bool is_small(const PageTable *table)
{
    return table->page_words < HISTORY_PAGE_WORDS;
}

static void give_back(const PageTable *table, Stamp *page)
{
    if (is_small(table)) {
        free(page);
        return;
    }
    lock_acquire(&lock);
    *page = (uintptr_t)free_pages;
    free_pages = page;
    lock_release(&lock);
}

static void begin_table(PageTable *table, size_t page_words, size_t page_count)
{
    table->page_words = page_words;
    table->stride = is_small(table) ? page_words : PLANE_STAMPS;
    table->pages = check_alloc(page_count, sizeof *table->pages);
    table->used = check_alloc(page_count, sizeof *table->used);
}

void history_begin(History *history, uint64_t bytes)
{
    size_t words = div_round_up(bytes, WORD_BYTES);
    begin_table(&history->words, min_u64(words, HISTORY_PAGE_WORDS),
                div_round_up(words, HISTORY_PAGE_WORDS));
    if (!is_small(&history->words))
        begin_table(&history->lines, HISTORY_PAGE_WORDS, div_round_up(words, LINE_PAGE_WORDS));
}

Stamp *history_add_page(PageTable *table, size_t index)
{
    Stamp *page =
        is_small(table) ? check_alloc(PLANES * table->page_words, sizeof *page) : take_page();
    Stamp *known = NULL;
    if (atomic_compare_exchange_strong(&table->pages[index], &known, page)) {
        table->used[table->used_count++] = (uint32_t)index;
        return page;
    }
    give_back(table, page);
    return known;
}

/* Another worker may be doing the same, or be just about to add a run, which then stays for the
 * next access to find. */
static void expand_run(Run *cell, LineEnd end, Stamp kind, Stamp *stamps)
{
    Run run = stamp_peek(cell);
    Stamp at_end = (run & ~low_bits(STAMP_SPOT_SHIFT)) | STAMP_BYTES | kind;
    for (uint32_t i = 0; i < run_words(run); i++) {
        Stamp threads = (Stamp)(i >> (run >> STAMP_STRENGTH_SHIFT & 3)) << STAMP_THREAD_SHIFT;
        Stamp *word = &stamps[end == LINE_HEAD ? i : LINE_WORDS - 1 - i];
        if (!stamp_peek(word))
            stamp_poke(word, end == LINE_HEAD ? at_end + threads : at_end - threads);
    }
    if (run)
        __atomic_compare_exchange_n(cell, &run, 0, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

void history_expand_line(Line *line, Cells cells)
{
    for (LineEnd end = LINE_HEAD; end <= LINE_TAIL; end++) {
        expand_run(&line->writes[end], end, STAMP_WRITES, cells.writes);
        expand_run(&line->reads[end], end, 0, cells.writes + cells.stride);
    }
}

static void end_table(PageTable *table)
{
    for (uint32_t i = table->used_count; i-- > 0;)
        give_back(table, table->pages[table->used[i]]);
    free((void *)table->pages);
    free(table->used);
}

void history_end(History *history)
{
    end_table(&history->words);
    end_table(&history->lines);
    *history = (History){0};
}
