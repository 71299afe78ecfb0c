// Memory and objects that are used beyond their end. `outlived mended` makes no mistake.
#include "../faults/more/async.h"

static bool mended;

__global__ void fetches(cudaTextureObject_t texture, float *out)
{
    out[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x); // use-after-free: texture object that was destroyed
}

__global__ void refetches(cudaTextureObject_t texture, float *texels, float *out, bool mended)
{
    texels[threadIdx.x] = 1;
    __syncthreads();
    float texel = texels[threadIdx.x];
    if (!mended)
        texel = tex1Dfetch<float>(texture, threadIdx.x); // race: may miss a write from the same launch
    out[threadIdx.x] = texel;
}

__global__ void picks(float *out, bool mended)
{
    float best;
    if (mended || threadIdx.x > 0)
        best = 1;
    out[threadIdx.x] = best; // uninitialized: local variable 'best'
}

__global__ void prefetches(float *in, bool mended)
{
    __shared__ __align__(16) float tile[32];
    __shared__ uint64_t loaded;
    init(&loaded, 1);
    expect(&loaded, sizeof tile);
    bulk_load(tile, in, sizeof tile, &loaded); // use-after-free: a block exits while this copy
    if (mended)
        wait(&loaded, 0);
}

static cudaGraphExec_t graph_of_copy(void *to, const void *from, cudaStream_t stream)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(cudaMemcpyAsync(to, from, 64, cudaMemcpyDefault, stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    return executable;
}

static void replay(float *to)
{
    cudaStream_t stream;
    void *pinned;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMallocHost(&pinned, 64));
    cudaGraphExec_t graph = graph_of_copy(to, pinned, stream);
    if (!mended)
        CHECK(cudaFreeHost(pinned));
    cudaGraphLaunch(graph, stream); // use-after-free: source is a pinned allocation of 64 bytes that was freed
    CHECK(cudaStreamSynchronize(stream));
}

static void copy_from_host(float *to)
{
    void *aligned = aligned_alloc(64, 128), *registered = malloc(100), *volatile gone = malloc(64);
    CHECK(cudaHostRegister(registered, mended ? 100 : 104, 0));
    cudaMemcpy(to, aligned, mended ? 128 : 132, cudaMemcpyDefault);    // bad-copy: (128 bytes)
    cudaMemcpy(to, registered, mended ? 100 : 104, cudaMemcpyDefault); // bad-copy: (100 bytes)
    CHECK(cudaHostUnregister(registered));
    if (!mended)
        free(gone);
    cudaMemcpy(to, gone, 64, cudaMemcpyDefault); // use-after-free: host memory that was freed
}

int main(int argc, char **)
{
    mended = argc > 1;
    float *cells;
    CHECK(cudaMalloc(&cells, 256 * sizeof(float)));
    CHECK(cudaMemset(cells, 0, 256 * sizeof(float)));
    copy_from_host(cells);
    replay(cells);
    cudaGetLastError();
    cudaTextureObject_t texture = texture_of(cells, 32);
    refetches<<<1, 32>>>(texture, cells, cells + 128, mended);
    picks<<<1, 32>>>(cells, mended);
    prefetches<<<1, 1>>>(cells, mended);
    finish();
    // This one ends the context, so it comes last.
    if (!mended)
        CHECK(cudaDestroyTextureObject(texture));
    fetches<<<1, 32>>>(texture, cells + 128);
    return cudaDeviceSynchronize() != cudaSuccess;
}
