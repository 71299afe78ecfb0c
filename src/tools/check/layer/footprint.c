#include "tools/check/layer/footprint.h"

#include <stdlib.h>

#include "tools/check/layer/options.h"

enum { WORD_BITS = 64 };

static FootprintPage *page_for(Footprint *footprint, uint64_t index)
{
    _Atomic(FootprintPage *) *table = footprint->table;
    FootprintPage *page = table ? table[index] : NULL;
    if (page)
        return page;
    lock_acquire(&footprint->lock);
    if (!footprint->table)
        footprint->table =
            check_alloc(div_round_up(footprint->size, FOOTPRINT_PAGE_BYTES), sizeof *table);
    page = footprint->table[index];
    if (!page) {
        page = CHECK_NEW(FootprintPage);
        page->index = index;
        page->next = footprint->pages;
        footprint->table[index] = footprint->pages = page;
    }
    lock_release(&footprint->lock);
    return page;
}

void footprint_add(Footprint *footprint, uint64_t offset, uint64_t size)
{
    for (uint64_t end = offset + size; offset < end;) {
        FootprintPage *page = page_for(footprint, offset / FOOTPRINT_PAGE_BYTES);
        uint64_t page_end = min_u64(end, align_up(offset + 1, FOOTPRINT_PAGE_BYTES));
        while (offset < page_end) {
            unsigned count = (unsigned)min_u64(page_end - offset, WORD_BITS - offset % WORD_BITS);
            uint64_t bits = low_bits(count) << offset % WORD_BITS;
            _Atomic uint64_t *word = &page->words[offset % FOOTPRINT_PAGE_BYTES / WORD_BITS];
            if (count == WORD_BITS)
                atomic_store_explicit(word, bits, memory_order_relaxed);
            else if (bits & ~atomic_load_explicit(word, memory_order_relaxed))
                atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
            offset += count;
        }
    }
}

void footprint_add_site(Footprint *footprint, uint32_t site)
{
    for (size_t i = 0; i < FOOTPRINT_SITES; i++) {
        uint32_t known = footprint->sites[i];
        if (!known && atomic_compare_exchange_strong(&footprint->sites[i], &known, site))
            return;
        if (known == site)
            return;
    }
}

bool footprints_overlap(const Footprint *a, const Footprint *b, uint64_t *offset)
{
    *offset = UINT64_MAX;
    for (const FootprintPage *page = b->table ? a->pages : NULL; page; page = page->next) {
        const FootprintPage *other = b->table[page->index];
        for (size_t i = 0; other && i < ARRAY_LEN(page->words); i++) {
            uint64_t both = page->words[i] & other->words[i];
            if (!both)
                continue;
            *offset = min_u64(*offset, page->index * FOOTPRINT_PAGE_BYTES + i * WORD_BITS +
                                           trailing_zeros(both));
            break;
        }
    }
    return *offset != UINT64_MAX;
}

void footprint_free(Footprint *footprint)
{
    for (FootprintPage *page = footprint->pages, *next; page; page = next) {
        next = page->next;
        free(page);
    }
    free((void *)footprint->table);
}
