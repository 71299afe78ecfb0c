/* Barriers, fences, clusters, and the ways a thread stops. */
#ifndef __HEDDLE_SYNC_H__
#define __HEDDLE_SYNC_H__

#include "../vector_types.h"

/* __syncthreads itself is one of Clang's builtins. */
__HEDDLE_DEVICE int __syncthreads_count(int __p) { return __nvvm_bar0_popc(__p); }
__HEDDLE_DEVICE int __syncthreads_and(int __p) { return __nvvm_bar0_and(__p); }
__HEDDLE_DEVICE int __syncthreads_or(int __p) { return __nvvm_bar0_or(__p); }
__HEDDLE_DEVICE void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }

__HEDDLE_DEVICE void __barrier_sync(unsigned __id) { __nvvm_barrier_sync(__id); }
__HEDDLE_DEVICE void __barrier_sync_count(unsigned __id, unsigned __threads)
{
    __nvvm_barrier_sync_cnt(__id, __threads);
}

__HEDDLE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

/* Clusters, from compute capability 9.0. */
#define __HEDDLE_CLUSTER_SHAPE(_Name, _Register)                                                    \
    __HEDDLE_DEVICE dim3 _Name()                                                                    \
    {                                                                                               \
        return dim3(__nvvm_read_ptx_sreg_##_Register##_x(), __nvvm_read_ptx_sreg_##_Register##_y(), \
                    __nvvm_read_ptx_sreg_##_Register##_z());                                        \
    }
__HEDDLE_CLUSTER_SHAPE(__clusterDim, cluster_nctaid)
__HEDDLE_CLUSTER_SHAPE(__clusterRelativeBlockIdx, cluster_ctaid)
__HEDDLE_CLUSTER_SHAPE(__clusterGridDimInClusters, nclusterid)
__HEDDLE_CLUSTER_SHAPE(__clusterIdx, clusterid)
#undef __HEDDLE_CLUSTER_SHAPE

__HEDDLE_DEVICE unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }
__HEDDLE_DEVICE unsigned __clusterRelativeBlockRank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
__HEDDLE_DEVICE unsigned __clusterSizeInBlocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
__HEDDLE_DEVICE unsigned __isCtaShared(const void *__p) { return __nvvm_isspacep_shared(__p); }
__HEDDLE_DEVICE unsigned __isClusterShared(const void *__p) { return __nvvm_isspacep_shared_cluster(__p); }
__HEDDLE_DEVICE unsigned __cluster_query_shared_rank(const void *__p) { return __nvvm_getctarank((void *)__p); }
__HEDDLE_DEVICE void *__cluster_map_shared_rank(const void *__p, unsigned __rank) { return __nvvm_mapa((void *)__p, __rank); }
__HEDDLE_DEVICE void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
__HEDDLE_DEVICE void __cluster_barrier_arrive_relaxed() { __nvvm_barrier_cluster_arrive_relaxed(); }
__HEDDLE_DEVICE void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
__HEDDLE_DEVICE void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }

/* From sm_90 a kernel may start before the one ahead of it ends. */
__HEDDLE_DEVICE void cudaGridDependencySynchronize() { __asm__ __volatile__("griddepcontrol.wait;" ::: "memory"); }
__HEDDLE_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { __asm__ __volatile__("griddepcontrol.launch_dependents;" ::: "memory"); }

__HEDDLE_DEVICE void __nanosleep(unsigned __ns) { __asm__ __volatile__("nanosleep.u32 %0;" ::"r"(__ns)); }

__attribute__((__noreturn__)) __HEDDLE_DEVICE void __trap() { __builtin_trap(); }
__HEDDLE_DEVICE void __brkpt() { __asm__ __volatile__("brkpt;"); }
#define __prof_trigger(__counter) __asm__ __volatile__("pmevent %0;" ::"n"(__counter))

#endif
