// expect: none
// A function returns a structure that points into the kernel's parameter, as CuTe's copies do.
#include "support.h"

struct Table {
    int first, values[7];
};

struct View {
    struct {
        const int *values;
        long count;
    } span;
};

__device__ View view_of(const Table &table)
{
    return {{table.values, table.first}};
}

__global__ void constant(const __grid_constant__ Table table, int *out)
{
    View view = view_of(table);
    out[0] = view.span.values[view.span.count];
}

__global__ void copied(Table table, int *out)
{
    View view = view_of(table);
    out[1] = view.span.values[view.span.count];
}

int main()
{
    Buffer<int> out(2);
    Table table = {2, {10, 11, 12}};
    constant<<<1, 1>>>(table, out);
    copied<<<1, 1>>>(table, out);
    finish();
    return out.at(0) != 12 || out.at(1) != 12;
}
