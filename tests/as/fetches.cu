// tex1Dfetch, where it can be a load and where it cannot: outside, or from another format.
#include <cstdio>
#include <initializer_list>

constexpr int TEXELS = 500, THREADS = 256, WORDS = 4 * TEXELS;

__host__ __device__ int index_of(int way, int thread)
{
    return way == 0 ? thread : way == 1 ? thread * 7 % TEXELS : way == 2 ? 3 : way == 3 ? thread - 1 : thread * 2;
}

__device__ int sum(int x) { return x; }
__device__ int sum(int2 v) { return v.x + 3 * v.y; }
__device__ int sum(int4 v) { return v.x + 3 * v.y + 5 * v.z + 7 * v.w; }

// The first thread stays idle, so that its index may be anything.
template <class Texel, int WAY> __global__ void fetch(cudaTextureObject_t texture, int *out)
{
    if (threadIdx.x > 0)
        out[threadIdx.x] = sum(tex1Dfetch<Texel>(texture, index_of(WAY, threadIdx.x - (WAY == 3))));
}

template <class Texel, class Stored, class Channel> static void try_ways(const char *name, int *words, int *out)
{
    constexpr int READ = sizeof(Texel) / sizeof(int), STORED = sizeof(Stored) / sizeof(Channel);
    cudaResourceDesc where = {};
    where.resType = cudaResourceTypeLinear;
    where.res.linear = {words, cudaCreateChannelDesc<Stored>(), TEXELS * sizeof(Stored)};
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &where, &how, nullptr);
    int wrong = 0, way = 0;
    for (auto kernel : {fetch<Texel, 0>, fetch<Texel, 1>, fetch<Texel, 2>, fetch<Texel, 3>, fetch<Texel, 4>}) {
        kernel<<<1, THREADS>>>(texture, out);
        cudaDeviceSynchronize();
        for (int thread = 1; thread < THREADS; thread++) {
            int at = index_of(way, thread - (way == 3)), want = 0;
            for (int i = 0; i < READ && at >= 0 && at < TEXELS; i++)
                want += (2 * i + 1) * ((const Channel *)words)[at * STORED + i];
            wrong += out[thread] != want;
        }
        way++;
    }
    printf("%s: %d wrong\n", name, wrong);
    cudaDestroyTextureObject(texture);
}

int main()
{
    int *words, *out;
    cudaMallocManaged(&words, WORDS * sizeof *words);
    cudaMallocManaged(&out, THREADS * sizeof *out);
    for (int i = 0; i < WORDS; i++)
        words[i] = i * 1001 + 1;
    try_ways<int, int, int>("int", words, out);
    try_ways<int2, int2, int>("int2", words, out);
    try_ways<int4, int4, int>("int4", words, out);
    try_ways<int, int2, int>("first of two", words, out);
    try_ways<int, short, short>("short", words, out);
}
