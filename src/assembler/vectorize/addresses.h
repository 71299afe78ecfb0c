/* How addresses, and the integers that they are made of, move.
 *
 * Each value is described as affine in the thread's number, the block's index and the trips of the
 * loops around it:
 *
 *     base + thread * s0 + block.x * s1 + block.y * s2 + block.z * s3 + trip of each loop * s...
 *
 * A step may be symbolic: a polynomial in the kernel's parameters and the launch's sizes. These are
 * the chains of recurrences of Bachmann, Wang and Zima, "Chains of Recurrences", kept to the first
 * order, with the launch's axes as outer loops.
 *
 * Steps are estimates: they look through clamps, selects and wrapping, and leave out terms that are
 * not affine. They may guide choices of speed, never of meaning. What a value depends on is exact,
 * except that it leaves out the branches that steer a phi. */
#pragma once

#include "assembler/ir/print.h"
#include "assembler/vectorize/plan.h"

typedef enum Axis { AXIS_THREAD, AXIS_BLOCK_X, AXIS_BLOCK_Y, AXIS_BLOCK_Z, AXIS_COUNT } Axis;

/* A 64-bit expression. NULL stands for a step of zero, or one of which nothing is known. */
typedef struct Step {
    IrOp op; /* CONST; SEXT, of `value`; or ADD, SUB, MUL or ASHR, of `x` and `y` */
    uint32_t size;
    int64_t constant;
    const IrInst *value;
    const struct Step *x, *y;
    bool has_grid_size; /* gridDim.x is in it */
} Step;

/* All that follows needs ANALYSIS_ADDRESSES. */

/* How much greater the value is in the next thread, or block. Along a block's axis, the values in
 * the step are uniform and can be recomputed anywhere. */
const Step *address_step(const VectKernel *kernel, const IrInst *value, Axis axis);
/* The same, on the loop's next trip. */
const Step *address_trip_step(const VectKernel *kernel, const IrInst *value, const IrLoop *loop);

/* Whether the value follows from the place along this axis, even by way of memory. */
bool address_depends_on(const VectKernel *kernel, const IrInst *value, Axis axis);
/* Whether the value is computed from something that the loop carries from trip to trip. */
bool address_moves_in(const VectKernel *kernel, const IrInst *value, const IrLoop *loop);
/* Whether the value depends on where earlier trips led, as in a search or a list. */
bool address_is_chased_in(const VectKernel *kernel, const IrInst *value, const IrLoop *loop);
/* Whether neighbouring threads' addresses are a row of a matrix apart. */
bool address_is_row_apart(const VectKernel *kernel, const IrInst *value);

typedef enum Aliasing {
    ALIAS_NEVER,      /* different spaces, or different variables */
    ALIAS_UNKNOWN,    /* different pointers, which may yet point to the same memory */
    ALIAS_SAME_ARRAY, /* built on one pointer parameter, or one variable */
    ALIAS_SAME_ADDRESS,
} Aliasing;

/* Of two accesses. Their constant offsets are not compared. */
Aliasing address_aliasing(const VectKernel *kernel, const IrInst *a, const IrInst *b);

enum { MOST_INCREMENTS = 16 };

typedef struct Increments {
    IrInst *items[MOST_INCREMENTS];
    uint32_t count;
} Increments;

/* Whether each trip adds only uniform values to this phi of a loop's header; it then lists them.
 * Needs only shapes. */
bool address_find_increments(const VectKernel *kernel, const IrInst *phi, Increments *increments);

void address_print(const IrPrinter *printer, const VectKernel *kernel, const IrInst *value);
