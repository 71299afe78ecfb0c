// A condition that is itself chosen, and indices that hold a loop's counter, against the host's.
#include <cstdio>
#include <initializer_list>

constexpr int THREADS = 384, WIDTH = 50;

__host__ __device__ int compute(int thread, const int *data, int radius, int *swaps)
{
    int a = data[thread], b = data[THREADS - 1 - thread], result = 0;
    if (thread & 4 ? a > b : a < b)
        swaps[thread] = a;
    if (thread & 8 ? a & 1 : !(b & 2))
        swaps[thread] += b;
    if (a & 16) {
        if (b > 500)
            result = 1, swaps[thread] ^= 1;
        else
            result = 2;
    } else {
        if (b < 100)
            result = 3;
        else
            result = 4, swaps[thread] ^= 1;
    }
    // The pointer to a window's first term lies outside the array; only the sums lie within.
    int x = thread % WIDTH - 1000, y = thread / WIDTH;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = 1000 - radius; dx <= 1000 + radius; dx++)
            if (x + dx >= 0 && x + dx < WIDTH && y + dy >= 0 && y + dy < THREADS / WIDTH)
                result += data[(y + dy) * WIDTH + x + dx] * (dx - dy);
    return result;
}

__global__ void kernel(const int *data, int radius, int *swaps, int *results)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    results[thread] = compute(thread, data, radius, swaps);
}

int main()
{
    int *data, *swaps, *results, wanted[THREADS] = {}, wrong = 0;
    for (int **array : {&data, &swaps, &results})
        cudaMallocManaged(array, sizeof wanted);
    for (int i = 0; i < THREADS; i++)
        data[i] = i * 7919 % 1000, swaps[i] = 0;
    for (int radius = 0; radius < 6; radius++) {
        kernel<<<THREADS / 128, 128>>>(data, radius, swaps, results);
        cudaDeviceSynchronize();
        for (int i = 0; i < THREADS; i++)
            wrong += compute(i, data, radius, wanted) != results[i] || wanted[i] != swaps[i];
    }
    printf("%d wrong\n", wrong);
}
