// NVRTC's calls in and out of order, its options, and the language that it takes.
// flags: -lnvrtc -lcuda
// once
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

struct Program {
    nvrtcProgram handle;

    Program(const char *source, std::vector<const char *> names = {},
            std::vector<const char *> headers = {})
    {
        EXPECT(!nvrtcCreateProgram(&handle, source, "given.cu", names.size(), headers.data(),
                                   names.data()));
    }
    ~Program() { EXPECT(!nvrtcDestroyProgram(&handle) && !handle); }

    nvrtcResult compile(std::vector<const char *> options = {})
    {
        return nvrtcCompileProgram(handle, options.size(), options.data());
    }
    template <class Size, class Get> std::string product(Size get_size, Get get)
    {
        size_t size;
        EXPECT(!get_size(handle, &size));
        std::string bytes(size, '?');
        EXPECT(!get(handle, &bytes[0]));
        return bytes;
    }
    std::string log() { return product(nvrtcGetProgramLogSize, nvrtcGetProgramLog); }
    std::string ptx() { return product(nvrtcGetPTXSize, nvrtcGetPTX); }
    std::string cubin() { return product(nvrtcGetCUBINSize, nvrtcGetCUBIN); }

    void must_compile(std::vector<const char *> options = {})
    {
        if (compile(options)) {
            puts(log().c_str());
            exit(1);
        }
    }
    const char *lowered(const char *expression)
    {
        const char *name;
        EXPECT(!nvrtcGetLoweredName(handle, expression, &name));
        return name;
    }
};

static bool has(const std::string &text, const char *part) { return text.find(part) != text.npos; }

// What the kernel's one thread stores through its argument.
static int run(const std::string &image, const char *name)
{
    int *out, result;
    void *arguments[] = {&out};
    CUmodule module;
    CUfunction kernel;
    EXPECT(!cudaMalloc(&out, sizeof *out) && !cuModuleLoadData(&module, image.data()));
    EXPECT(!cuModuleGetFunction(&kernel, module, name));
    EXPECT(!cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    EXPECT(!cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
    return result;
}

static void name_expressions()
{
    Program program("namespace n { __constant__ int table[2] = {3, 4}; }\n"
                    "template <int N> static __global__ void k(int *p) { *p = N + n::table[1]; }");
    const char *name;
    EXPECT(!nvrtcAddNameExpression(program.handle, "k<10>"));
    EXPECT(!nvrtcAddNameExpression(program.handle, "&n::table"));
    EXPECT(nvrtcGetLoweredName(program.handle, "k<10>", &name) ==
           NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    program.must_compile();
    EXPECT(program.log() == std::string(1, '\0') && program.cubin().empty());
    EXPECT(nvrtcAddNameExpression(program.handle, "k<2>") ==
           NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    EXPECT(nvrtcGetLoweredName(program.handle, "k<2>", &name) ==
           NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    printf("%s, %d\n", program.lowered("&n::table"), run(program.ptx(), program.lowered("k<10>")));
}

static void without_the_hosts_headers()
{
    Program program(R"(
        #include <deep/types.h>
        namespace std { template <class T> T numeric_limits(); }
        int table[2] = {20, 30};
        int helper(uint64_t x) { return std::move(x) + table[1] + __CUDACC_RTC__; }
        extern "C" __global__ void k(int *p)
        {
            assert(!isnan(1.f));
            size_t sum = 0;
            for (int x : {1, 2})
                sum += x;
            *p = helper(sum) + pow(sqrt(4.f), 2) + __CUDA_ARCH__ + GIVEN;
        })",
                    {"deep/types.h"}, {"typedef unsigned long long uint64_t;"});
    program.must_compile({"-default-device", "-arch=sm_75", "-D GIVEN=1000", "--fmad=false",
                          "-I/a folder/with spaces"});
    printf("%d\n", run(program.cubin(), "k"));
}

static void with_the_toolkits_headers()
{
    Program program(R"(
        #include <cooperative_groups.h>
        #include <cuda/std/type_traits>
        #include <cuda_bf16.h>
        #include <cuda_fp16.h>
        #include <mma.h>
        extern "C" __global__ void k(int *p)
        {
            *p = __half2int_rn(__float2half(2.5f) * __float2half(4.f)) +
                 cooperative_groups::this_thread_block().size() + cuda::std::is_same<int, int>::value;
        })");
    program.must_compile({"--gpu-architecture", "compute_75"});
    printf("%d\n", run(program.ptx(), "k"));
}

static void faults()
{
    Program program("\n__global__ void k() { nonsense; }");
    EXPECT(program.compile({"--no-such-option"}) == NVRTC_ERROR_INVALID_OPTION);
    EXPECT(has(program.log(), "--no-such-option"));
    EXPECT(program.compile({"-arch=sm_1"}) == NVRTC_ERROR_INVALID_OPTION);
    EXPECT(program.compile() == NVRTC_ERROR_COMPILATION && has(program.log(), "given.cu:2"));
    EXPECT(nvrtcCompileProgram(nullptr, 0, nullptr) == NVRTC_ERROR_INVALID_PROGRAM);
    EXPECT(nvrtcCompileProgram(program.handle, 1, nullptr) == NVRTC_ERROR_INVALID_INPUT);
}

int main()
{
    name_expressions();
    without_the_hosts_headers();
    with_the_toolkits_headers();
    faults();
}
