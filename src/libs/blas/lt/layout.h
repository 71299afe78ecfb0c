/* Where the elements of a cuBLASLt matrix lie. */
#pragma once

#include "libs/blas/lt/descriptors.h"

static inline bool layout_is_tiled(const Layout *layout)
{
    return layout->order > CUBLASLT_ORDER_ROW;
}

static inline bool layout_is_planar(const Layout *layout)
{
    return layout->plane_offset != 0;
}

/* Whether the matrix has these rows and columns once `op` is applied. */
bool layout_has_shape(const Layout *layout, cublasOperation_t op, uint64_t rows, uint64_t columns);
/* The least leading dimension with which no two elements share a place. */
int64_t layout_least_leading(const Layout *layout);

/* Checks what every use of a layout needs. */
void layout_check(Call *call, const Layout *layout);
/* Describes a matrix, or its batch, that has been checked. A null address describes no memory. */
Argument *arg_laid_out(Call *call, const void *address, const Layout *layout, Use use);

/* `elements` is a host address. */
Wide layout_load(const Layout *layout, const void *elements, int row, int column);
void layout_store(const Layout *layout, void *elements, int row, int column, Wide value);
