// GCC's built-in functions, attributes and pragmas, in host code.
// flags: -Xcompiler -Werror
// once
#include <climits>
#include <cstdio>
#include <cstdlib>

namespace marked {
struct __attribute__((aligned(16))) Wide {
    int x;
};
} // namespace marked
__attribute__((noinline, noipa, optimize("O2"))) int called() { return 1; }
static_assert(__builtin_has_attribute(called, noinline) && !__builtin_has_attribute(called, cold), "");
static_assert(__builtin_has_attribute(marked::Wide, __aligned__), "");

#ifdef __x86_64__
#include <quadmath.h>
#include <smmintrin.h>
__attribute__((target_clones("avx2", "default"))) int cloned() { return 3; }
#pragma GCC push_options
#pragma GCC target("sse4.1")
template <int N> int largest(int x) { return _mm_extract_epi32(_mm_max_epi32(_mm_set1_epi32(x), _mm_set1_epi32(N)), 2); }
#pragma GCC pop_options
bool knows_processor()
{
    __builtin_cpu_init();
    __float80 extended = 1;
    return cloned() == 3 && extended == 1 && FLT128_DIG == 33 && __builtin_cpu_supports("sse2") &&
           (!__builtin_cpu_supports("sse4.1") || largest<4>(2) == 4);
}
#else
bool knows_processor() { return true; }
#endif

typedef int Four __attribute__((vector_size(16)));

int main(int argc, char **)
{
    int columns = argc + 2;
    float(*matrix)[columns] = (float(*)[columns])calloc(2 * columns, sizeof(float));
    float(*alias)[columns];
    alias = (float(*)[columns])(matrix + 1);
    alias[0][1] = 8;
    Four low = {1, 2, 3, 4}, high = {5, 6, 7, 8}, indices = {7, 0, 9, 4};
    Four one = __builtin_shuffle(low, indices), two = __builtin_shuffle(low, high, indices);
    printf("%g, %d %d %d, %d %d %d\n", ((float *)matrix)[4], one[0], one[2], one[3], two[0], two[2], two[3]);
    printf("%d %d %d %d\n", __builtin_add_overflow_p(INT_MAX, argc, 0), __builtin_sub_overflow_p(0, argc, 0),
           __builtin_mul_overflow_p(16, 16, (char)0), knows_processor());
    free(matrix);
}
