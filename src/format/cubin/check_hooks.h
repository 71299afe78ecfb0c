/* What the checker's hooks mean: src/assembler/instrument inserts them, and src/tools/check serves
 * them.
 *
 * A value that may be undefined travels with a shadow, which has a byte for each of its bytes: 0 if
 * that is defined, else the number of the read that found it unwritten. Copies keep shadows as they
 * are; arithmetic adds SHADOW_COMPUTED.
 *
 * An address travels with its root, the pointer that it was derived from; 0 if that is unknown. */
#pragma once

#include "format/cubin/cubin.h"

enum { SHADOW_COMPUTED = 0x80 };

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
/* Marks a root that is the very start of a variable. */
#define ROOT_IS_EXACT (UINT64_C(1) << 62)

/* What an access may overlap in time without a race. */
typedef enum HookStrength {
    HOOK_PLAIN,
    HOOK_VOLATILE,
    HOOK_BLOCK_ATOMIC,
    HOOK_ATOMIC, /* or a read that only tests a flag */
} HookStrength;

enum { HOOK_SPOT_BITS = 12, HOOK_LAST_SPOT = (1 << HOOK_SPOT_BITS) - 1 };

/* The imm of CHECK_ACCESS and CHECK_POLL, which make the access as well as check it. */
typedef union HookAccess {
    uint64_t imm;
    struct {
        uint64_t kind : 2;   /* a CubinAccessKind */
        uint64_t atomic : 4; /* a CubinAtomic */
        uint64_t element_bytes : 4, count : 4;
        uint64_t strength : 2;
        uint64_t is_ordered : 1;   /* more than a plain access, so it may hand data over */
        uint64_t releases : 1;     /* and acts as a fence first */
        uint64_t has_shadows : 1;  /* a store whose data may be undefined */
        uint64_t steers : 1;       /* its result decides a branch or an address */
        uint64_t has_no_rival : 1; /* in shared memory, it is known to race with nothing */
        uint64_t spot
            : HOOK_SPOT_BITS;    /* numbers the kernel's accesses; the last is for the rest */
        uint64_t may_signal : 1; /* to other work, or the host, while the kernel runs */
        uint64_t acquires : 1;   /* it needs no fence after it */
        uint64_t is_pretest : 1; /* a plain read that decides whether to make an atomic */
        uint64_t stores_sums : 1, is_consumed : 1; /* see instrument/accumulators.h */
        uint64_t may_be_shared : 1;
        uint64_t changes_local : 1, feeds_wgmma : 1; /* see instrument/fragments.h */
    };
} HookAccess;

/* Its values: the generic address, the root, each element, then each element's shadow. */
enum { HOOK_ADDRESS, HOOK_ROOT, HOOK_DATA, HOOK_MOST_VALUES = HOOK_DATA + 2 * 8 };

/* What specialised code gives CHECK_RUNS in place of lanes, with a CHECK_ACCESS's imm. Lane l of a
 * run has its start plus l * stride. If the access is allowed it has been recorded, its data are
 * defined, and the kernel makes it; if not, CHECK_ACCESS follows. */
typedef struct HookRuns {
    uint32_t is_allowed, run;
    uint64_t root;
    int64_t stride;
    CubinLanes starts;
} HookRuns;

/* The checker's standing answer for one spot: an access with this root may reach these bytes, and
 * need not ask CHECK_RUNS. CubinContext.permits has one for each spot. It is NULL until a warp
 * calls CHECK_BEGIN, which later warps may therefore leave out. */
typedef struct HookPermit {
    uint64_t root, start, size;
} HookPermit;

/* Whether the access can be one that needs only its bounds tested. */
static inline bool hook_may_have_permit(HookAccess how)
{
    return (how.kind == CUBIN_LOAD || how.has_no_rival) && how.spot != HOOK_LAST_SPOT;
}

/* The imm of CHECK_BEGIN. Its arguments are the roots of all the kernel's global writes. */
typedef union HookKernel {
    uint64_t imm;
    struct {
        uint64_t root_count : 8;
        uint64_t writes_anywhere : 1;
        uint64_t has_fences : 1;
        uint64_t spot_count : HOOK_SPOT_BITS + 1;
        uint64_t has_phases : 1; /* each barrier is the whole block's, and ends all its accesses */
    };
} HookKernel;

/* The imm of TEXTURE, SURFACE_LOAD and SURFACE_STORE. A checked read has the shadows of its
 * results from HOOK_TEXEL_SHADOWS on. */
typedef union HookImage {
    uint64_t imm;
    struct {
        uint64_t own : 32; /* as in images.h */
        uint64_t is_checked : 1, spot : HOOK_SPOT_BITS;
    };
} HookImage;

enum { HOOK_TEXEL_SHADOWS = 4 };

/* The bits of CHECK_FENCE's imm. */
typedef enum HookFence { HOOK_FENCE_LEAVES_BLOCK = 1, HOOK_FENCE_ONLY_ACQUIRES = 2 } HookFence;

/* The imm of CHECK_USE. */
typedef enum HookUse {
    HOOK_USE_BRANCH,
    HOOK_USE_ADDRESS,
    HOOK_USE_ATOMIC,
    HOOK_USE_VOTE,
    HOOK_USE_STORE
} HookUse;

enum { HOOK_OPERATION_BITS = 3 };

/* The imm of CHECK_BARRIER and CHECK_MEMBERS, which come just before threads wait for each other.
 * A synchronisation point has a number if threads can go round it and carry on; CHECK_BYPASS says
 * that they did. In lockstep code all threads reach each barrier, and only the last warp says so.
 */
typedef union HookSyncPoint {
    uint64_t imm;
    struct {
        uint64_t number : 7; /* 1 + its bit; 0 for none */
        uint64_t is_in_loop : 1;
        uint64_t is_loose : 1; /* a barrier that threads may reach from different places */
        uint64_t only_arrives : 1;
        uint64_t orders_memory : 1; /* __syncwarp does; shuffles and votes do not */
        uint64_t offers_shadow : 1;
        uint64_t operation : HOOK_OPERATION_BITS; /* lanes may meet only in calls of one kind */
    };
} HookSyncPoint;

typedef enum HookOperation {
    HOOK_NO_OPERATION,
    HOOK_CP_ASYNC,
    HOOK_BULK_LOAD,  /* whatever completes on an mbarrier: bulk and tensor copies, st.async */
    HOOK_BULK_STORE, /* whatever completes in a bulk group */
    HOOK_WGMMA,
    HOOK_MBARRIER, /* an arrival or a wait, which takes no time */
} HookOperation;

/* Beside each are its arguments. An mbarrier is given by its generic address. */
typedef enum HookEvent {
    HOOK_BEGIN, /* the accesses until HOOK_END are the operation's; [mbarrier] */
    HOOK_END,
    HOOK_COMMIT,
    HOOK_WAIT_GROUP,
    HOOK_PROXY_FENCE,
    HOOK_MBARRIER_INIT,  /* mbarrier */
    HOOK_MBARRIER_TRACK, /* mbarrier, whose phase is to include the thread's cp.async copies */
    HOOK_MBARRIER_WAIT,  /* mbarrier, whether its parity lets the wait pass -> whether it does */
    HOOK_MULTIPLY,       /* just before a wgmma -> a ticket for its sums */
    HOOK_USE_SUMS,       /* ticket, or 0 */
    HOOK_WGMMA_FENCE,
    HOOK_CHANGE, /* the thread has computed a wgmma's register -> a mark; later ones are greater */
    HOOK_USE_CHANGE, /* the latest mark among the registers of the wgmma that follows, or 0 */
} HookEvent;

typedef enum HookSpace { HOOK_SHARED, HOOK_GLOBAL, HOOK_SPACES } HookSpace;

/* The imm of CHECK_ASYNC. */
typedef union HookAsync {
    uint64_t imm;
    struct {
        uint64_t event : 4, operation : 4;
        uint64_t left_pending : 16, only_reads : 1; /* of a wait for groups */
        uint64_t spot : HOOK_SPOT_BITS;             /* of a wgmma's reads */
        uint64_t spaces : HOOK_SPACES;              /* of a proxy fence: a bit for each HookSpace */
    };
} HookAsync;
