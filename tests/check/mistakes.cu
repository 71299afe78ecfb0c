// Makes each mistake that its arguments name, and exits with the number among them.
#include <stdlib.h>
#include <string.h>

__global__ void overrun(int *cells) { cells[threadIdx.x] = 1; }

__global__ void collide(int *cells) { cells[0] = threadIdx.x + 1; }

__global__ void agree(int *cells) { cells[0] = 7; }

__global__ void wander(int *cells) {
    for (unsigned step = 0; step != 1; step += 2) cells[0] = step;
}

int main(int argc, char **argv) {
    int *cells, *lost, status = 0;
    cudaMalloc(&cells, 30 * sizeof(int));
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "overrun")) overrun<<<1, 32>>>(cells);
        if (!strcmp(argv[i], "collide")) collide<<<1, 2>>>(cells);
        if (!strcmp(argv[i], "agree")) agree<<<1, 2>>>(cells);
        if (!strcmp(argv[i], "wander")) wander<<<1, 1>>>(cells);
        if (!strcmp(argv[i], "leak")) cudaMalloc(&lost, 8);
        if (!strcmp(argv[i], "crash")) abort();
        status += atoi(argv[i]);
    }
    cudaFree(cells);
    return status;
}
