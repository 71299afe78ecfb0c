/* Loads a stored image of program.cu through the driver API, and prints what its kernel makes. */
#include <cuda.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int host[64] = {[63] = 10};
    CUcontext context;
    CUmodule module;
    CUfunction scale;
    CUdeviceptr values;
    if (argc != 2 || cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
        cuCtxSetCurrent(context) || cuModuleLoad(&module, argv[1]) ||
        cuModuleGetFunction(&scale, module, "scale") || cuMemAlloc(&values, sizeof host) ||
        cuMemcpyHtoD(values, host, sizeof host) ||
        cuLaunchKernel(scale, 1, 1, 1, 64, 1, 1, 0, NULL, (void *[]){&values}, NULL) ||
        cuMemcpyDtoH(host, values, sizeof host))
        return 1;
    printf("%d %d\n", host[0], host[1]);
    return 0;
}
