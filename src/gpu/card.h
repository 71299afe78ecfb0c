/* The cards that Heddle can emulate: their limits, and the speed of their parts. */
#pragma once

#include "base/util.h"

/* The units of a multiprocessor. Every instruction takes an issue slot, and most take one other
 * unit too. */
typedef enum GpuPipe {
    GPU_ISSUE,
    GPU_FLOAT,
    GPU_INTEGER, /* logic, comparisons and selections */
    GPU_MULTIPLY,
    GPU_HALF,
    GPU_DOUBLE,
    GPU_SPECIAL,
    GPU_TENSOR,
    GPU_TEXTURE,
    GPU_BARRIER,
    GPU_L1, /* with shared memory and shuffles */
    GPU_PIPE_COUNT,
} GpuPipe;

/* What a model of time needs beyond the data sheet. Cycles are the multiprocessors'. */
typedef struct GpuTiming {
    /* From a load's issue to its result, on an idle card; in cycles. */
    double shared_latency, l1_latency, l2_latency, dram_latency, texture_latency;
    double branch_latency, barrier_latency, barrier_latency_per_warp;
    double block_interval;   /* between the starts of two blocks on one multiprocessor */
    double block_turnaround; /* from one block's end to the start of the next in its place */
    /* A latency l and a least time t by bandwidth together take (l^s + t^s)^(1/s). */
    double sharpness;

    double mma_share; /* of the tensor cores' rate, without warpgroup instructions */
    /* Between one multiprocessor and the L2 cache, in a cycle. */
    double port_read_bytes, port_write_bytes;
    /* The whole L2 cache, in a cycle and for each multiprocessor. */
    double l2_read_bytes, l2_write_bytes, l2_atomic_sectors;
    /* Data of this share of the L2 cache's size stays in it; of the second share, none does. */
    double l2_kept_share, l2_lost_share;
    /* Between atomics on one slice of the L2 cache; and on one integer or float. */
    double atomic_sector_cycles, atomic_integer_cycles, atomic_float_cycles;
    /* Of the memory's published bandwidth. */
    double dram_read_share, dram_write_share, dram_mixed_share;

    /* In microseconds. */
    double kernel_us;     /* an empty kernel */
    double gap_us;        /* between two operations of a stream */
    double event_us;      /* between two events */
    double call_us;       /* the host's time in a call that queues work */
    double queue_us;      /* from that call's start to the work's */
    double wake_us;       /* from the end of work to the return of a call that waits for it */
    double copy_us;       /* a copy of a few bytes */
    double allocation_us; /* cudaMalloc or cudaFree */
    double pageable_to_device_gbs, pageable_to_host_gbs;
} GpuTiming;

typedef struct GpuCard {
    const char *name; /* as HEDDLE_EMULATE spells it */
    const char *product;
    uint32_t arch;
    uint32_t sm_count, clock_mhz;
    uint32_t sm_threads, sm_blocks, block_registers;
    uint32_t sm_shared_bytes, shared_opt_in_bytes, shared_reserved_bytes;
    uint32_t l1_bytes; /* shared memory comes out of it, from compute capability 7.0 */
    uint32_t l2_bytes;
    uint32_t memory_mib, memory_mhz, bus_bits;
    uint32_t copy_engines;
    double link_gbs; /* to or from pinned memory */
    bool has_clusters, has_tensor_maps, is_integrated;
    /* Threads that one multiprocessor serves in a cycle. For the tensor cores, multiply-adds of
     * halves into floats. */
    float lanes[GPU_PIPE_COUNT];
    const GpuTiming *timing;
    /* How far predicted times were from measured ones; zeros if the card has not been measured. */
    struct {
        unsigned median_percent, kernels;
    } error;
} GpuCard;

enum {
    GPU_WARP = 32,
    GPU_WARPGROUP = 4,
    GPU_SCHEDULERS = 4,
    GPU_SM_REGISTERS = 65536,
    GPU_THREAD_REGISTERS = 255
};

#define GPU_CARD_NAMES "h100, a100, t4, rtx4090 or jetson-nano"

/* NULL if no card has that name. */
const GpuCard *gpu_find_card(const char *name);

/* The published bandwidth of its memory. */
static inline double gpu_memory_gbs(const GpuCard *card)
{
    return 2e-3 * card->memory_mhz * card->bus_bits / 8;
}

/* What a block takes. */
typedef struct GpuBlockNeeds {
    uint32_t threads, registers;
    uint64_t shared_bytes;
} GpuBlockNeeds;

/* How many such blocks each of a multiprocessor's resources has room for, and the least of those.
 */
typedef struct GpuOccupancy {
    uint32_t blocks, by_slots, by_warps, by_registers, by_shared;
} GpuOccupancy;

GpuOccupancy gpu_occupancy(const GpuCard *card, GpuBlockNeeds needs);
/* The shared memory that a multiprocessor sets aside for a block that uses so much. */
uint64_t gpu_shared_allocation(const GpuCard *card, uint64_t bytes);
/* The most that a block can ask for, if so many are to fit a multiprocessor. */
uint32_t gpu_shared_for_blocks(const GpuCard *card, uint32_t blocks);
/* The largest block whose threads can each have so many registers. */
uint32_t gpu_threads_for_registers(const GpuCard *card, uint32_t registers);
/* The most registers with which so many blocks of that size fit a multiprocessor. */
uint32_t gpu_registers_for_threads(const GpuCard *card, uint32_t threads, uint32_t blocks);
