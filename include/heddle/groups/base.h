/* thread_group, and the groups that a launch makes: the block, the cluster and the grid. */
#ifndef __HEDDLE_GROUPS_BASE_H__
#define __HEDDLE_GROUPS_BASE_H__

#include "../../device_functions.h"
#include "../../device_launch_parameters.h"

#include <stdint.h>

/* libcu++ declares some of these classes itself, in this inner namespace. */
#define __HEDDLE_BEGIN_GROUPS namespace cooperative_groups { namespace __v1 {
#define __HEDDLE_END_GROUPS } using namespace __v1; }

namespace __heddle {

__HEDDLE_DEVICE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }
__HEDDLE_DEVICE unsigned __rank_among(unsigned __lanes) { return __popc(__lanes & __nvvm_read_ptx_sreg_lanemask_lt()); }
__HEDDLE_DEVICE unsigned __low_bits(unsigned __count) { return __count >= 32 ? ~0u : (1u << __count) - 1; }

__HEDDLE_DEVICE unsigned __threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__HEDDLE_DEVICE unsigned __rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__HEDDLE_DEVICE unsigned long long __blocks_in_grid() { return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z); }
__HEDDLE_DEVICE unsigned long long __block_in_grid()
{
    return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

/* Unlike __syncthreads, this may be reached from different branches. */
__HEDDLE_DEVICE void __sync_block() { __nvvm_barrier_sync(0); }

/* A cooperative launch gets a workspace from the driver; any other gets a null pointer. */
struct __grid_workspace {
    unsigned __size;
    unsigned __arrivals;
};

__HEDDLE_DEVICE __grid_workspace *__this_grid_workspace()
{
    unsigned __high, __low;
    __asm__("mov.u32 %0, %%envreg1;" : "=r"(__high));
    __asm__("mov.u32 %0, %%envreg2;" : "=r"(__low));
    return (__grid_workspace *)((unsigned long long)__high << 32 | __low);
}

/* The blocks' arrivals add up to 2^31, so the last one flips the counter's top bit and leaves the
 * rest zero for the next barrier (Mellor-Crummey and Scott's sense reversal, in one word). */
__HEDDLE_DEVICE unsigned __arrive_at_grid()
{
    __grid_workspace *__workspace = __this_grid_workspace();
    if (!__workspace)
        __assertfail("grid_group::sync() needs a launch by cudaLaunchCooperativeKernel",
                     "cooperative_groups.h", __LINE__, "grid_group::sync", 1);
    unsigned __before = 0;
    __sync_block();
    if (__rank_in_block() == 0) {
        unsigned __share = __block_in_grid() == 0 ? 0x80000000 - unsigned(__blocks_in_grid() - 1) : 1;
        __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
        __before = atomicAdd(&__workspace->__arrivals, __share);
    }
    return __before;
}

__HEDDLE_DEVICE void __wait_for_grid(unsigned __before)
{
    if (__rank_in_block() == 0) {
        const volatile unsigned *__arrivals = &__this_grid_workspace()->__arrivals;
        while (((*__arrivals ^ __before) >> 31) == 0) {
        }
        __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
    }
    __sync_block();
}

__HEDDLE_DEVICE void __sync_cluster()
{
#if __HEDDLE_ARCH >= 900
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
#else
    __sync_block();
#endif
}

/* There are too few hardware barriers for tiles of several warps, so each tile counts arrivals in
 * shared memory. The counters form a binary heap: 1 is the tile of 1024, 16 to 31 those of 64. */
__HEDDLE_DEVICE unsigned *__tile_counters()
{
    __shared__ unsigned __counters[32];
    return __counters;
}

__HEDDLE_DEVICE void __reset_tile_counters()
{
    __sync_block();
    if (__rank_in_block() < 32)
        __tile_counters()[__rank_in_block()] = 0;
    __sync_block();
}

__HEDDLE_DEVICE void __sync_warps(unsigned *__counter, unsigned __warps)
{
    __syncwarp();
    if (__lane() == 0) {
        __threadfence_block();
        unsigned __goal = (atomicAdd(__counter, 1) | (__warps - 1)) + 1;
        while (int(*(volatile unsigned *)__counter - __goal) < 0) {
        }
        __threadfence_block();
    }
    __syncwarp();
}

} // namespace __heddle

__HEDDLE_BEGIN_GROUPS

/* Any group, with its kind kept as a value. The kind is a constant wherever the code is inlined. */
class thread_group {
public:
    __HEDDLE_DEVICE unsigned long long num_threads() const
    {
        return __kind == __grid ? __heddle::__blocks_in_grid() * __heddle::__threads_in_block() : __size;
    }
    __HEDDLE_DEVICE unsigned long long size() const { return num_threads(); }
    __HEDDLE_DEVICE unsigned long long thread_rank() const
    {
        return __kind == __grid ? __heddle::__block_in_grid() * __heddle::__threads_in_block() + __rank : __rank;
    }

    __HEDDLE_DEVICE void sync() const
    {
        switch (__kind) {
        case __lanes: return __syncwarp(__mask);
        case __warps: return __heddle::__sync_warps(__counter, __size / 32);
        case __block: return __heddle::__sync_block();
        case __cluster: return __heddle::__sync_cluster();
        case __grid: return __heddle::__wait_for_grid(__heddle::__arrive_at_grid());
        }
    }

    enum _Kind { __lanes, __warps, __block, __cluster, __grid };

    __HEDDLE_DEVICE thread_group(_Kind __kind, unsigned __size, unsigned __rank, unsigned __mask = ~0u)
        : __kind(__kind), __size(__size), __rank(__rank), __mask(__mask), __counter(nullptr) {}

    _Kind __kind;
    unsigned __size, __rank; /* For the grid, those of the block. */
    unsigned __mask;         /* The members in this thread's warp. */
    unsigned *__counter;     /* The barrier of a tile of several warps. */
};

/* Once the caller's scratch space for large tiles; ours is allocated where it is used. */
template <unsigned _MaxBlockSize = 1024> struct block_tile_memory {};

class thread_block : public thread_group {
public:
    struct arrival_token {};

    static __HEDDLE_DEVICE void sync() { __heddle::__sync_block(); }
    __HEDDLE_DEVICE arrival_token barrier_arrive() const { return arrival_token(); }
    __HEDDLE_DEVICE void barrier_wait(arrival_token &&) const { sync(); }

    static __HEDDLE_DEVICE unsigned num_threads() { return __heddle::__threads_in_block(); }
    static __HEDDLE_DEVICE unsigned size() { return num_threads(); }
    static __HEDDLE_DEVICE unsigned thread_rank() { return __heddle::__rank_in_block(); }
    static __HEDDLE_DEVICE dim3 group_index() { return blockIdx; }
    static __HEDDLE_DEVICE dim3 thread_index() { return threadIdx; }
    static __HEDDLE_DEVICE dim3 dim_threads() { return blockDim; }
    static __HEDDLE_DEVICE dim3 group_dim() { return blockDim; }

    __HEDDLE_DEVICE thread_block() : thread_group(__block, num_threads(), thread_rank()) {}
};

__HEDDLE_DEVICE thread_block this_thread_block() { return thread_block(); }

template <unsigned _MaxBlockSize> __HEDDLE_DEVICE thread_block this_thread_block(block_tile_memory<_MaxBlockSize> &)
{
    return thread_block();
}

/* Without clusters, each block is a cluster of its own. */
#if __HEDDLE_ARCH >= 900
#define __HEDDLE_IF_CLUSTERS(_Then, _Otherwise) _Then
#else
#define __HEDDLE_IF_CLUSTERS(_Then, _Otherwise) _Otherwise
#endif

class grid_group : public thread_group {
public:
    typedef unsigned arrival_token;

    __HEDDLE_DEVICE bool is_valid() const { return __heddle::__this_grid_workspace() != nullptr; }
    __HEDDLE_DEVICE void sync() const { barrier_wait(barrier_arrive()); }
    __HEDDLE_DEVICE arrival_token barrier_arrive() const { return __heddle::__arrive_at_grid(); }
    __HEDDLE_DEVICE void barrier_wait(arrival_token &&__token) const { __heddle::__wait_for_grid(__token); }

    static __HEDDLE_DEVICE unsigned long long num_blocks() { return __heddle::__blocks_in_grid(); }
    static __HEDDLE_DEVICE unsigned long long block_rank() { return __heddle::__block_in_grid(); }
    static __HEDDLE_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static __HEDDLE_DEVICE unsigned long long size() { return num_threads(); }
    static __HEDDLE_DEVICE unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }

    static __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
    static __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
    static __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
    static __HEDDLE_DEVICE dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __HEDDLE_DEVICE dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }

    static __HEDDLE_DEVICE dim3 dim_clusters() { return __HEDDLE_IF_CLUSTERS(__clusterGridDimInClusters(), gridDim); }
    static __HEDDLE_DEVICE dim3 cluster_index() { return __HEDDLE_IF_CLUSTERS(__clusterIdx(), blockIdx); }
    static __HEDDLE_DEVICE unsigned long long num_clusters()
    {
        dim3 __all = dim_clusters();
        return (unsigned long long)__all.x * (__all.y * __all.z);
    }
    static __HEDDLE_DEVICE unsigned long long cluster_rank()
    {
        dim3 __all = dim_clusters(), __own = cluster_index();
        return (unsigned long long)(__own.z * __all.y + __own.y) * __all.x + __own.x;
    }

    __HEDDLE_DEVICE grid_group() : thread_group(__grid, thread_block::size(), thread_block::thread_rank()) {}
};

__HEDDLE_DEVICE grid_group this_grid() { return grid_group(); }

class cluster_group : public thread_group {
public:
    struct arrival_token {};

    static __HEDDLE_DEVICE void sync() { __heddle::__sync_cluster(); }
    static __HEDDLE_DEVICE arrival_token barrier_arrive()
    {
        __HEDDLE_IF_CLUSTERS(__cluster_barrier_arrive(), (void)0);
        return arrival_token();
    }
    static __HEDDLE_DEVICE void barrier_wait(arrival_token && = arrival_token())
    {
        __HEDDLE_IF_CLUSTERS(__cluster_barrier_wait(), sync());
    }

    static __HEDDLE_DEVICE dim3 dim_blocks() { return __HEDDLE_IF_CLUSTERS(__clusterDim(), dim3()); }
    static __HEDDLE_DEVICE dim3 block_index() { return __HEDDLE_IF_CLUSTERS(__clusterRelativeBlockIdx(), dim3(0, 0, 0)); }
    static __HEDDLE_DEVICE unsigned num_blocks() { return dim_blocks().x * dim_blocks().y * dim_blocks().z; }
    static __HEDDLE_DEVICE unsigned block_rank()
    {
        dim3 __all = dim_blocks(), __own = block_index();
        return (__own.z * __all.y + __own.y) * __all.x + __own.x;
    }

    static __HEDDLE_DEVICE unsigned num_threads() { return num_blocks() * thread_block::size(); }
    static __HEDDLE_DEVICE unsigned size() { return num_threads(); }
    static __HEDDLE_DEVICE unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static __HEDDLE_DEVICE dim3 dim_threads()
    {
        dim3 __all = dim_blocks();
        return dim3(__all.x * blockDim.x, __all.y * blockDim.y, __all.z * blockDim.z);
    }
    static __HEDDLE_DEVICE dim3 thread_index()
    {
        dim3 __own = block_index();
        return dim3(__own.x * blockDim.x + threadIdx.x, __own.y * blockDim.y + threadIdx.y,
                    __own.z * blockDim.z + threadIdx.z);
    }

#if __HEDDLE_ARCH >= 900
    static __HEDDLE_DEVICE unsigned query_shared_rank(const void *__p) { return __cluster_query_shared_rank(__p); }
    template <class _T> static __HEDDLE_DEVICE _T *map_shared_rank(_T *__p, int __block_rank)
    {
        return (_T *)__cluster_map_shared_rank((const void *)__p, __block_rank);
    }
#else
    static __HEDDLE_DEVICE unsigned query_shared_rank(const void *) { return 0; }
    template <class _T> static __HEDDLE_DEVICE _T *map_shared_rank(_T *__p, int) { return __p; }
#endif

    __HEDDLE_DEVICE cluster_group() : thread_group(__cluster, num_threads(), thread_rank()) {}
};

__HEDDLE_DEVICE cluster_group this_cluster() { return cluster_group(); }

#undef __HEDDLE_IF_CLUSTERS

template <class _Group> __HEDDLE_DEVICE void sync(const _Group &__group) { __group.sync(); }
template <class _Group> __HEDDLE_DEVICE void synchronize(const _Group &__group) { __group.sync(); }

template <class _Group> __HEDDLE_DEVICE auto thread_rank(const _Group &__group) -> decltype(__group.thread_rank())
{
    return __group.thread_rank();
}
template <class _Group> __HEDDLE_DEVICE auto group_size(const _Group &__group) -> decltype(__group.num_threads())
{
    return __group.num_threads();
}

__HEDDLE_END_GROUPS

#endif
