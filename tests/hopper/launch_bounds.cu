// The qualifiers that bound a cluster, or fix a block and count the grid in clusters.
// flags: -arch=sm_90
// once
#include <cooperative_groups.h>
#include <cstdio>

__managed__ unsigned seen[3];

static __device__ void look()
{
    seen[0] = gridDim.x, seen[1] = blockDim.x * blockDim.y, seen[2] = __clusterSizeInBlocks();
}

__global__ void __launch_bounds__(128, 1, 2) bounded() { look(); }
__global__ void __block_size__((32, 1, 1), (2, 1, 1)) in_pairs() { look(); }
__global__ void __block_size__((32, 2, 1)) alone() { look(); }

static void launch(void (*kernel)(), unsigned grid, unsigned block, unsigned cluster)
{
    cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
    shape.val.clusterDim = {cluster, 1, 1};
    cudaLaunchConfig_t config = {grid, block, 0, nullptr, &shape, cluster != 0};
    seen[0] = seen[1] = seen[2] = 0;
    int status = cudaLaunchKernelEx(&config, kernel);
    cudaDeviceSynchronize();
    printf("%d: %u blocks of %u, in clusters of %u\n", status, seen[0], seen[1], seen[2]);
}

int main()
{
    for (unsigned cluster : {0, 2, 4})
        launch(bounded, 4, 32, cluster), launch(in_pairs, 3, 1, cluster);
    for (unsigned block : {1, 32, 64})
        launch(in_pairs, 3, block, 0), launch(alone, 3, block, 0);
}
