// Makes the fault that its argument names, and prints what the runtime then says.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

__device__ bool is_culprit()
{
    return blockIdx.x == 5 && threadIdx.x == 7 && threadIdx.y == 2;
}

__global__ void greet() { printf("printed before the fault\n"); }

__global__ void store(int *good, int *bad)
{
    *(is_culprit() ? bad : good) = 1; // store
}

__global__ void load(int *good, const int *bad)
{
    if (is_culprit())
        *good = *bad; // load
}

__global__ void add(int *good, int *bad)
{
    atomicAdd(is_culprit() ? bad : good, 1); // atomic
}

__global__ void overrun_shared(int *out, int index)
{
    __shared__ int tile[64];
    tile[is_culprit() ? index : threadIdx.x] = 1; // shared
    __syncthreads();
    *out = tile[threadIdx.y];
}

__global__ void overrun_dynamic(int *out, int index)
{
    extern __shared__ int staged[];
    staged[is_culprit() ? index : threadIdx.x] = 1; // dynamic
    __syncthreads();
    *out = staged[threadIdx.y];
}

__global__ void read_past_dynamic(int *out, int index)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x + 16 * threadIdx.y] = staged[is_culprit() ? index : threadIdx.x]; // dynamic_read
}

__global__ void read_past_in_one(int *out, int index)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = 1;
    __syncthreads();
    bool strays = blockIdx.x == 37 && threadIdx.x == 7;
    out[threadIdx.x] = staged[strays ? index : threadIdx.x];
}

// Several blocks of a kernel with such a loop run together.
__global__ void read_past_after_loop(int *out, int index, int count)
{
    extern __shared__ int staged[];
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += out[i];
    staged[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 7)
        out[count + blockIdx.x % 2] = staged[blockIdx.x == 37 ? index : 0];
}

__global__ void touch(int *good, int *foreign)
{
    if (is_culprit())
        *good = *foreign; // peer
}

__global__ void touch_through(int *good, int **table)
{
    int *pointer = is_culprit() ? *table : good;
    pointer[threadIdx.x] = 1; // peer_in_table
}

__global__ void trap()
{
    if (is_culprit())
        __trap(); // trap
}

__global__ void check()
{
    assert(!is_culprit()); // assert
}

__device__ __noinline__ int descend(int depth, volatile int *above)
{ // stack
    volatile int here[32];
    here[depth % 32] = *above;
    if (depth)
        *above = descend(depth - 1, here + depth % 32);
    return here[depth % 32] + 1;
}

__global__ void recurse(int *out, int depth)
{
    if (is_culprit())
        *out = descend(depth, out);
}

__global__ void divide(int *out, int zero, int least)
{
    out[0] = least / zero + least % zero + least / (zero - 1) + least % (zero - 1);
    out[1] = int((unsigned long long)least / zero + (long long)least % zero);
}

static int *on_other_device(bool is_pooled)
{
    int *memory;
    cudaSetDevice(1);
    is_pooled ? cudaMallocAsync(&memory, 400, 0) : cudaMalloc(&memory, 400);
    cudaDeviceSynchronize();
    cudaSetDevice(0);
    return memory;
}

static int **table_of(int *pointer)
{
    int **table;
    cudaMallocManaged(&table, sizeof *table);
    *table = pointer;
    return table;
}

static void launch(const char *fault, int *memory)
{
    auto is = [=](const char *name) { return strcmp(fault, name) == 0; };
    const dim3 grid(8), block(16, 4);
    static int on_host[1];
    int *freed;
    cudaMalloc(&freed, 256 << 20);
    cudaFree(freed);
    greet<<<1, 1>>>();
    if (is("null"))
        load<<<grid, block>>>(memory, nullptr);
    else if (is("far"))
        store<<<grid, block>>>(memory, memory + (1 << 28));
    else if (is("wild"))
        store<<<grid, block>>>(memory, (int *)0xdeadbeefdeadbee0);
    else if (is("freed"))
        store<<<grid, block>>>(memory, freed + (32 << 20));
    else if (is("host"))
        store<<<grid, block>>>(memory, (int *)malloc(4));
    else if (is("unregistered") && !cudaHostRegister(on_host, sizeof on_host, 0))
        store<<<grid, block>>>(memory, (int *)malloc(4));
    else if (is("dynamic"))
        for (int i = 0; i <= 300; i++) { // a GPU lets the rest of the last 128 bytes pass
            overrun_dynamic<<<grid, block, 1000>>>(memory, i < 300 ? 255 : 256);
            cudaDeviceSynchronize();
        }
    else if (is("dynamic_read"))
        read_past_dynamic<<<grid, block, 1000>>>(memory, 256);
    else if (is("late_read"))
        for (int index : {0, 0, 256}) {
            read_past_in_one<<<index ? 64 : 1 << 20, 16, 1000>>>(memory, index);
            cudaDeviceSynchronize();
        }
    else if (is("read_after_loop"))
        for (int index : {0, 0, 256}) {
            read_past_after_loop<<<4096, 64, 1000>>>(memory, index, 16);
            cudaDeviceSynchronize();
        }
    else if (is("peer"))
        touch<<<grid, block>>>(memory, on_other_device(false));
    else if (is("peer_in_table"))
        touch_through<<<grid, block>>>(memory, table_of(on_other_device(false)));
    else if (is("pool") && !cudaDeviceEnablePeerAccess(1, 0))
        touch<<<grid, block>>>(memory, on_other_device(true));
    else if (is("atomic"))
        add<<<grid, block>>>(memory, nullptr);
    else if (is("misaligned"))
        load<<<grid, block>>>(memory, (int *)((char *)memory + 2));
    else if (is("shared"))
        overrun_shared<<<grid, block>>>(memory, 1 << 17);
    else if (is("just_past_shared"))
        overrun_shared<<<grid, block>>>(memory, 64);
    else if (is("read_only") && !cudaHostRegister(on_host, sizeof on_host, cudaHostRegisterReadOnly))
        store<<<grid, block>>>(memory, on_host);
    else if (is("trap"))
        trap<<<grid, block>>>();
    else if (is("assert"))
        check<<<grid, block>>>();
    else if (is("stack"))
        recurse<<<grid, block>>>(memory, 1 << 20);
    else if (is("divide"))
        divide<<<grid, block>>>(memory, 0, -2147483647 - 1);
}

int main(int, char **words)
{
    int *memory;
    cudaMalloc(&memory, 400);
    cudaMemset(memory, 0, 400);
    launch(words[1], memory);
    cudaError_t waited = cudaDeviceSynchronize();
    cudaGetLastError();
    printf("%s: %s, then %s\n", words[1], cudaGetErrorName(waited),
           cudaGetErrorName(cudaMalloc(&memory, 4)));
}
