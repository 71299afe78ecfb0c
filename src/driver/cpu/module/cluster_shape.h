/* The shapes that a kernel's clusters may have. */
#pragma once

#include "driver/cpu/module/module.h"

/* The shape for a launch that names `named`, or zeros, on that grid. It is zeros if the launch has
 * no clusters. */
CUresult cluster_shape_settle(const Function *function, CubinDim named, CubinDim grid,
                              CubinDim *shape);
/* For the attributes of a function that concern clusters; others are invalid values. */
CUresult cluster_shape_set_attribute(Function *function, CUfunction_attribute attribute, int value);

static inline uint64_t cluster_shape_blocks(CubinDim shape)
{
    return (uint64_t)shape.x * shape.y * shape.z;
}
/* From the grid that a launch gives. */
CubinDim cluster_shape_grid_in_blocks(const Function *function, CubinDim grid);
