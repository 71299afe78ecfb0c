/* What a device says of itself: the limits of the card that it presents, and this machine's
 * figures.
 */

#include "base/os/machine.h"
#include "driver/cpu/core/settings.h"
#include "format/cubin/cubin.h"

#define A(name) [CU_DEVICE_ATTRIBUTE_##name]

/* Those that are left out are 0. */
static const int constants[CU_DEVICE_ATTRIBUTE_MAX] = {
    A(WARP_SIZE) = WARP_SIZE,
    A(MAX_THREADS_PER_BLOCK) = DEVICE_BLOCK_THREADS,
    A(MAX_BLOCK_DIM_X) = DEVICE_BLOCK_THREADS,
    A(MAX_BLOCK_DIM_Y) = DEVICE_BLOCK_THREADS,
    A(MAX_BLOCK_DIM_Z) = DEVICE_BLOCK_Z,
    A(MAX_GRID_DIM_X) = INT32_MAX,
    A(MAX_GRID_DIM_Y) = DEVICE_GRID_YZ,
    A(MAX_GRID_DIM_Z) = DEVICE_GRID_YZ,
    A(MAX_SHARED_MEMORY_PER_BLOCK) = DEVICE_SHARED_BYTES,
    A(MAX_REGISTERS_PER_MULTIPROCESSOR) = GPU_SM_REGISTERS,
    A(TOTAL_CONSTANT_MEMORY) = 65536,
    A(MAX_PITCH) = INT32_MAX,
    A(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) = 2,
    A(MEM_SYNC_DOMAIN_COUNT) = 1,
    A(NUMA_ID) = -1,
    A(HOST_NUMA_ID) = -1,

    /* The system does not tell these. Programs divide by them, so they are one channel of
     * DDR4-3200 rather than 0. */
    A(MEMORY_CLOCK_RATE) = 1600000,
    A(GLOBAL_MEMORY_BUS_WIDTH) = 64,

    A(GPU_OVERLAP) = 1,
    A(ASYNC_ENGINE_COUNT) = 2,
    A(CONCURRENT_KERNELS) = 1,
    A(STREAM_PRIORITIES_SUPPORTED) = 1,
    A(COMPUTE_PREEMPTION_SUPPORTED) = 1,
    A(COOPERATIVE_LAUNCH) = 1,
    A(GLOBAL_L1_CACHE_SUPPORTED) = 1,
    A(LOCAL_L1_CACHE_SUPPORTED) = 1,
    A(UNIFIED_ADDRESSING) = 1,
    A(CAN_MAP_HOST_MEMORY) = 1,
    A(HOST_REGISTER_SUPPORTED) = 1,
    A(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) = 1,
    A(HOST_NATIVE_ATOMIC_SUPPORTED) = 1,
    A(MANAGED_MEMORY) = 1,
    A(CONCURRENT_MANAGED_ACCESS) = 1,
    A(MEMORY_POOLS_SUPPORTED) = 1,
    A(HOST_MEMORY_POOLS_SUPPORTED) = 1,
    A(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) = 1,
    A(HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED) = 1,
    A(MEMPOOL_SUPPORTED_HANDLE_TYPES) = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
    A(IPC_EVENT_SUPPORTED) = 1,
    A(CAN_USE_64_BIT_STREAM_MEM_OPS) = 1,
    A(CAN_USE_STREAM_WAIT_VALUE_NOR) = 1,

    A(TEXTURE_ALIGNMENT) = 512,
    A(SURFACE_ALIGNMENT) = 512,
    A(TEXTURE_PITCH_ALIGNMENT) = 32,
    A(CAN_TEX2D_GATHER) = 1,
    A(MAXIMUM_TEXTURE1D_WIDTH) = 131072,
    A(MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH) = 32768,
    A(MAXIMUM_TEXTURE1D_LINEAR_WIDTH) = 268435456,
    A(MAXIMUM_TEXTURE1D_LAYERED_WIDTH) = 32768,
    A(MAXIMUM_TEXTURE1D_LAYERED_LAYERS) = 2048,
    A(MAXIMUM_TEXTURE2D_WIDTH) = 131072,
    A(MAXIMUM_TEXTURE2D_HEIGHT) = 65536,
    A(MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH) = 32768,
    A(MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT) = 32768,
    A(MAXIMUM_TEXTURE2D_LINEAR_WIDTH) = 131072,
    A(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) = 65000,
    A(MAXIMUM_TEXTURE2D_LINEAR_PITCH) = 2097120,
    A(MAXIMUM_TEXTURE2D_GATHER_WIDTH) = 32768,
    A(MAXIMUM_TEXTURE2D_GATHER_HEIGHT) = 32768,
    A(MAXIMUM_TEXTURE2D_LAYERED_WIDTH) = 32768,
    A(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT) = 32768,
    A(MAXIMUM_TEXTURE2D_LAYERED_LAYERS) = 2048,
    A(MAXIMUM_TEXTURE3D_WIDTH) = 16384,
    A(MAXIMUM_TEXTURE3D_HEIGHT) = 16384,
    A(MAXIMUM_TEXTURE3D_DEPTH) = 16384,
    A(MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE) = 8192,
    A(MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE) = 8192,
    A(MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE) = 32768,
    A(MAXIMUM_TEXTURECUBEMAP_WIDTH) = 32768,
    A(MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH) = 32768,
    A(MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS) = 2046,
    A(MAXIMUM_SURFACE1D_WIDTH) = 32768,
    A(MAXIMUM_SURFACE1D_LAYERED_WIDTH) = 32768,
    A(MAXIMUM_SURFACE1D_LAYERED_LAYERS) = 2048,
    A(MAXIMUM_SURFACE2D_WIDTH) = 131072,
    A(MAXIMUM_SURFACE2D_HEIGHT) = 65536,
    A(MAXIMUM_SURFACE2D_LAYERED_WIDTH) = 32768,
    A(MAXIMUM_SURFACE2D_LAYERED_HEIGHT) = 32768,
    A(MAXIMUM_SURFACE2D_LAYERED_LAYERS) = 2048,
    A(MAXIMUM_SURFACE3D_WIDTH) = 16384,
    A(MAXIMUM_SURFACE3D_HEIGHT) = 16384,
    A(MAXIMUM_SURFACE3D_DEPTH) = 16384,
    A(MAXIMUM_SURFACECUBEMAP_WIDTH) = 32768,
    A(MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH) = 32768,
    A(MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS) = 2046,
    A(MAX_ACCESS_POLICY_WINDOW_SIZE) = 128 << 20,
};

static int last_level_cache_bytes(void)
{
    uint64_t bytes = card_is_emulated() ? card_model()->l2_bytes : machine_cache_bytes();
    return bytes ? (int)bytes : 1 << 20;
}

/* Only a hint asks for it, so any share will do. */
unsigned device_persisting_cache_bytes(void)
{
    return (unsigned)last_level_cache_bytes() / 2;
}

/* Programs divide the count by their cluster's size to get a grid, so any cluster must fit. */
unsigned device_sm_count(void)
{
    if (card_is_emulated())
        return card_model()->sm_count;
    return max_u32(settings.workers, card_model()->has_clusters ? DEVICE_CLUSTER_BLOCKS : 1);
}

static atomic_bool has_told_sm_count;

unsigned device_tell_sm_count(void)
{
    has_told_sm_count = true;
    return device_sm_count();
}

bool device_has_told_sm_count(void)
{
    return has_told_sm_count;
}

unsigned device_clock_khz(void)
{
    static _Atomic unsigned khz;
    if (card_is_emulated())
        return card_model()->clock_mhz * 1000;
    if (khz == 0) {
        unsigned told = machine_cpu_khz();
        khz = told ? told : 1000000;
    }
    return khz;
}

static int emulated_attribute(const GpuCard *card, CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return (int)card->memory_mhz * 1000;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return (int)card->bus_bits;
    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT: return (int)card->copy_engines;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED: return card->is_integrated;
    case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO:
        return (int)(card->lanes[GPU_FLOAT] / card->lanes[GPU_DOUBLE]);
    default: return constants[attribute];
    }
}

static int attribute_of(const Device *device, CUdevice_attribute attribute)
{
    const GpuCard *card = card_model();
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK:
        return (int)card->shared_reserved_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return (int)card->sm_threads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return (int)card->sm_blocks;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK: return (int)card->block_registers;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return (int)card->arch / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return (int)card->arch % 10;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
        return (int)card->shared_opt_in_bytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
        return (int)card->sm_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH: return card->has_clusters;
    case CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED: return card->has_tensor_maps;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return (int)device_tell_sm_count();
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return (int)device_clock_khz();
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return last_level_cache_bytes();
    case CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE:
        return (int)device_persisting_cache_bytes();
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
    case CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID: return device->physical;
    default: return card_is_emulated() ? emulated_attribute(card, attribute) : constants[attribute];
    }
}

CUresult cpu_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice ordinal)
{
    Device *device;
    bool known = attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX;
    CUresult status = device_query(known ? value : NULL, ordinal, &device);
    if (status == CUDA_SUCCESS)
        *value = attribute_of(device, attribute);
    return status;
}

CUresult cpu_cuDeviceComputeCapability(int *major, int *minor, CUdevice ordinal)
{
    CUresult status =
        cpu_cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, ordinal);
    return status ? status
                  : cpu_cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                                             ordinal);
}

CUresult cpu_cuDeviceGetProperties(CUdevprop *properties, CUdevice ordinal)
{
    Device *device;
    CUresult status = device_query(properties, ordinal, &device);
    if (status)
        return status;
    *properties = (CUdevprop){
        .maxThreadsPerBlock = DEVICE_BLOCK_THREADS,
        .maxThreadsDim = {DEVICE_BLOCK_THREADS, DEVICE_BLOCK_THREADS, DEVICE_BLOCK_Z},
        .maxGridSize = {INT32_MAX, DEVICE_GRID_YZ, DEVICE_GRID_YZ},
        .sharedMemPerBlock = DEVICE_SHARED_BYTES,
        .totalConstantMemory = constants[CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY],
        .SIMDWidth = WARP_SIZE,
        .memPitch = constants[CU_DEVICE_ATTRIBUTE_MAX_PITCH],
        .regsPerBlock = (int)card_model()->block_registers,
        .clockRate = (int)device_clock_khz(),
        .textureAlign = constants[CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT],
    };
    return CUDA_SUCCESS;
}
