/* The usual texture read, for a whole warp at once: a line or a plane, with one level. */
#pragma once

#include "kernel_rt/image/image.h"

/* Puts results in `values`, as TEXTURE does. Returns the lanes that are left, which keep their
 * arguments: those with another image, a rarer format, or an edge that does not clamp. */
uint32_t plane_read(const CubinContext *context, const Image *image, bool has_integer_coordinates,
                    uint32_t mask, CubinLanes *values);
