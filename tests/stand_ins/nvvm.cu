// flags: -lnvvm -lcuda
// once
// libNVVM compiles NVVM IR as Numba writes it: typed pointers, NVVM's own intrinsics and libdevice.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <nvvm.h>
#include <string>

static const char kernel[] = R"(
target triple = "nvptx64-nvidia-cuda"
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)
declare double @__nv_cbrt(double)
declare i32 @__nv_popc(i32)
declare i32 @twice(i32)

; out[lane] = cbrt(2 * (lane ^ 1)) + the number of lanes below 5
define void @norm(double* %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %swapped = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 3, i32 %lane, i32 1, i32 31)
  %other = extractvalue {i32, i1} %swapped, 0
  %doubled = call i32 @twice(i32 %other)
  %x = sitofp i32 %doubled to double
  %root = call double @__nv_cbrt(double %x)
  %is_low = icmp ult i32 %lane, 5
  %vote = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %is_low)
  %ballot = extractvalue {i32, i1} %vote, 0
  %count = call i32 @__nv_popc(i32 %ballot)
  %y = sitofp i32 %count to double
  %sum = fadd double %root, %y
  %place = getelementptr double, double* %out, i32 %lane
  store double %sum, double* %place
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (double*)* @norm, !"kernel", i32 1}
)";

static const char library[] = R"(
define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}
define void @unused() {
  ret void
}
)";

static std::string compile(const char *module, const char *option)
{
    nvvmProgram program;
    size_t size;
    nvvmCreateProgram(&program);
    nvvmAddModuleToProgram(program, module, strlen(module), "kernel");
    nvvmLazyAddModuleToProgram(program, library, strlen(library), nullptr);
    puts(nvvmGetErrorString(nvvmCompileProgram(program, 1, &option)));
    nvvmGetCompiledResultSize(program, &size);
    std::string ptx(size, '\0');
    nvvmGetCompiledResult(program, &ptx[0]);
    nvvmDestroyProgram(&program);
    return ptx;
}

int main()
{
    compile(kernel, "-made-up");
    compile("define nonsense", "-opt=3");
    compile("!nvvmir.version = !{!0}\n!0 = !{i32 1, i32 0}", "-opt=3");
    std::string ptx = compile(kernel, "-arch=compute_80");
    printf("unused function kept: %d\n", ptx.find("unused") != ptx.npos);

    double *out;
    CUmodule module;
    CUfunction function;
    void *arguments[] = {&out};
    cudaMallocManaged(&out, 32 * sizeof *out);
    if (cuModuleLoadData(&module, ptx.c_str()) || cuModuleGetFunction(&function, module, "norm") ||
        cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, 0, arguments, nullptr) || cuCtxSynchronize())
        return 1;
    int right = 0;
    for (int lane = 0; lane < 32; lane++)
        right += fabs(out[lane] - (cbrt(2.0 * (lane ^ 1)) + 5)) < 1e-14;
    printf("%d lanes are right\n", right);
}
