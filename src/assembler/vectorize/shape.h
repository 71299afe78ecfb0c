/* How a value varies across the lanes of a group.
 *
 * The lanes fall into equal segments. Lane l of a segment holds first + l * stride, so one scalar a
 * segment describes them all. One segment with stride 0 is a uniform value; segments of one lane
 * are a varying one. In a 16 x 16 block, threadIdx.x has segments of 16 with stride 1, and
 * threadIdx.y with stride 0.
 *
 * Widening a 32-bit index breaks that pattern if it wraps within a segment. Such a value has a
 * second scalar for each segment, its wrap lane: lanes beyond it hold `jump` more. */
#pragma once

#include "assembler/ir/ir.h"

/* Who may hold different values, or take different ways. Each level includes those before it. */
typedef enum Divergence {
    DIVERGE_NONE,     /* of the whole coarse block */
    DIVERGE_BY_RACES, /* they read the same address */
    DIVERGE_GROUPS,
    DIVERGE_LANES,
} Divergence;

typedef struct Shape {
    int64_t stride, jump;
    uint16_t segment; /* a power of two; 0 until something is known */
    uint8_t zeros;    /* low bits that are zero in the first lane of each segment */
    uint8_t common;   /* low bits that are the same in every lane */
    uint8_t width;    /* bits that may be set, in any lane */
    uint8_t source;   /* a Divergence, up to DIVERGE_GROUPS, among the scalars */
} Shape;

/* The group that shapes are relative to. */
typedef struct Geometry {
    uint32_t lanes;
    uint32_t shortest_segment; /* shorter ones take more scalars than a vector is worth */
    uint32_t threads;          /* an upper bound on a block's, in whole groups */
    uint32_t coarsening;       /* blocks, consecutive in x, that run together */
    uint32_t max_grid_x;
} Geometry;

static inline bool shape_is_varying(Shape shape)
{
    return shape.segment == 1;
}

/* Whether each segment holds one value. */
static inline bool shape_is_flat(Shape shape)
{
    return shape.segment > 1 && shape.stride == 0 && shape.jump == 0;
}

static inline bool shape_is_uniform(const Geometry *geometry, Shape shape)
{
    return shape_is_flat(shape) && shape.segment == geometry->lanes;
}

/* Low bits that are zero in every lane. */
unsigned shape_alignment(Shape shape);
/* What remains true when each lane may hold the value of a different moment. */
Shape shape_scattered(Shape shape);
/* What is true of both. */
Shape shape_meet(const Geometry *geometry, Shape a, Shape b);
bool shape_equal(Shape a, Shape b);
/* Whether no bit can be set in both. */
bool shapes_are_disjoint(Shape x, Shape y);
/* The shape of anything but a phi, from those of its operands. */
Shape shape_of_result(const Geometry *geometry, const IrInst *inst, const Shape *args);
/* Whether this extension of a value with a stride can break it. */
bool shape_extension_may_wrap(const IrInst *extension, Shape arg);
void shape_print(Text *out, const Geometry *geometry, Shape shape);
