// expect: uninitialized
// A search sets its result only if it finds something.
#include "support.h"

__device__ void find(const int *keys, int key, int *place)
{
    for (int i = 0; i < 4; i++)
        if (keys[i] == key)
            *place = i;
}

__global__ void look_up(int *cells)
{
    int place IF_FIXED(= -1, );
    find(cells, threadIdx.x, &place);
    cells[4 + threadIdx.x] = place + 1; // <-- here
}

int main()
{
    Buffer<int> cells(256);
    look_up<<<1, 128>>>(cells);
    finish();
}
