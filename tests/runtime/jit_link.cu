// nvJitLink joins PTX into something that the driver loads.
// flags: -lnvJitLink -lcuda
// once
#include <cstring>
#include <cuda.h>
#include <nvJitLink.h>
#include <string>

#include "report.h"

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static const char caller[] = HEADER R"(
.extern .func (.param .b32 result) twice(.param .b32 value);
.visible .global .u32 answer;
.visible .entry ask()
{
    .reg .b32 %r;
    .param .b32 argument;
    .param .b32 result;
    st.param.b32 [argument], 21;
    call (result), twice, (argument);
    ld.param.b32 %r, [result];
    st.global.u32 [answer], %r;
    ret;
}
)";

static const char callee[] = HEADER R"(
.visible .func (.param .b32 result) twice(.param .b32 value)
{
    .reg .b32 %r;
    ld.param.b32 %r, [value];
    add.u32 %r, %r, %r;
    st.param.b32 [result], %r;
    ret;
}
)";

static std::string arch;

static nvJitLinkHandle begin()
{
    nvJitLinkHandle link;
    const char *options[] = {arch.c_str(), "-O3", "-lineinfo"};
    if (nvJitLinkCreate(&link, 3, options))
        exit(1);
    return link;
}

static int add(nvJitLinkHandle link, const char *ptx, nvJitLinkInputType type = NVJITLINK_INPUT_PTX)
{
    return nvJitLinkAddData(link, type, ptx, strlen(ptx) + 1, "input");
}

static bool log_names(nvJitLinkHandle link, const char *word)
{
    size_t size = 0;
    nvJitLinkGetErrorLogSize(link, &size);
    std::vector<char> log(size + 1);
    nvJitLinkGetErrorLog(link, log.data());
    return strstr(log.data(), word);
}

int main()
{
    cudaDeviceProp device;
    MUST(cudaFree(nullptr));
    MUST(cudaGetDeviceProperties(&device, 0));
    arch = "-arch=sm_" + std::to_string(device.major * 10 + device.minor);

    nvJitLinkHandle link = begin();
    size_t size = 0;
    VALUE(add(link, caller));
    VALUE(add(link, callee, NVJITLINK_INPUT_ANY));
    VALUE(nvJitLinkComplete(link));
    VALUE(nvJitLinkGetLinkedCubinSize(link, &size));
    std::vector<char> cubin(size);
    VALUE(nvJitLinkGetLinkedCubin(link, cubin.data()));
    VALUE(nvJitLinkGetLinkedPtxSize(link, &size));
    VALUE(nvJitLinkDestroy(&link));

    CUmodule module;
    CUfunction function;
    CUdeviceptr answer;
    VALUE(cuModuleLoadData(&module, cubin.data()));
    VALUE(cuModuleGetFunction(&function, module, "ask"));
    VALUE(cuModuleGetGlobal(&answer, &size, module, "answer"));
    VALUE(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
    print_ints("answer", (int *)answer, 1);

    link = begin();
    VALUE(add(link, caller));
    VALUE(nvJitLinkComplete(link));
    VALUE(log_names(link, "twice"));
    VALUE(nvJitLinkDestroy(&link));

    link = begin();
    VALUE(add(link, HEADER ".entry broken() { nonsense; }"));
    VALUE(add(link, "not code at all", NVJITLINK_INPUT_ANY));
    VALUE(nvJitLinkAddData(link, NVJITLINK_INPUT_PTX, nullptr, 0, "input"));
    VALUE(nvJitLinkAddFile(link, NVJITLINK_INPUT_PTX, "absent.ptx"));
    VALUE(nvJitLinkDestroy(&link));

    const char *unknown[] = {arch.c_str(), "-frobnicate"}, *no_arch[] = {"-O3"}, *bad_arch[] = {"-arch=sm_x"};
    VALUE(nvJitLinkCreate(&link, 2, unknown));
    VALUE(nvJitLinkCreate(&link, 1, no_arch));
    VALUE(nvJitLinkCreate(&link, 1, bad_arch));
    unsigned major = 0, minor = 1;
    VALUE(nvJitLinkVersion(&major, &minor));
    VALUE(major * 10 + minor);
}
