/* Instructions that are too rare or too large to expand in line, as services for a driver. */
#pragma once

#include "format/cubin/services.h"

/* Fills in the services below. */
void routines_install(CubinService *services[CUBIN_SERVICE_COUNT]);

/* Arithmetic in a directed rounding mode: operands -> result. The imm is an operation and flags. */
enum {
    ROUNDED_ADD,
    ROUNDED_SUB,
    ROUNDED_MUL,
    ROUNDED_DIV,
    ROUNDED_FMA,
    ROUNDED_SQRT,
    ROUNDED_OPERATION_MASK = 7,
    ROUNDED_DOUBLE = 1 << 3,
    ROUNDED_TO_ZERO = 1 << 4,
    ROUNDED_DOWNWARD = 1 << 5,
    ROUNDED_UPWARD = 1 << 6,
};
CubinService routine_rounded;
/* The <fenv.h> mode that those flags ask for. */
int rounded_mode(uint64_t flags);

/* fns: mask, base, offset -> position. */
CubinService routine_find_bit;

/* The registers of A, B and C, and any metadata -> those of D, for a whole warp. The imm is a
 * TileProduct. */
CubinService routine_multiply_tiles;

enum {
    WARPGROUP_SHARED_BYTES, /* that the block has */
    WARPGROUP_KEEPS_D,
    WARPGROUP_METADATA, /* of a sparse A */
    WARPGROUP_B,        /* a descriptor */
    WARPGROUP_A,        /* four registers; or a descriptor, and three zeros */
    WARPGROUP_FIRST_D = WARPGROUP_A + 4,
};

/* One warp's rows of a wgmma. It takes those arguments, and updates the registers of D in place.
 * The imm is a TileProduct. */
CubinService routine_multiply_shared;

/* Lists where in shared memory that call reads an operand, WARPGROUP_A or WARPGROUP_B, in chunks
 * of 16 bytes. Returns how many there are. */
enum { WARPGROUP_MOST_CHUNKS = 1024 };
uint32_t warpgroup_chunks(CubinContext *context, uint64_t imm, CubinLanes *values, unsigned operand,
                          uint32_t offsets[WARPGROUP_MOST_CHUNKS]);

enum { BOX_MAP, BOX_OFFSET /* in shared memory */, BOX_FIRST_COORDINATE };

/* Those arguments -> whether it has copied the box. It declines if the driver must see each access,
 * or the tensor is interleaved. An imm of 1 stores the box, and 0 loads it. */
CubinService routine_copy_box;

enum { PAIR_ADDRESS, PAIR_NEW, PAIR_EXPECTED = PAIR_NEW + 2, PAIR_ARGUMENTS = PAIR_EXPECTED + 2 };

/* A 128-bit atomic: those arguments -> the two words that were there. An imm of 1 is a
 * compare-and-swap, and 0 an exchange, which expects nothing. */
CubinService routine_swap_pair;

typedef union RowRule {
    uint64_t imm;
    struct {
        uint8_t lanes; /* the first so many have an address that counts */
        uint8_t alignment, shared_alignment;
    };
} RowRule;

/* The address of a matrix's first row, the bytes from one row to the next. Raises a fault unless
 * all rows are aligned. The imm is a RowRule. */
CubinService routine_aligned_rows;

/* The 64 bits of an mbarrier: arrivals pending in this phase, those expected in each, bytes
 * still due (fewer than none, if a copy came before it was expected), and the phase's parity. */
enum {
    MBARRIER_COUNT_BITS = 20,
    MBARRIER_EXPECTED_SHIFT = 20,
    MBARRIER_BYTES_SHIFT = 40,
    MBARRIER_PHASE_SHIFT = 63,
};

enum {
    MBARRIER_DROPS = 1,      /* also lowers the expected count */
    MBARRIER_IS_CHECKED = 2, /* too many arrivals are no fault, as the checker reports them */
};

/* Generic address, arrivals, more bytes due -> the state before. imm: the flags above. */
CubinService routine_mbarrier_arrive;
