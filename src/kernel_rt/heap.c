#include "kernel_rt/heap.h"

#include <stdlib.h>

#include "base/ranges.h"
#include "base/sync.h"

enum { HEAP_ALIGNMENT = 16 };

/* The records are the host's, so a kernel that overruns a piece cannot damage them. */
struct DeviceHeap {
    Lock lock;
    uint64_t start, end;
    Ranges pieces;
};

DeviceHeap *heap_create(uint64_t start, uint64_t size)
{
    DeviceHeap *heap = malloc(sizeof *heap);
    if (heap)
        *heap = (DeviceHeap){.start = start, .end = start + size};
    return heap;
}

uint64_t heap_take(DeviceHeap *heap, uint64_t size)
{
    Range *piece = size <= heap->end - heap->start ? malloc(sizeof *piece) : NULL;
    if (!piece)
        return 0;
    piece->size = align_up(max_u64(size, 1), HEAP_ALIGNMENT);
    lock_acquire(&heap->lock);
    bool placed = ranges_place(&heap->pieces, piece, heap->start, heap->end);
    uint64_t address = placed ? piece->start : 0;
    lock_release(&heap->lock);
    if (!placed)
        free(piece);
    return address;
}

bool heap_give_back(DeviceHeap *heap, uint64_t address)
{
    lock_acquire(&heap->lock);
    Range *piece = ranges_floor(&heap->pieces, address);
    bool found = piece && piece->start == address;
    if (found)
        ranges_remove(&heap->pieces, piece);
    lock_release(&heap->lock);
    if (found)
        free(piece);
    return found;
}

void heap_destroy(DeviceHeap *heap)
{
    while (heap && heap->pieces.root)
        heap_give_back(heap, heap->pieces.root->start);
    free(heap);
}
