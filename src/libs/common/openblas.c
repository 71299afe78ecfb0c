#include "libs/common/openblas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libs/common/device.h"
#include "libs/common/parallel.h"

static void *openblas;

static void load(void)
{
    openblas = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
    if (!openblas) {
        library_say("linear algebra on the CPU needs OpenBLAS (%s); install libopenblas0, or "
                    "conda-forge's libopenblas",
                    dlerror());
        return;
    }
    void (*set_threads)(int) = dlsym(openblas, "openblas_set_num_threads");
    if (set_threads && !getenv("OPENBLAS_NUM_THREADS"))
        set_threads((int)parallel_width());
}

bool openblas_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return openblas;
}

static void *find(char initial, const char *rest, size_t length)
{
    char symbol[32] = {initial};
    length = min_u64(length, sizeof symbol - 3);
    memcpy(symbol + 1, rest, length);
    symbol[length + 1] = '_';
    return dlsym(openblas, symbol);
}

void *openblas_routine(cudaDataType type, const char *stem)
{
    static const char initials[] = {
        [CUDA_R_32F] = 's', [CUDA_R_64F] = 'd', [CUDA_C_32F] = 'c', [CUDA_C_64F] = 'z'};
    return find(initials[type], stem, strlen(stem));
}

void *openblas_namesake(const char *cublas_name)
{
    const char *name = cublas_name + strlen("cublas");
    if (strncmp(name, "Xt", 2) == 0)
        name += 2;
    return find((char)(name[0] - 'A' + 'a'), name + 1, strcspn(name + 1, "BS_"));
}
