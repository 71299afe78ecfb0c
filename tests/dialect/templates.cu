// nvcc checks little in a template until it is instantiated, and min and max are no templates.
// once
#include <cstdio>
#include <algorithm>
using namespace std;

struct Row {
    __device__ int plain() const { return 0; }
    template <int N> __device__ int times(int x) const { return N * x; }
};

template <class T> struct Scale {
    template <int N> static __device__ T sum(T x, T y) { return N * (x + y); }
};

template <class T, int N, class R> __device__ T without_keyword(R row)
{
    return Scale<T>::sum<N>(1, 2) + row.times<N>(10) + (&row)->times<2>(100);
}

template <class T> struct Fixed {
    const int size;
    __device__ void never_called(const Fixed &other) { size = other.size + this->absent; }
};

template <class T, class R> __global__ void use(T x, R row)
{
    Fixed<T> fixed{4};
    printf("%d %d\n", x + row.template plain(), fixed.size);
    printf("%d\n", without_keyword<T, 3>(row));
}

int main()
{
    printf("%d %ld\n", min<int>(5, 2.0), max<long>(1, 2L));
    use<<<1, 1>>>(1, Row());
    return cudaDeviceSynchronize();
}
