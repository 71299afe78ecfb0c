// An insertion sort that reads a[-1] before it tests the index works on a GPU.
#include "expect.h"

enum { LENGTH = 64, THREADS = 256 };

__global__ void sort(int *rows, int length)
{
    int a[LENGTH], *row = rows + threadIdx.x * LENGTH;
    for (int i = 0; i < length; i++) {
        int key = row[i], j = i - 1;
        for (; a[j] > key && j >= 0; j--)
            a[j + 1] = a[j];
        a[j + 1] = key;
    }
    for (int i = 0; i < length; i++)
        row[i] = a[i];
}

int main()
{
    int *rows = managed<int>(THREADS * LENGTH);
    for (int i = 0; i < THREADS * LENGTH; i++)
        rows[i] = (i * 37 + i / LENGTH) % LENGTH;
    sort<<<1, THREADS>>>(rows, LENGTH);
    SUCCEEDS(cudaDeviceSynchronize());
    for (int i = 0; i < THREADS * LENGTH; i++)
        EXPECT(rows[i] == i % LENGTH);
    puts("sorted");
}
