# Each file keeps its own instances of a kernel template, as in CUDA 13, unless told otherwise.
. "$HERE/cc.bash"

cat >part.cu <<'END'
#include <stdio.h>
template <class T> __global__ void show(T)
{
#ifdef __CUDA_ARCH__
    printf("%d ", __CUDA_ARCH__);
#endif
}
extern "C" void ENTRY() { show<<<1, 1>>>(0); cudaDeviceSynchronize(); }
END
echo 'void one(void), two(void); int main(void) { one(); two(); }' >main.c
nvcc -c part.cu -arch=sm_75 -DENTRY=one -o one.o
nvcc -c part.cu -arch=sm_80 -DENTRY=two -o two.o
expect_prints "750 800 " nvcc main.c one.o two.o -run

# A launch of a template that another file instantiates needs the option, or -rdc.
cat >elsewhere.cu <<'END'
template <class T> __global__ void show(T);
extern "C" void two() { show<<<1, 1>>>(0); cudaDeviceSynchronize(); }
END
expect_refusal "elsewhere.cu:2:" "'show<int>(int)' is not defined in this file" \
    -static-global-template-stub=false -- nvcc main.c one.o elsewhere.cu
expect_prints "750 750 " nvcc -static-global-template-stub=false -DENTRY=one main.c part.cu elsewhere.cu -run
expect_prints "750 750 " nvcc -rdc=true -DENTRY=one main.c part.cu elsewhere.cu -run

# A shared library exports a kernel or a device variable only if the source or an option says so.
cat >library.cu <<'END'
__device__ int bias = BIAS;
__managed__ int total;
__global__ void plain() { total = bias; }
__attribute__((visibility("default"))) __global__ void stated() {}
#pragma GCC visibility push(default)
__constant__ int pushed;
#pragma GCC visibility pop
extern "C" int answer() { plain<<<1, 1>>>(); cudaDeviceSynchronize(); return total; }
END
exported() { nm -D --defined-only "$1" | grep -oE 'bias|total|plain|stated|pushed' | sort | xargs; }
nvcc -shared -Xcompiler -fPIC -rdc=true -DBIAS=1 library.cu -o one.so
nvcc -shared -Xcompiler -fPIC -rdc=true -DBIAS=2 library.cu -o two.so
nvcc -shared -Xcompiler -fPIC -rdc=true -DBIAS=3 -device-entity-has-hidden-visibility=false library.cu -o open.so
expect_equal "$(exported one.so)" "pushed stated"
expect_equal "$(exported open.so)" "bias plain pushed stated total"

# So each plug-in keeps its own.
cat >host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **paths)
{
    for (int i = 1; i < count; i++)
        printf("%d", ((int (*)(void))dlsym(dlopen(paths[i], RTLD_NOW | RTLD_GLOBAL), "answer"))());
}
END
gcc host.c -ldl -o host
expect_prints 12 ./host ./one.so ./two.so
