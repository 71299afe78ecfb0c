#include "libs/blas/lt/layout.h"

#include <complex.h>
#include <limits.h>

enum { TILE_COLUMNS = 32 };

bool layout_has_shape(const Layout *layout, cublasOperation_t op, uint64_t rows, uint64_t columns)
{
    return op == CUBLAS_OP_N ? layout->rows == rows && layout->columns == columns
                             : layout->rows == columns && layout->columns == rows;
}

int64_t layout_least_leading(const Layout *layout)
{
    switch (layout->order) {
    case CUBLASLT_ORDER_COL: return (int64_t)layout->rows;
    case CUBLASLT_ORDER_ROW: return (int64_t)layout->columns;
    case CUBLASLT_ORDER_COL32: return (int64_t)layout->rows * TILE_COLUMNS;
    case CUBLASLT_ORDER_COL4_4R2_8C: return (int64_t)align_up(layout->rows, 8) * TILE_COLUMNS;
    default: return (int64_t)align_up(layout->rows, 32) * TILE_COLUMNS;
    }
}

/* Within a band of 32 columns. */
static ptrdiff_t offset_in_band(cublasLtOrder_t order, ptrdiff_t row, ptrdiff_t column)
{
    switch (order) {
    case CUBLASLT_ORDER_COL32: return row * TILE_COLUMNS + column;
    case CUBLASLT_ORDER_COL4_4R2_8C:
        /* Of each eight rows, the even ones come first, four columns at a time. */
        return row / 8 * 256 + row % 2 * 128 + column / 4 * 16 + row % 8 / 2 * 4 + column % 4;
    default: {
        ptrdiff_t place = (row % 8 / 2 * 4 + row % 32 / 8) * 2 + row % 2;
        return (row / 32 * 32 + place) * TILE_COLUMNS + column;
    }
    }
}

static ptrdiff_t offset_of(const Layout *layout, ptrdiff_t row, ptrdiff_t column)
{
    switch (layout->order) {
    case CUBLASLT_ORDER_COL: return row + column * layout->leading;
    case CUBLASLT_ORDER_ROW: return column + row * layout->leading;
    default:
        return column / TILE_COLUMNS * layout->leading +
               offset_in_band(layout->order, row, column % TILE_COLUMNS);
    }
}

void layout_check(Call *call, const Layout *layout)
{
    arg_require(call, layout->order <= CUBLASLT_ORDER_COL32_2R_4R4,
                "a matrix's order is no cublasLtOrder_t");
    arg_require(call, layout->batch_mode <= CUBLASLT_BATCH_MODE_POINTER_ARRAY,
                "a matrix's batch mode is no cublasLtBatchMode_t");
    arg_require(call, layout->leading >= 0 && layout->batch >= 0,
                "a leading dimension or a batch count is negative");
    arg_require(call, !layout_is_planar(layout) || is_complex(layout->type),
                "only a complex matrix can have a plane offset");
    if (layout->rows > INT_MAX || layout->columns > INT_MAX || layout->leading > INT_MAX)
        call_refuse(call, "sizes above 2^31 - 1");
    if (layout->plane_offset < 0)
        call_refuse(call, "negative plane offsets on the CPU");
}

/* In elements, from the first to the end of the last line or tile. */
static size_t span_of(const Layout *layout)
{
    if (layout->rows == 0 || layout->columns == 0)
        return 0;
    uint64_t lines = layout->order == CUBLASLT_ORDER_COL ? layout->columns
                     : layout->order == CUBLASLT_ORDER_ROW
                         ? layout->rows
                         : div_round_up(layout->columns, TILE_COLUMNS);
    return (lines - 1) * layout->leading + layout_least_leading(layout);
}

Argument *arg_laid_out(Call *call, const void *address, const Layout *layout, Use use)
{
    Argument *argument = arg_array(call, address, address ? span_of(layout) : 0, use);
    argument->type = layout->type;
    argument->stride = layout->stride;
    if (layout_is_planar(layout) && argument->span > 0) {
        argument->type = real_part_type(layout->type);
        argument->span += div_round_up(layout->plane_offset, element_size(argument->type));
    }
    argument->has_gaps = argument->span > layout->rows * layout->columns;
    if (layout->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY)
        argument->place = PLACE_POINTERS;
    return argument;
}

/* The distances in bytes to an element's real part, and from that to its imaginary part. */
static ptrdiff_t real_offset(const Layout *layout, int row, int column)
{
    cudaDataType unit = layout_is_planar(layout) ? real_part_type(layout->type) : layout->type;
    return offset_of(layout, row, column) * (ptrdiff_t)element_size(unit);
}

static ptrdiff_t imaginary_offset(const Layout *layout)
{
    return layout_is_planar(layout) ? layout->plane_offset
                                    : (ptrdiff_t)element_size(layout->type) / 2;
}

Wide layout_load(const Layout *layout, const void *elements, int row, int column)
{
    const cudaDataType part = real_part_type(layout->type);
    const char *real = (const char *)elements + real_offset(layout, row, column);
    if (!is_complex(layout->type))
        return element_load(part, real, 0);
    return __builtin_complex(creal(element_load(part, real, 0)),
                             creal(element_load(part, real + imaginary_offset(layout), 0)));
}

void layout_store(const Layout *layout, void *elements, int row, int column, Wide value)
{
    const cudaDataType part = real_part_type(layout->type);
    char *real = (char *)elements + real_offset(layout, row, column);
    element_store(part, real, 0, creal(value));
    if (is_complex(layout->type))
        element_store(part, real + imaginary_offset(layout), 0, cimag(value));
}
