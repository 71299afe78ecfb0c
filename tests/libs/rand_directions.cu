// All of Sobol's direction vectors, in 32 and 64 bits, are those of cuRAND on an H200.
// flags: -lcurand
// once
#include <curand.h>

#include "buffer.h"

int main()
{
    curandDirectionVectors32_t *narrow;
    curandDirectionVectors64_t *wide;
    REQUIRE(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
    REQUIRE(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
    for (int count : {10, 1111, 3667, 20000})
        printf("%d dimensions: %08x %08x\n", count, checksum(std::vector<unsigned>(*narrow, *narrow + 32 * count)),
               checksum(std::vector<unsigned long long>(*wide, *wide + 64 * count)));
}
