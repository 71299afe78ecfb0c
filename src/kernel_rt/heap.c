#include "kernel_rt/heap.h"

#include <stdlib.h>

#include "driver/cpu/launch/grid.h"
#include "driver/cpu/memory/memory.h"

enum { HEAP_ALIGNMENT = 16 };

/* The records are the host's, so a kernel that overruns a piece cannot damage them. */
struct DeviceHeap {
    Lock lock;
    CUdeviceptr start, end;
    Ranges pieces;
};

static DeviceHeap *create(Context *context)
{
    size_t size = context->limits[CU_LIMIT_MALLOC_HEAP_SIZE];
    DeviceHeap *heap = calloc(1, sizeof *heap);
    if (heap && size && memory_allocate_internal(context, size, &heap->start) == CUDA_SUCCESS)
        heap->end = heap->start + size;
    return heap;
}

static DeviceHeap *heap_of(const CubinContext *running)
{
    static Lock creation;
    Context *context = block_context_of(running)->grid->context;
    if (!context->heap) {
        lock_acquire(&creation);
        if (!context->heap)
            context->heap = create(context);
        lock_release(&creation);
    }
    return context->heap;
}

static uint64_t take(DeviceHeap *heap, uint64_t size)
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

static bool give_back(DeviceHeap *heap, uint64_t address)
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

void service_malloc(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    DeviceHeap *heap = heap_of(context);
    FOR_EACH_LANE (lane, mask)
        values[0][lane] = heap ? take(heap, values[0][lane]) : 0;
}

void service_free(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    if (block_context_of(context)->dry_run)
        return;
    DeviceHeap *heap = heap_of(context);
    FOR_EACH_LANE (lane, mask)
        if (values[0][lane] && (!heap || !give_back(heap, values[0][lane])))
            fault_raise(context, FAULT_BAD_FREE, 1U << lane, values[0]);
}

void device_heap_destroy(Context *context)
{
    DeviceHeap *heap = atomic_exchange(&context->heap, NULL);
    while (heap && heap->pieces.root)
        give_back(heap, heap->pieces.root->start);
    free(heap);
}
