/* A plan's work on the CPU device. */
#pragma once

#include "libs/fft/shape.h"

/* Of a shape that has been checked, on host addresses that are equal or apart. Only a complex
 * transform heeds `is_inverse`. False if memory ran out. */
bool transform_run(const Shape *shape, void *in, void *out, bool is_inverse);
