// The conversions of printf in a kernel.
// flags: -w
#include <cstdio>

__global__ void print(const char *no_string)
{
    printf("%d %i %u %x %X %o %c %%\n", -1, 2, -3, 255, 255, 8, 'z');
    printf("%ld %lld %llu %lx\n", -(1L << 40), -5LL, ~0ULL, 1UL << 36);
    printf("%hd %hu %hx\n", 70000, -1, 0x12345);
    printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%#x] [%#o]\n", 42, 42, 42, 42, 42, 42, 42, 42);
    printf("%f %.2f %10.3e %g %G %a %lf\n", 1.5f, 2.345, 12345.678, 1e-5, 1e20, 0.75, -0.0);
    printf("%d %f %d %lld %c %f\n", 1, 2.0, 3, 4LL, '5', 6.0f);
    printf("[%s] [%8s] [%-8s] [%.2s] [%s]\n", "abc", "abc", "abc", "abc", no_string);
    printf("%p %p\n", (void *)0x1234, nullptr);
    printf("%f %f %e\n", 1.0 / 0.0, -1.0 / 0.0, 1e300);
    printf("[%100d]\n", 7);
    int none = printf("no arguments\n");
    int three = printf("%d %d %d\n", 1, 2, 3);
    printf("results %d %d\n", none, three);
}

__global__ void oddities()
{
    printf("[%*d] [%d]\n", 4, 1, 2);
    printf("[%F] [%d]\n", 1.0, 2);
    printf("[%zd] [%zx] [%5zu]\n", sizeof(int), sizeof(int), sizeof(int));
    printf("[%y] [%d]\n", 1, 2);
    printf("[%5%] [%d] 100%\n", 1);
}

__global__ void in_lane_order()
{
    if (threadIdx.x % 5 == 0)
        printf("lane %d, %s\n", threadIdx.x, threadIdx.x % 2 ? "odd" : "even");
}

int main()
{
    print<<<1, 1>>>(nullptr);
    oddities<<<1, 1>>>();
    in_lane_order<<<1, 32>>>();
    printf("the host is first\n");
    return cudaDeviceSynchronize();
}
