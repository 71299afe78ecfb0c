// The occupancy calculator, on each generation of GPU. Pass any argument to see every result.
// The .out file is what nvcc 13.0's build printed.
// once
#include <cstdio>
#include <cuda_occupancy.h>

static unsigned pick(unsigned count)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % count;
}

static cudaOccDeviceProp describe(int capability, int threads, int shared_kib)
{
    cudaOccDeviceProp device;
    device.computeMajor = capability / 10, device.computeMinor = capability % 10;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = threads;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32, device.numSms = 10;
    device.sharedMemPerBlock = 48 << 10, device.sharedMemPerMultiprocessor = shared_kib << 10;
    device.reservedSharedMemPerBlock = capability >= 80 ? 1024 : 0;
    device.sharedMemPerBlockOptin = capability >= 70 ? (shared_kib << 10) - device.reservedSharedMemPerBlock : 48 << 10;
    return device;
}

static void try_one(const cudaOccDeviceProp &device, char *line, size_t size)
{
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = pick(2) ? 1024 : 1 + pick(1024);
    kernel.numRegs = pick(2) ? pick(64) : pick(260);
    kernel.sharedSizeBytes = pick(2) ? 0 : pick(1 << pick(17));
    kernel.shmemLimitConfig = pick(2) ? FUNC_SHMEM_LIMIT_OPTIN : FUNC_SHMEM_LIMIT_DEFAULT;
    kernel.maxDynamicSharedSizeBytes = pick(device.sharedMemPerBlockOptin - (kernel.sharedSizeBytes & 0x7fff));
    kernel.numBlockBarriers = pick(2) ? 1 : pick(17);
    cudaOccDeviceState state;
    state.cacheConfig = (cudaOccCacheConfig)pick(4);
    state.carveoutConfig = pick(2) ? int(SHAREDMEM_CARVEOUT_DEFAULT) : int(pick(101));
    int threads = 1 + pick(pick(2) ? 128 : 1100), grid = 0, block = 0, other_grid = 0, other_block = 0;
    size_t dynamic = pick(2) ? 0 : pick(1 << pick(19));

    cudaOccResult r = {};
    int status = cudaOccMaxActiveBlocksPerMultiprocessor(&r, &device, &kernel, &state, threads, dynamic);
    cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state, dynamic);
    cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(&other_grid, &other_block, &device, &kernel, &state,
                                                      [](int size) { return 24 * size; });
    int blocks = 1 + pick(4);
    size_t room = 0;
    int room_status = cudaOccAvailableDynamicSMemPerBlock(&room, &device, &kernel, &state, blocks, threads);
    snprintf(line, size, "%d.%d t%d r%d s%zu+%zu/%zu o%d b%d c%d,%d: %d %d by %x: %d %d %d %d %d, %d %zu; %dx%d %dx%d; %d: %d %zu",
             device.computeMajor, device.computeMinor, threads, kernel.numRegs, kernel.sharedSizeBytes, dynamic,
             kernel.maxDynamicSharedSizeBytes, kernel.shmemLimitConfig, kernel.numBlockBarriers, state.cacheConfig,
             state.carveoutConfig, status, r.activeBlocksPerMultiprocessor, r.limitingFactors, r.blockLimitWarps,
             r.blockLimitRegs, r.blockLimitSharedMem, r.blockLimitBlocks, r.blockLimitBarriers,
             r.allocatedRegistersPerBlock, r.allocatedSharedMemPerBlock, grid, block, other_grid, other_block,
             blocks, room_status, room);
}

int main(int argc, char **)
{
    const int devices[][3] = {{20, 1536, 48},  {35, 2048, 48},   {52, 2048, 96},   {60, 2048, 64},   {61, 2048, 96},
                              {70, 2048, 96},  {75, 1024, 64},   {80, 2048, 164},  {86, 1536, 100},  {87, 1536, 164},
                              {89, 1536, 100}, {90, 2048, 228},  {100, 2048, 228}, {103, 2048, 228}, {110, 1536, 228},
                              {120, 1536, 100}, {121, 1536, 100}};
    for (const int *row : devices) {
        unsigned hash = 0;
        for (int i = 0; i < 500; i++) {
            char line[300];
            try_one(describe(row[0], row[1], row[2]), line, sizeof line);
            if (argc > 1)
                puts(line);
            for (const char *c = line; *c; c++)
                hash = hash * 31 + *c;
        }
        printf("sm_%d %08x\n", row[0], hash);
    }
}
