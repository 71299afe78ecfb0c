/* Long sums, taken in slabs. OpenBLAS adds terms in turn, so its error grows with their number,
 * where a GPU adds them as a tree. Here OpenBLAS sums each slab, and the slabs add up in double. */
#pragma once

#include "libs/blas/matrix.h"

/* Stores the sums of the `count` terms that start at `first`. */
typedef void SumSlab(const void *context, int first, int count, Matrix sums);

/* `sums` is of a BLAS type and has no gaps. False if memory ran out. */
bool sum_in_slabs(Matrix sums, int terms, int slab, SumSlab *sum_slab, const void *context);
