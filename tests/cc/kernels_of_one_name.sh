# Each file keeps its own instances of a kernel template, as in CUDA 13, unless told otherwise.
. "$HERE/cc.bash"

cat >part.cu <<'END'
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
