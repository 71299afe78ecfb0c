// A comment after an access says what --explain must call it.
extern "C" {

__global__ void vector_add(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float sum = a[i] + b[i]; // is: vector load
        c[i] = sum;              // is: vector store
    }
}

__global__ void grid_stride(float *y, size_t n)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] *= 2; // is: vector store
}

__global__ void layouts(const float *in, const float2 *pairs, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = in[blockIdx.x]; // is: scalar load
    sum += in[n - i];           // is: vector load
    sum += in[3 * i];           // is: strided vector load
    float2 pair = pairs[i];     // is: vector load
    out[i] = sum + pair.x * pair.y;
}

__global__ void edges(const float *in, float *out, int n, int gap)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = in[min(max(i - 1, 0), n - 1)]; // is: vector load
    sum += in[(i + 1) % n];                    // is: vector load
    sum += in[i / n];                          // is: scalar load
    sum += in[i ^ gap];                        // is: vector load
    out[i] = sum;
}

__global__ void tree(float *data)
{
    __shared__ float sums[256];
    sums[threadIdx.x] = data[blockIdx.x * blockDim.x + threadIdx.x];
    for (int half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // is: vector store
    }
    data[blockIdx.x] = sums[0];
}

__global__ void lookup(const int *places, const float *table, float *out)
{
    int place = places[threadIdx.x];
    out[threadIdx.x] = table[place]; // is: gather
}

__global__ void sparse_rows(const int *starts, const float *values, float *sums)
{
    float sum = 0;
    for (int i = starts[threadIdx.x]; i < starts[threadIdx.x + 1]; i++)
        sum += values[i]; // is: scalar load
    sums[threadIdx.x] = sum;
}

__global__ void search(const int *table, int size, int *keys)
{
    int low = 0, key = keys[threadIdx.x];
    while (low < size) {
        int middle = (low + size) / 2;
        if (table[middle] < key) // is: gather
            low = middle + 1;
        else
            size = middle;
    }
    keys[threadIdx.x] = low;
}

__global__ void chase(const int *next, int *lengths)
{
    int length = 0, at = threadIdx.x;
    while ((at = next[at]) >= 0) // is: gather
        length++;
    lengths[threadIdx.x] = length;
}

__global__ void dense_rows(const float *matrix, int columns, float *sums)
{
    const float *row = matrix + (blockIdx.x * blockDim.x + threadIdx.x) * columns;
    sums[threadIdx.x] = row[0] + row[1] + row[2] + row[3];
}
}

__global__ void warp_rows(const float *matrix, int columns, float *sums)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = thread % 32; i < columns; i += 32)
        sum += matrix[thread / 32 * columns + i]; // is: vector load
    sums[thread] = sum;
}

__global__ void flat_product(const float *a, const float *b, int n, float *c)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x, x = thread % n, y = thread / n;
    float sum = 0;
    for (int k = 0; k < n; k++) {
        float left = a[y * n + k];  // is: scalar load
        sum += left * b[k * n + x]; // is: vector load
    }
    c[thread] = sum;
}

__global__ void window(const float *image, int radius, float *out)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x, x = thread % 2048, y = thread / 2048;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            if (x + dx >= 0 && x + dx < 2048 && y + dy >= 0)
                sum += image[(y + dy) * 2048 + x + dx]; // never: one at a time
    out[thread] = sum;
}

__global__ void clamped_window(const float *image, int radius, float *out)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x, x = thread % 2048, y = thread / 2048;
    float sum = 0;
    for (int dx = -radius; dx <= radius; dx++)
        sum += image[y * 2048 + min(max(x + dx, 0), 2047)]; // never: gather
    out[thread] = sum;
}
