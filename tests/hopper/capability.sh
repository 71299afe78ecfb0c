# shellcheck source=tests/support/lib.bash
# The CPU presents compute capability 9.0 only to code that needs it, or when it is asked to.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu

cat >card.cu <<'END'
__global__ void say()
{
#ifdef __CUDA_ARCH__
    printf("code for %d\n", __CUDA_ARCH__);
#endif
}
int main()
{
    cudaDeviceProp card;
    if (cudaGetDeviceProperties(&card, 0))
        return 1;
    printf("%d.%d, %zu KiB, ", card.major, card.minor, card.sharedMemPerBlockOptin >> 10);
    say<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
END
nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 card.cu -o card
expect_equal "$(./card)" "8.0, 163 KiB, code for 800"
expect_equal "$(HEDDLE_EMULATE=h100 ./card)" "9.0, 227 KiB, code for 900"
expect_status 1 env HEDDLE_EMULATE=voodoo ./card
expect_contains stderr "HEDDLE_EMULATE is 'voodoo'"
