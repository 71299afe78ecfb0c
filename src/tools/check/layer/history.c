#include "tools/check/layer/history.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/memory.h"
#include "tools/check/layer/options.h"

/* A slab is three planes, so that the third, which few words need, is mostly never touched. The odd
 * size keeps a word's stamps out of each other's cache sets. */
enum { SLAB_PAGES = 1024, PLANE_STAMPS = SLAB_PAGES * HISTORY_PAGE_WORDS + 264, PLANES = 3 };

static Lock lock;
static Stamp *free_pages; /* each holds the next in its first stamp */
static Stamp *slab;
static size_t slab_pages_left;

static Stamp *take_page(void)
{
    lock_acquire(&lock);
    Stamp *page = free_pages;
    if (page) {
        free_pages = (Stamp *)(uintptr_t)*page;
        lock_release(&lock);
        memset(page, 0, HISTORY_PAGE_WORDS * sizeof *page);
        memset(page + PLANE_STAMPS, 0, HISTORY_PAGE_WORDS * sizeof *page);
        return page;
    }
    if (!slab_pages_left) {
        slab = memory_reserve(PLANES * PLANE_STAMPS * sizeof *slab);
        if (!slab)
            check_give_up("allocate its records (try a smaller problem, or --skip race)");
        memory_prefer_huge_pages(slab, 2 * PLANE_STAMPS * sizeof *slab, true);
        slab_pages_left = SLAB_PAGES;
    }
    page = slab + (SLAB_PAGES - slab_pages_left--) * HISTORY_PAGE_WORDS;
    lock_release(&lock);
    return page;
}

/* One that is less than a page has memory of just its size. */
static bool is_small(const History *history)
{
    return history->words < HISTORY_PAGE_WORDS;
}

static void give_back(const History *history, Stamp *page)
{
    if (is_small(history)) {
        free(page);
        return;
    }
    lock_acquire(&lock);
    *page = (uintptr_t)free_pages;
    free_pages = page;
    lock_release(&lock);
}

void history_begin(History *history, uint64_t bytes)
{
    history->words = div_round_up(bytes, WORD_BYTES);
    history->stride = is_small(history) ? history->words : PLANE_STAMPS;
    size_t page_count = div_round_up(history->words, HISTORY_PAGE_WORDS);
    history->pages = check_alloc(page_count, sizeof *history->pages);
    history->used = check_alloc(page_count, sizeof *history->used);
}

Stamp *history_add_page(History *history, size_t index)
{
    Stamp *page =
        is_small(history) ? check_alloc(PLANES * history->words, sizeof *page) : take_page();
    Stamp *known = NULL;
    if (atomic_compare_exchange_strong(&history->pages[index], &known, page)) {
        history->used[history->used_count++] = (uint32_t)index;
        return page;
    }
    give_back(history, page);
    return known;
}

void history_end(History *history)
{
    for (uint32_t i = history->used_count; i-- > 0;)
        give_back(history, history->pages[history->used[i]]);
    free((void *)history->pages);
    free(history->used);
    *history = (History){0};
}
