/* How blocks fill a multiprocessor. Each of its schedulers has a quarter of the registers, and
 * gives them to whole warps in units of eight for each thread. */
#include "gpu/card.h"

enum { REGISTER_UNIT = 8, BLOCK_THREADS = 1024, FINE_SHARED_ARCH = 80 };

static uint32_t warps_in(uint32_t file, uint32_t registers)
{
    uint32_t per_warp = (uint32_t)align_up(max_u32(registers, 1), REGISTER_UNIT) * GPU_WARP;
    return file / GPU_SCHEDULERS / per_warp * GPU_SCHEDULERS;
}

uint32_t gpu_threads_for_registers(const GpuCard *card, uint32_t registers)
{
    return min_u32(warps_in(card->block_registers, registers) * GPU_WARP, BLOCK_THREADS);
}

uint32_t gpu_registers_for_threads(const GpuCard *card, uint32_t threads, uint32_t blocks)
{
    uint32_t registers = GPU_THREAD_REGISTERS;
    while (registers > REGISTER_UNIT &&
           gpu_occupancy(card, (GpuBlockNeeds){threads, registers, 0}).by_registers < blocks)
        registers--;
    return registers;
}

static uint32_t shared_unit(const GpuCard *card)
{
    return card->arch >= FINE_SHARED_ARCH ? 128 : 256;
}

uint64_t gpu_shared_allocation(const GpuCard *card, uint64_t bytes)
{
    return align_up(bytes + card->shared_reserved_bytes, shared_unit(card));
}

uint32_t gpu_shared_for_blocks(const GpuCard *card, uint32_t blocks)
{
    uint32_t unit = shared_unit(card);
    return card->sm_shared_bytes / blocks / unit * unit - card->shared_reserved_bytes;
}

GpuOccupancy gpu_occupancy(const GpuCard *card, GpuBlockNeeds needs)
{
    uint32_t warps = (uint32_t)div_round_up(max_u32(needs.threads, 1), GPU_WARP);
    uint64_t shared = gpu_shared_allocation(card, needs.shared_bytes);
    bool has_registers = needs.threads <= gpu_threads_for_registers(card, needs.registers);
    GpuOccupancy room = {
        .by_slots = card->sm_blocks,
        .by_warps = card->sm_threads / GPU_WARP / warps,
        .by_registers = has_registers ? warps_in(GPU_SM_REGISTERS, needs.registers) / warps : 0,
        .by_shared = shared ? (uint32_t)(card->sm_shared_bytes / shared) : card->sm_blocks,
    };
    room.blocks =
        min_u32(min_u32(room.by_slots, room.by_warps), min_u32(room.by_registers, room.by_shared));
    return room;
}
