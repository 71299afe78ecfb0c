# HEDDLE_DEVICE, against a stand-in for NVIDIA's driver with one card that loads nothing.
. "$HERE/cc.bash"

cat >driver.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int cuInit(unsigned flags) { return atoi(getenv("INIT_STATUS")); }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuCtxGetDevice(int *device) { return *device = 0; }
int cuDeviceGetAttribute(int *value, int which, int device) { return *value = which == 75 ? 6 : 1, 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return *context = context, 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { return 0; }
int cuCtxPushCurrent_v2(void *context) { return 0; }
int cuCtxPopCurrent_v2(void **context) { return 0; }
int cuDriverGetVersion(int *version) { return *version = 11000, 0; }
int cuModuleUnload(void *module) { return 0; }
int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *names, void **values)
{
    if (getenv("LOADS"))
        return puts("compiled"), 0;
    strcpy(values[0], "the card is too old");
    return 218;
}
END
gcc -shared -fPIC driver.c -o libcuda.so.1
write_hello
nvcc hello.cu

# with DEVICE STATUS_OF_CUINIT
with() {
    HEDDLE_DEVICE=$1 INIT_STATUS=$2 LD_LIBRARY_PATH=$PWD ./a.out
}
no_device=100 driver_mismatch=803

expect_status 0 with auto 0
expect_equal "$(cat stdout)" "hello from 750"
expect_contains stderr "running on the CPU, because the GPU cannot load this program"
expect_contains stderr "CUDA_ERROR_INVALID_PTX on sm_61: the card is too old"

expect_status 0 with auto $driver_mismatch
expect_contains stderr "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"
expect_prints "hello from 750" with auto $no_device
expect_prints "hello from 750" with cpu 0

expect_status $no_device with gpu $no_device
expect_contains stderr "Unset HEDDLE_DEVICE"
expect_status $no_device with quantum 0
expect_contains stderr "set it to auto, cpu or gpu"

# A GPU compiles the modules as the program starts, and not in a launch, unless told to be lazy.
echo '__global__ void one() {} int main() { int count; return cudaGetDeviceCount(&count); }' >one.cu
echo '__global__ void two() {}' >two.cu
nvcc one.cu two.cu
export LOADS=1
expect_prints $'compiled\ncompiled' with auto 0
expect_prints $'compiled\ncompiled' with gpu 0
CUDA_MODULE_LOADING=LAZY expect_prints compiled with auto 0
CUDA_MODULE_LOADING=LAZY expect_prints "" with gpu 0
