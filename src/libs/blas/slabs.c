#include "libs/blas/slabs.h"

#include <stdlib.h>

bool sum_in_slabs(Matrix sums, int terms, int slab, SumSlab *sum_slab, const void *context)
{
    const cudaDataType type = real_part_type(sums.type);
    const ptrdiff_t parts = (ptrdiff_t)sums.rows * sums.columns * (is_complex(sums.type) ? 2 : 1);
    double *totals = calloc(parts, sizeof *totals), line[LINE];
    if (!totals)
        return false;
    for (ptrdiff_t first = 0; first < terms; first += slab) {
        sum_slab(context, (int)first, (int)min_u64(slab, terms - first), sums);
        for (ptrdiff_t at = 0; at < parts; at += LINE) {
            const int count = line_length(at, parts);
            line_load(type, (char *)sums.elements + at * element_size(type), line, count);
            for (int i = 0; i < count; i++)
                totals[at + i] += line[i];
        }
    }
    for (ptrdiff_t at = 0; at < parts; at++)
        element_store(type, sums.elements, at, totals[at]);
    free(totals);
    return true;
}
