#include "gpu/card.h"

#include <strings.h>

/* From bench/predict/h100/calibration.csv, whose rows are named beside each figure. */
static const GpuTiming measured_on_h100 = {
    /* latency.*, less the 22 cycles of arithmetic in those loops */
    .shared_latency = 24,
    .l1_latency = 36,
    .l2_latency = 288,
    .dram_latency = 707,
    .texture_latency = 125,        /* latency.eight_fetches, less the last seven */
    .branch_latency = 20,          /* latency.loop, less its addition and comparison */
    .barrier_latency = 12.6,       /* latency.barrier.* */
    .barrier_latency_per_warp = 2, /* the same */
    .block_interval = 158,         /* block.rate.* */
    .block_turnaround = 353,       /* block.turnaround.four_resident */
    .sharpness = 2.8,              /* loaded_latency.* */
    .mma_share = 0.6,              /* rate.mma_* */

    .port_read_bytes = 96,         /* l2.read.1_blocks */
    .port_write_bytes = 32,        /* l2.write.1_blocks */
    .l2_read_bytes = 30.7,         /* l2.read.264_blocks */
    .l2_write_bytes = 15.3,        /* l2.write.264_blocks */
    .l2_atomic_sectors = 0.34,     /* atomic.*.1048576 */
    .l2_kept_share = 0.62,         /* pass.*.32_MiB */
    .l2_lost_share = 0.88,         /* pass.*.48_MiB */
    .atomic_sector_cycles = 1.17,  /* atomic.int.adjacent.32 */
    .atomic_integer_cycles = 1.46, /* atomic.int.one_lane */
    .atomic_float_cycles = 3.51,   /* atomic.float.one_lane */
    .dram_read_share = 0.95,       /* pass.read.512_MiB */
    .dram_write_share = 0.98,      /* pass.write.512_MiB */
    .dram_mixed_share = 0.88,      /* pass.copy.512_MiB */

    .kernel_us = 1.3, /* launch.between_events */
    .gap_us = 0.35,   /* launch.ten_more */
    .event_us = 1.28, /* launch.events_alone */
    .call_us = 3.6,   /* launch.call */
    .queue_us = 5,    /* these two: launch.and_wait */
    .wake_us = 2.7,
    .copy_us = 1.6,                 /* copy.device_to_device.4, fill.65536 */
    .allocation_us = 43,            /* allocate_and_free */
    .pageable_to_device_gbs = 11.3, /* copy.*.67108864 */
    .pageable_to_host_gbs = 9.1,
};

/* The figures are from NVIDIA's data sheets, architecture papers and programming guide. A
 * link's speed is what copies reach, which is less than its bus's. */
/* clang-format off */
#define LANES(issue, single, integer, multiply, half, wide, special, tensor, l1)                 \
    {[GPU_ISSUE] = issue, [GPU_FLOAT] = single, [GPU_INTEGER] = integer, [GPU_MULTIPLY] = multiply, \
     [GPU_HALF] = half, [GPU_DOUBLE] = wide, [GPU_SPECIAL] = special, [GPU_TENSOR] = tensor,     \
     [GPU_TEXTURE] = 4, [GPU_BARRIER] = 16, [GPU_L1] = l1}

static const GpuCard cards[] = {
    {"h100", "NVIDIA H100 80GB HBM3", .arch = 90, .sm_count = 132, .clock_mhz = 1980,
     .sm_threads = 2048, .sm_blocks = 32, .block_registers = 65536,
     .sm_shared_bytes = 228 << 10, .shared_opt_in_bytes = 227 << 10, .shared_reserved_bytes = 1024,
     .l1_bytes = 256 << 10, .l2_bytes = 50 << 20,
     .memory_mib = 81079, .memory_mhz = 2619, .bus_bits = 5120, .copy_engines = 3, .link_gbs = 55,
     .has_clusters = true, .has_tensor_maps = true,
     .lanes = LANES(128, 128, 64, 64, 128, 64, 16, 2048, 32), .timing = &measured_on_h100,
     .error = {.median_percent = 7, .kernels = 97}},
    {"a100", "NVIDIA A100-SXM4-40GB", .arch = 80, .sm_count = 108, .clock_mhz = 1410,
     .sm_threads = 2048, .sm_blocks = 32, .block_registers = 65536,
     .sm_shared_bytes = 164 << 10, .shared_opt_in_bytes = 163 << 10, .shared_reserved_bytes = 1024,
     .l1_bytes = 192 << 10, .l2_bytes = 40 << 20,
     .memory_mib = 40960, .memory_mhz = 1215, .bus_bits = 5120, .copy_engines = 3, .link_gbs = 26,
     .lanes = LANES(128, 64, 64, 64, 128, 32, 16, 1024, 32), .timing = &measured_on_h100},
    {"t4", "Tesla T4", .arch = 75, .sm_count = 40, .clock_mhz = 1590,
     .sm_threads = 1024, .sm_blocks = 16, .block_registers = 65536,
     .sm_shared_bytes = 64 << 10, .shared_opt_in_bytes = 64 << 10,
     .l1_bytes = 96 << 10, .l2_bytes = 4 << 20,
     .memory_mib = 15360, .memory_mhz = 5001, .bus_bits = 256, .copy_engines = 3, .link_gbs = 12.5,
     .lanes = LANES(128, 64, 64, 64, 64, 2, 16, 512, 16), .timing = &measured_on_h100},
    {"rtx4090", "NVIDIA GeForce RTX 4090", .arch = 89, .sm_count = 128, .clock_mhz = 2520,
     .sm_threads = 1536, .sm_blocks = 24, .block_registers = 65536,
     .sm_shared_bytes = 100 << 10, .shared_opt_in_bytes = 99 << 10, .shared_reserved_bytes = 1024,
     .l1_bytes = 128 << 10, .l2_bytes = 72 << 20,
     .memory_mib = 24564, .memory_mhz = 10501, .bus_bits = 384, .copy_engines = 2, .link_gbs = 26,
     .lanes = LANES(128, 128, 64, 64, 64, 2, 16, 256, 32), .timing = &measured_on_h100},
    {"jetson-nano", "NVIDIA Tegra X1", .arch = 53, .sm_count = 1, .clock_mhz = 921,
     .sm_threads = 2048, .sm_blocks = 32, .block_registers = 32768,
     .sm_shared_bytes = 64 << 10, .shared_opt_in_bytes = 48 << 10,
     .l1_bytes = 24 << 10, .l2_bytes = 256 << 10,
     .memory_mib = 4096, .memory_mhz = 1600, .bus_bits = 64, .copy_engines = 1, .link_gbs = 10,
     .is_integrated = true,
     .lanes = LANES(128, 128, 64, 43, 128, 4, 32, 128, 32), .timing = &measured_on_h100},
};
/* clang-format on */

const GpuCard *gpu_find_card(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(cards); i++)
        if (strcasecmp(name, cards[i].name) == 0)
            return &cards[i];
    return NULL;
}
