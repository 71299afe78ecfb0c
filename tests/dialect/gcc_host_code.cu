// What GCC takes in host code, and Clang by itself does not.
// flags: -w
// once
#include <cstdio>
#include <cstring>
#include <string>

enum Small { FIRST, SECOND };
template <class T, T value> struct Constant {
    static const T before = static_cast<T>(value - 1);
};
constexpr Small beyond = (Small)7;
constexpr int length = std::strlen("four");

struct Later;
template <class T> __device__ T field_of(const Later *later) { return later->field; }
template <class T> struct Reader {
    __device__ T twice(const Later *later) const { return 2 * later->field; }
};
struct Later {
    int field;
};

template <class T> T last_of_zeros(int n)
{
    T all[n] = {0};
    return all[n - 1];
}

__global__ void read(Later later) { printf("%d %d\n", field_of<int>(&later), Reader<int>().twice(&later)); }

int main(int argc, char **)
{
    int n = argc + 2;
    std::string names[n] = {};
    int pairs[n][2] = {{1, 2}, {3, 4}}, square[n][n] = {{0}};
    bool flags[n]{true};
    printf("%zu %d %d %d %d %d %g\n", names[2].size(), pairs[1][1], pairs[2][0], square[2][2], flags[0],
           flags[2], last_of_zeros<float>(n) + last_of_zeros<int>(n));
    printf("%d %d %d\n", (int)beyond, (int)Constant<Small, FIRST>::before, length);
    read<<<1, 1>>>({9});
    return cudaDeviceSynchronize();
}
