/* The C functions that kernels call, through CubinLaunch.services. */
#pragma once

#include "format/cubin/cubin.h"

enum {
    SERVICE_PURE = 1, /* results follow from each lane's own arguments, and nothing else happens */
    SERVICE_OBSERVES = 2, /* a loop on its result may be waiting for something */
    SERVICE_ENDS = 4,     /* does not return */
    SERVICE_HOOK = 8,     /* instrumentation: leaves the kernel's memory alone */
    SERVICE_COUNTS = 16,  /* one of the profiler's, which become inline code: see counters.h */
};

/* id, text, flags. Pointers are generic device addresses. Add new ones at the end, so that stored
 * cubins keep their numbers. */
#define CUBIN_SERVICES(X)                                                                          \
    X(FAULT, "fault", SERVICE_ENDS)   /* imm: a CubinFault; argument: the address, if any */       \
    X(ASSERT, "assert", SERVICE_ENDS) /* message, file, line, function */                          \
    X(PRINTF, "printf", 0)            /* format, arguments -> count */                             \
    X(MALLOC, "malloc", 0)            /* size -> pointer */                                        \
    X(FREE, "free", 0)                /* pointer */                                                \
    X(TEXTURE, "texture", 0)          /* these four: see images.h */                               \
    X(SURFACE_LOAD, "surface.load", 0)                                                             \
    X(SURFACE_STORE, "surface.store", 0)                                                           \
    X(IMAGE_QUERY, "image.query", 0)                                                               \
    X(ROUNDED, "rounded", SERVICE_PURE) /* these four: see routines/routines.h */                  \
    X(FIND_BIT, "find.bit", SERVICE_PURE)                                                          \
    X(MULTIPLY_TILES, "multiply.tiles", 0)                                                         \
    X(MBARRIER_ARRIVE, "mbarrier.arrive", 0)                                                       \
    X(PROFILE_MARK, "profile.mark", SERVICE_HOOK) /* imm: a CubinEvent; [condition] */             \
    X(PROFILE_COUNT, "profile.count", SERVICE_HOOK | SERVICE_COUNTS)   /* [condition] */           \
    X(PROFILE_SPLIT, "profile.split", SERVICE_HOOK | SERVICE_COUNTS)   /* a branch's condition */  \
    X(PROFILE_ACCESS, "profile.access", SERVICE_HOOK | SERVICE_COUNTS) /* address, [condition] */  \
    X(CHECK_BEGIN, "check.begin", SERVICE_HOOK) /* all of these: see check_hooks.h */              \
    X(CHECK_ACCESS, "check.access", 0)                                                             \
    X(CHECK_RUNS, "check.runs", 0)                                                                 \
    X(CHECK_POLL, "check.poll", SERVICE_OBSERVES)                                                  \
    X(CHECK_USE, "check.use", SERVICE_HOOK)           /* a shadow */                               \
    X(CHECK_FENCE, "check.fence", SERVICE_HOOK)       /* imm: a HookFence */                       \
    X(CHECK_MEMBERS, "check.members", SERVICE_HOOK)   /* mask, [shadow] */                         \
    X(CHECK_SHUFFLED, "check.shuffled", SERVICE_HOOK) /* source lane -> shadow */                  \
    X(CHECK_BARRIER, "check.barrier", SERVICE_HOOK)   /* [its number] */                           \
    X(CHECK_BYPASS, "check.bypass",                                                                \
      SERVICE_HOOK) /* imm: a bit for each synchronisation point left behind */                    \
    X(CHECK_LOOP, "check.loop", SERVICE_HOOK)                                                      \
    X(CLOCK, "clock", SERVICE_OBSERVES) /* imm: 0 for cycles, 1 for nanoseconds -> time */         \
    X(ALIGNED_ROWS, "aligned.rows", 0)  /* these two: see routines/routines.h */                   \
    X(MULTIPLY_SHARED, "multiply.shared", 0)                                                       \
    X(CHECK_ASYNC, "check.async", SERVICE_HOOK)                                                    \
    X(CLUSTER_ARRIVE, "cluster.arrive", 0)                                                         \
    X(CLUSTER_TEST, "cluster.test", SERVICE_OBSERVES) /* -> whether all have arrived */            \
    X(COPY_BOX, "copy.box", 0)                        /* see routines/routines.h */                \
    X(DEFER, "defer", 0)                              /* see deferred.h */                         \
    X(LEAVE, "leave", 0)         /* lockstep. imm: the region at which the lanes go on */          \
    X(LOCK_LINE, "lock.line", 0) /* imm: the number of a lock that is held; waits, and takes it */ \
    X(DEFER_PRODUCT, "defer.product", 0)        /* see deferred.h */                               \
    X(MBARRIER_SLEEP, "mbarrier.sleep", 0)      /* an mbarrier whose phase the warp waits for */   \
    X(SWAP_PAIR, "swap.pair", SERVICE_OBSERVES) /* see routines/routines.h */                      \
    X(PROBE_VISIT, "probe.visit", SERVICE_HOOK | SERVICE_COUNTS)   /* these two: see probes.h */   \
    X(PROBE_ACCESS, "probe.access", SERVICE_HOOK | SERVICE_COUNTS) /* address */

#define AS_SERVICE_ID(id, text, flags) CUBIN_SERVICE_##id,
typedef enum CubinServiceId { CUBIN_SERVICES(AS_SERVICE_ID) CUBIN_SERVICE_COUNT } CubinServiceId;
#undef AS_SERVICE_ID

typedef struct CubinServiceInfo {
    const char *text;
    unsigned flags;
} CubinServiceInfo;

extern const CubinServiceInfo cubin_service_info[CUBIN_SERVICE_COUNT];

typedef enum CubinFault {
    CUBIN_FAULT_TRAP,
    CUBIN_FAULT_MISALIGNED,
    CUBIN_FAULT_STACK_OVERFLOW,
    CUBIN_FAULT_BAD_CALL,       /* through a pointer that is no function of that signature */
    CUBIN_FAULT_MISALIGNED_ROW, /* of a matrix; a second argument is the alignment that it needs */
    CUBIN_FAULT_BAD_IMAGE,      /* no texture or surface, or an access outside one */
    CUBIN_FAULT_BAD_DESCRIPTOR, /* of a wgmma: the argument is an offset outside shared memory */
    CUBIN_FAULT_BAD_TENSOR_MAP,
    CUBIN_FAULT_MISALIGNED_BOX,
    CUBIN_FAULT_NEGATIVE_STORE,
    CUBIN_FAULT_MISPLACED_MAP,
    CUBIN_FAULT_NEEDS_CLUSTER,
    CUBIN_FAULT_EXTRA_ARRIVAL,
} CubinFault;
