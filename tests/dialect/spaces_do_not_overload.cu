// Names are resolved as in plain C++, and a call to the other side matters only where it can run.
// flags: --extended-lambda --expt-relaxed-constexpr
// once
#include <cstdio>
#include <stdexcept>
#include <type_traits>
#include <utility>

struct Halve {
    __device__ double operator()(int x) const { return __int2double_rn(x) / 2; }
};
static_assert(std::is_same<std::invoke_result_t<Halve, int>, double>::value, "");

long on_host(int);
inline __device__ long never_reached() { return on_host(1); }

template <class T> T unit() { return 1; }
template <> __device__ int unit<int>() { return 2 + threadIdx.x; }

template <class T> __device__ T same(T x) { return x; }
template __device__ int same<int>(int);

template <class T> struct Box {
    T held;
    __device__ Box(T held) : held(held) {}
};
template <class T> __device__ Box(T *) -> Box<const T *>;

constexpr int checked(int x) { return x < 0 ? throw std::domain_error("negative") : x; }

int bits(unsigned x)
{
#ifdef __CUDA_ARCH__
    return __popc(x);
#else
    return __builtin_popcount(x);
#endif
}

struct Tile {
    static constexpr int width = 3;
    static constexpr __device__ int height() { return 4; }
    __device__ int area(const Tile &other) const
    {
        constexpr int cells = this->width * other.height();
        return cells;
    }
};

struct Shape {
    __device__ virtual int on_device() const { return 5; }
    virtual int on_host() const;
};
int Shape::on_host() const { return 6; }

template <class T> __global__ void run(T x)
{
    decltype(on_host(std::declval<T>())) wide = sizeof(on_host(x));
    printf("%ld %d %d %d %d\n", wide, unit<int>(), Box(same(x)).held, checked(x), Tile().area(Tile()));
}

int main(int argc, char **)
{
    int n = argc + 2;
    int row[n] = {7, 8}, grid[n][n] = {};
    char word[n + 1] = "ab";
    printf("%d %d %d %s %d %d\n", row[1], row[2], grid[2][2], word, bits(7), Shape().on_host());
    auto typed = [] __device__() -> int { return 0; };
    auto untyped = [] __device__() { return 0; };
    printf("%d %d\n", (int)__nv_is_extended_device_lambda_with_preserved_return_type(decltype(typed)),
           (int)__nv_is_extended_device_lambda_with_preserved_return_type(decltype(untyped)));
    run<<<1, 1>>>(9);
    return cudaDeviceSynchronize();
}
