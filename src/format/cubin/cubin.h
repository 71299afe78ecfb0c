/* The contract between the assembler and the CPU driver.
 *
 * A cubin is an ELF shared object that exports one symbol, a CubinModule. It holds code and
 * initial images only; all state lives in memory that the driver provides. Any change to a
 * layout or a number in this folder needs a new CUBIN_VERSION, so that the driver assembles the PTX
 * afresh. tests/driver/cubin_contract.sh enforces that. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CUBIN_SYMBOL "heddle_cubin"

/* A cubin from the oldest version on still runs, where it cannot be assembled again. So the
 * versions since then have only added fields at the ends of what the driver gives, flags and
 * services. */
enum { CUBIN_VERSION = 2, CUBIN_OLDEST_VERSION = 1 };

enum { WARP_SIZE = 32, CUBIN_BARRIERS = 16, CUBIN_MAX_BLOCK_THREADS = 1024 };

/* After the program's own barriers, each warpgroup has one. This is a power of two. */
enum { CUBIN_ALL_BARRIERS = 32 };

/* The shared memories of a cluster's blocks lie this far apart, in the order of their ranks. So an
 * address in .shared::cluster is a signed distance from the running block's own. */
enum { CUBIN_CLUSTER_STRIDE_BITS = 21, CUBIN_CLUSTER_STRIDE = 1 << CUBIN_CLUSTER_STRIDE_BITS };

/* Visits the lanes of a mask in ascending order. */
#define FOR_EACH_LANE(lane, mask)                                           \
    for (uint32_t lane##_rest = (mask), lane = 0;                           \
         lane##_rest && ((lane = (uint32_t)__builtin_ctz(lane##_rest)), 1); \
         lane##_rest &= lane##_rest - 1)

typedef struct CubinDim {
    uint32_t x, y, z;
} CubinDim;

/* ---- What the driver gives to running code ---- */

typedef struct CubinContext CubinContext;

/* One value for each lane; narrower values are zero-extended. */
typedef uint64_t CubinLanes[WARP_SIZE];

/* A call from one warp to C. values[i] holds argument i on entry and result i on return. Lanes
 * outside `mask` hold anything. context->warp and context->site say who calls, and from where. */
typedef void CubinService(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values);

typedef enum CubinAccessKind { CUBIN_LOAD, CUBIN_STORE, CUBIN_ATOMIC } CubinAccessKind;

typedef enum CubinAtomic {
    CUBIN_ATOMIC_ADD,
    CUBIN_ATOMIC_AND,
    CUBIN_ATOMIC_OR,
    CUBIN_ATOMIC_XOR,
    CUBIN_ATOMIC_UMIN,
    CUBIN_ATOMIC_UMAX,
    CUBIN_ATOMIC_SMIN,
    CUBIN_ATOMIC_SMAX,
    CUBIN_ATOMIC_INC,
    CUBIN_ATOMIC_DEC,
    CUBIN_ATOMIC_EXCH,
    CUBIN_ATOMIC_CAS,
    CUBIN_ATOMIC_FADD,
    CUBIN_ATOMIC_FADD_FTZ,
    CUBIN_ATOMIC_HADD,
    CUBIN_ATOMIC_BFADD,
    CUBIN_ATOMIC_HMIN,
    CUBIN_ATOMIC_HMAX,
    CUBIN_ATOMIC_BFMIN,
    CUBIN_ATOMIC_BFMAX,
} CubinAtomic;

/* A memory access that a kernel leaves to C. Its lanes fall into affine segments: lane l of a
 * segment has the address start + l * stride, plus `jump` if l is beyond the segment's wrap lane.
 */
typedef struct CubinAccess {
    int64_t stride, jump;
    uint32_t site;
    uint16_t lanes, segment;
    uint8_t kind, atomic; /* a CubinAccessKind, a CubinAtomic */
    uint8_t element_bytes, element_count;
    uint8_t is_ordered; /* each lane's access must be whole to other workers */
    uint8_t is_private; /* no other worker can reach it */
    uint8_t reserved[2];
} CubinAccess;

/* `masks` has a word for each warp, from context->warp. `starts` has each segment's real address
 * and then, if there is a jump, each one's wrap lane. `data` has element 0 of every lane, then
 * element 1, and so on; an atomic's operands are laid out so, and the first is replaced by the old
 * value. */
typedef void CubinAccessor(CubinContext *context, const CubinAccess *access, const uint32_t *masks,
                           const uint64_t *starts, void *data);

/* Sees each access that a warp has noted in the context, before it is made. It may raise a fault,
 * or replace entries of access_addresses to send those lanes elsewhere. */
typedef void CubinResolver(CubinContext *context, CubinAccessKind kind);

/* Locks for atomics on vectors: see kernel_rt/line_locks.h. Successive stretches of
 * CUBIN_LOCKED_BYTES real addresses have successive locks. */
enum { CUBIN_LINE_LOCKS = 1024, CUBIN_LOCKED_BYTES = 1024 };

typedef struct CubinLineLock {
    _Alignas(64) const CubinContext *holder; /* or NULL */
} CubinLineLock;

typedef struct CubinLineLocks {
    uint32_t outsiders;
    CubinLineLock locks[CUBIN_LINE_LOCKS];
} CubinLineLocks;

/* Constant through a launch. */
typedef struct CubinLaunch {
    CubinDim grid, block;
    uint32_t dynamic_shared_bytes;
    uint32_t local_bytes; /* of each thread: the kernel's own, plus any stack; a multiple of 16 */
    uint32_t sm_count;
    uint32_t env[2];               /* %envreg1 and %envreg2 */
    uint64_t grid_id;              /* %gridid */
    uint64_t bias;                 /* real address = device address + bias; page-aligned */
    const void *params;            /* laid out as CubinKernel.params says; 16-byte aligned */
    const uint64_t *symbols;       /* the device address of each CubinModule.variables entry */
    CubinService *const *services; /* indexed by CubinServiceId */
    CubinAccessor *access;         /* exec_access */
    CubinResolver *resolve; /* or NULL. Only generic code shows it every access to global memory */
    CubinDim cluster;       /* in blocks; ones if the launch has no clusters */
    uint32_t has_clusters;  /* %is_explicit_cluster */
    CubinLineLocks *line_locks;
} CubinLaunch;

/* Lanes that left a region for another. */
typedef struct CubinExit {
    uint32_t region, mask;
} CubinExit;

/* One for each block in progress. The driver zeroes it once, fills in the first group of fields,
 * and may then use it for block after block. */
struct CubinContext {
    const CubinLaunch *launch;
    void *owner; /* for the checker or the profiler: see driver/tool.h */
    /* 128-byte aligned. Those of coarsened blocks lie CUBIN_CLUSTER_STRIDE apart if the kernel has
     * dynamic shared memory, and otherwise cubin_shared_stride. */
    char *shared;
    char *local;    /* local_bytes for each thread, rounded up to whole groups; 64-byte aligned */
    char *frames;   /* frame_bytes for each group; 64-byte aligned */
    char *counters; /* with the profiler's hooks: see counters.h */
    uint32_t sm;    /* %smid */

    /* Kept by running code. */
    CubinDim block_index;
    uint32_t warp;
    uint32_t site; /* of the service being called, or of the access below */

    /* Generic code notes each access before it makes it, so that a signal handler can name the
     * thread and line. Specialised code notes nothing, and runs several blocks at once, starting
     * at block_index: the driver places its fault by a dry run of generic code. */
    uint32_t access_mask;
    CubinLanes access_addresses; /* real addresses */

    uint32_t barrier_counts[CUBIN_BARRIERS]; /* of counting barriers; zero between uses */

    /* What a region leaves for the warp scheduler. Lanes in no exit have finished. */
    uint32_t alive; /* given by it: the warp's lanes that have not finished */
    uint32_t exit_count;
    CubinExit exits[WARP_SIZE];
    uint32_t wait_args[WARP_SIZE]; /* see CubinWait */

    /* For a kernel that has both `run_blocks` and `regions`. */
    uint8_t has_waited; /* set by its code: a loop has waited for another thread */
    uint8_t has_left;   /* set by the service LEAVE: the block must go on in its regions */
    bool had_left;      /* `has_left`, as it was when the running region began */
    uint32_t leaving[CUBIN_MAX_BLOCK_THREADS / WARP_SIZE]; /* each warp's lanes that LEAVE took */
    const struct HookPermit *permits; /* kept by the checker: see check_hooks.h */
};

/* ---- What a cubin describes ---- */

typedef enum CubinCpu {
    CUBIN_CPU_X86_64 = 1,
    CUBIN_CPU_X86_64_V2,
    CUBIN_CPU_X86_64_V3,
    CUBIN_CPU_X86_64_V4,
    CUBIN_CPU_ARM64,
} CubinCpu;

typedef enum CubinHooks {
    CUBIN_HOOKS_NONE,
    CUBIN_HOOKS_CHECK,
    CUBIN_HOOKS_PROFILE, /* this and the next have the counters of counters.h */
    CUBIN_HOOKS_PREDICT, /* and this the probes of probes.h */
} CubinHooks;

/* What lanes wait for before they enter a region, and what each lane's wait_args entry holds. */
typedef enum CubinWait {
    CUBIN_WAIT_NONE,
    CUBIN_WAIT_POLL,    /* nothing, but they are going round a loop that may await others */
    CUBIN_WAIT_WARP,    /* the other lanes of a mask */
    CUBIN_WAIT_BARRIER, /* barrier number | thread count << 8; a count of 0 is the whole block */
    CUBIN_WAIT_ARRIVE,  /* as for a barrier, but they only sign in */
} CubinWait;

/* A stretch of a kernel that runs without waiting. Lower numbers should run first: that is what
 * brings diverged lanes together again. */
typedef struct CubinRegion {
    void (*run)(CubinContext *context, uint32_t mask);
    uint32_t wait; /* a CubinWait */
    uint32_t site; /* of the wait */
} CubinRegion;

typedef struct CubinParam {
    uint32_t offset, size;
} CubinParam;

typedef struct CubinTerm CubinTerm; /* see counters.h */

typedef struct CubinObject {
    const char *name;
    uint32_t offset, size;
} CubinObject;

enum {
    CUBIN_KERNEL_USES_STACK = 1, /* recursive: add the stack limit to local_bytes */
    CUBIN_KERNEL_POLLS = 2,      /* may wait for other blocks, other streams or the host */
    CUBIN_KERNEL_STRAIGHT = 4,   /* has no loop, so no argument can make it take long */
    /* Threads that differ only along that axis do just the same, so one of them may do for all. */
    CUBIN_KERNEL_IGNORES_Y = 8,
    CUBIN_KERNEL_IGNORES_Z = 16,
    /* A hint: a loop reads what all blocks in a column of the grid read, as in a matrix product. */
    CUBIN_KERNEL_SHARES_COLUMNS = 32,
    CUBIN_KERNEL_TRAPS = 64, /* has a trap or an assertion */
    /* Without the first of these, every address follows from a parameter or a variable. Without the
     * second, a pointer among the parameters serves only to address memory. */
    CUBIN_KERNEL_LOADS_POINTERS = 128,
    CUBIN_KERNEL_EXPOSES_POINTERS = 256,
    CUBIN_KERNEL_SWIZZLES = 512,         /* has a tensor copy or wgmma */
    CUBIN_KERNEL_LOCKS_LINES = 1024,     /* all its atomics on global memory take the line locks */
    CUBIN_KERNEL_COUNTS_CLUSTERS = 2048, /* a launch's grid is in clusters, not in blocks */
};

/* What a kernel demands of its launches. The extents are zeros if any will do. If only x is not, it
 * is the most blocks that a cluster may have. */
enum { CUBIN_CLUSTER_EXTENT_BITS = 5 };
typedef struct CubinClusterRule {
    uint16_t x : CUBIN_CLUSTER_EXTENT_BITS;
    uint16_t y : CUBIN_CLUSTER_EXTENT_BITS;
    uint16_t z : CUBIN_CLUSTER_EXTENT_BITS;
    uint16_t needs_clusters : 1;
} CubinClusterRule;

/* A kernel has `run_blocks`, or `regions`, or (when its code was not asked for) neither; then
 * only its name, parameters, bounds, shared_bytes and local_bytes are filled in. If it has both,
 * either may start a block, and `run_blocks` returns early if one has left lockstep. */
typedef struct CubinKernel {
    const char *name;
    /* Lockstep kernels never wait for anything outside their block. This runs `count` blocks to
     * the end, from the one whose x + grid.x * (y + grid.y * z) is `first`. */
    void (*run_blocks)(CubinContext *context, uint64_t first, uint64_t count);
    const CubinRegion *regions;
    const CubinParam *params;
    const CubinObject *shared_objects; /* dynamic ones come last, and have size 0 */
    const CubinObject *local_objects;  /* only with hooks; none of a recursive function's */
    const CubinTerm *terms;
    uint32_t term_count, counter_bytes;
    /* For each byte of the parameters, bits that specialised code takes to be zero; or NULL. */
    const uint8_t *zero_bits;
    uint32_t region_count, entry_region;
    uint32_t param_count, param_bytes;
    uint32_t shared_object_count, local_object_count;
    uint32_t shared_bytes; /* static; dynamic shared memory begins here */
    uint32_t local_bytes;
    uint32_t frame_bytes;
    uint32_t group_size;  /* threads that run as one vector: a multiple of WARP_SIZE */
    uint32_t coarsening;  /* blocks that run together; `frames` needs room for all their groups */
    uint32_t max_threads; /* launch bounds; 0 for none */
    CubinDim required_block; /* .reqntid; zeros for none */
    uint32_t max_grid_x;     /* specialised code needs generic code to run a wider grid */
    uint16_t flags;
    CubinClusterRule cluster;
    uint32_t site;
    uint64_t address; /* what device code sees as this kernel's address */
} CubinKernel;

enum { CUBIN_SHARED_ALIGNMENT = 128 };

static inline uint32_t cubin_shared_stride(const CubinKernel *kernel, const CubinLaunch *launch)
{
    return (kernel->shared_bytes + launch->dynamic_shared_bytes + CUBIN_SHARED_ALIGNMENT - 1) &
           -(uint32_t)CUBIN_SHARED_ALIGNMENT;
}

static inline bool cubin_has_dynamic_shared(const CubinKernel *kernel)
{
    uint32_t count = kernel->shared_object_count;
    return count && kernel->shared_objects[count - 1].size == 0;
}

/* Whether specialised code can run a launch of its block shape; generic code runs any. */
static inline bool cubin_kernel_accepts(const CubinKernel *kernel, const CubinLaunch *launch)
{
    uint8_t stray = 0;
    for (uint32_t i = 0; kernel->zero_bits && i < kernel->param_bytes; i++)
        stray |= kernel->zero_bits[i] & ((const uint8_t *)launch->params)[i];
    return !stray && launch->grid.x <= kernel->max_grid_x;
}

/* The 8 bytes at `offset` receive the device address of `variable`, plus what they hold. */
typedef struct CubinRelocation {
    uint64_t offset;
    uint32_t variable, reserved;
} CubinRelocation;

enum { CUBIN_VARIABLE_CONSTANT = 1, CUBIN_VARIABLE_MANAGED = 2 };

/* A .global or .const variable. */
typedef struct CubinVariable {
    const char *name;
    const void *image; /* image_size bytes; the rest are zero */
    const CubinRelocation *relocations;
    uint64_t size, image_size;
    uint32_t alignment, flags, relocation_count, reserved;
} CubinVariable;

/* A place in the user's source, or in the PTX where that has no line table. Site 0 is unknown. */
typedef struct CubinSite {
    uint32_t file; /* index into CubinModule.files */
    uint32_t line, column;
    uint32_t inlined_at; /* a site, or 0 */
} CubinSite;

/* Variables, sites and kernels are numbered alike in every cubin made from one PTX text. */
typedef struct CubinModule {
    uint32_t version; /* read this first: the rest may differ in other versions */
    uint32_t cpu;     /* a CubinCpu; check it before running any code */
    uint32_t hooks;   /* a CubinHooks */
    uint32_t target_sm;
    CubinDim block; /* the shape that the code is specialised for; zeros if generic */
    uint32_t kernel_count, variable_count, site_count, file_count, reserved;
    const CubinKernel *kernels;
    const CubinVariable *variables;
    const CubinSite *sites;
    const char *const *files;
} CubinModule;
