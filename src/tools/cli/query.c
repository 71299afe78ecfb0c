/* The devices' properties, in the layout that users of deviceQuery know and scripts read. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "driver/report.h"
#include "tools/cli/commands.h"

static const char usage[] = "Usage: heddle query\n"
                            "Prints the properties of each device that a program would find.\n";

static int attribute(CUdevice device, CUdevice_attribute which)
{
    int value = 0;
    driver()->cuDeviceGetAttribute(&value, which, device);
    return value;
}

#define A(name) attribute(device, CU_DEVICE_ATTRIBUTE_##name)
#define YES(name) (A(name) ? "Yes" : "No")

PRINTF_LIKE(2, 3) static void row(const char *label, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    printf("  %-46s ", label);
    vprintf(format, args);
    putchar('\n');
    va_end(args);
}

/* 32-bit floating-point lanes in a GPU's multiprocessor. */
static int gpu_cores(int major, int minor)
{
    if (major < 5)
        return 192;
    return major == 7 || (minor == 0 && (major == 6 || major == 8)) ? 64 : 128;
}

static void print_capacity(CUdevice device, int version)
{
    int major = A(COMPUTE_CAPABILITY_MAJOR), minor = A(COMPUTE_CAPABILITY_MINOR);
    int processors = A(MULTIPROCESSOR_COUNT), cores = gpu_cores(major, minor);
    size_t bytes = 0;
    driver()->cuDeviceTotalMem(&bytes, device);
    row("CUDA Driver Version / Runtime Version", "%d.%d / %d.%d", version / 1000,
        version % 100 / 10, CUDA_VERSION / 1000, CUDA_VERSION % 100 / 10);
    row("CUDA Capability Major/Minor version number:", "%d.%d", major, minor);
    row("Total amount of global memory:", "%.0f MBytes (%zu bytes)", (double)bytes / (1 << 20),
        bytes);
    if (driver()->kind == DRIVER_CPU)
        printf("  (%03d) Multiprocessors, each a worker thread on a CPU core\n", processors);
    else
        printf("  (%03d) Multiprocessors, (%03d) CUDA Cores/MP:    %d CUDA Cores\n", processors,
               cores, processors * cores);
    row("GPU Max Clock rate:", "%.0f MHz (%.2f GHz)", A(CLOCK_RATE) / 1e3, A(CLOCK_RATE) / 1e6);
    row("Memory Clock rate:", "%.0f Mhz", A(MEMORY_CLOCK_RATE) / 1e3);
    row("Memory Bus Width:", "%d-bit", A(GLOBAL_MEMORY_BUS_WIDTH));
    row("L2 Cache Size:", "%d bytes", A(L2_CACHE_SIZE));
}

static void print_limits(CUdevice device)
{
    row("Maximum Texture Dimension Size (x,y,z)", "1D=(%d), 2D=(%d, %d), 3D=(%d, %d, %d)",
        A(MAXIMUM_TEXTURE1D_WIDTH), A(MAXIMUM_TEXTURE2D_WIDTH), A(MAXIMUM_TEXTURE2D_HEIGHT),
        A(MAXIMUM_TEXTURE3D_WIDTH), A(MAXIMUM_TEXTURE3D_HEIGHT), A(MAXIMUM_TEXTURE3D_DEPTH));
    row("Maximum Layered 1D Texture Size, (num) layers", "1D=(%d), %d layers",
        A(MAXIMUM_TEXTURE1D_LAYERED_WIDTH), A(MAXIMUM_TEXTURE1D_LAYERED_LAYERS));
    row("Maximum Layered 2D Texture Size, (num) layers", "2D=(%d, %d), %d layers",
        A(MAXIMUM_TEXTURE2D_LAYERED_WIDTH), A(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT),
        A(MAXIMUM_TEXTURE2D_LAYERED_LAYERS));
    row("Total amount of constant memory:", "%d bytes", A(TOTAL_CONSTANT_MEMORY));
    row("Total amount of shared memory per block:", "%d bytes", A(MAX_SHARED_MEMORY_PER_BLOCK));
    row("Total shared memory per multiprocessor:", "%d bytes",
        A(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR));
    row("Total number of registers available per block:", "%d", A(MAX_REGISTERS_PER_BLOCK));
    row("Warp size:", "%d", A(WARP_SIZE));
    row("Maximum number of threads per multiprocessor:", "%d", A(MAX_THREADS_PER_MULTIPROCESSOR));
    row("Maximum number of threads per block:", "%d", A(MAX_THREADS_PER_BLOCK));
    printf("  Max dimension size of a thread block (x,y,z): (%d, %d, %d)\n", A(MAX_BLOCK_DIM_X),
           A(MAX_BLOCK_DIM_Y), A(MAX_BLOCK_DIM_Z));
    printf("  Max dimension size of a grid size    (x,y,z): (%d, %d, %d)\n", A(MAX_GRID_DIM_X),
           A(MAX_GRID_DIM_Y), A(MAX_GRID_DIM_Z));
    row("Maximum memory pitch:", "%d bytes", A(MAX_PITCH));
    row("Texture alignment:", "%d bytes", A(TEXTURE_ALIGNMENT));
}

static void print_features(CUdevice device)
{
    static const char *const modes[] = {"Default", "Exclusive", "Prohibited", "Exclusive Process"};
    row("Concurrent copy and kernel execution:", "%s with %d copy engine(s)", YES(GPU_OVERLAP),
        A(ASYNC_ENGINE_COUNT));
    row("Run time limit on kernels:", "%s", YES(KERNEL_EXEC_TIMEOUT));
    row("Integrated GPU sharing Host Memory:", "%s", YES(INTEGRATED));
    row("Support host page-locked memory mapping:", "%s", YES(CAN_MAP_HOST_MEMORY));
    row("Alignment requirement for Surfaces:", "%s", YES(SURFACE_ALIGNMENT));
    row("Device has ECC support:", "%s", A(ECC_ENABLED) ? "Enabled" : "Disabled");
    row("Device supports Unified Addressing (UVA):", "%s", YES(UNIFIED_ADDRESSING));
    row("Device supports Managed Memory:", "%s", YES(MANAGED_MEMORY));
    row("Device supports Compute Preemption:", "%s", YES(COMPUTE_PREEMPTION_SUPPORTED));
    row("Supports Cooperative Kernel Launch:", "%s", YES(COOPERATIVE_LAUNCH));
    row("Device PCI Domain ID / Bus ID / location ID:", "%d / %d / %d", A(PCI_DOMAIN_ID),
        A(PCI_BUS_ID), A(PCI_DEVICE_ID));
    printf("  Compute Mode:\n     < %s >\n", modes[(unsigned)A(COMPUTE_MODE) % ARRAY_LEN(modes)]);
}

static void print_peers(int count)
{
    for (int from = 0; from < count; from++)
        for (int to = 0, can = 0; to < count; to++)
            if (from != to && driver()->cuDeviceCanAccessPeer(&can, from, to) == CUDA_SUCCESS)
                printf("> Peer access from GPU%d -> GPU%d : %s\n", from, to, can ? "Yes" : "No");
}

int cmd_query(int argc, char **argv)
{
    /* Build systems run this to learn what -arch=native means. */
    if (strcmp(argv[0], "__nvcc_device_query") == 0)
        return printf("%u", cli_native_arch()) < 0;
    if (argc > 1) {
        bool asked = cli_asks_for_help(argc, argv);
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    int count = 0, version = 0;
    CUresult status = driver()->cuInit(0) ?: driver()->cuDeviceGetCount(&count) ?: driver()->cuDriverGetVersion(&version);
    if (status) {
        fprintf(stderr, "heddle: error: no device answers: %s\n", driver_error_name(status));
        puts("Result = FAIL");
        return 1;
    }
    printf("Detected %d CUDA Capable device(s)\n", count);
    for (CUdevice device = 0; device < count; device++) {
        char name[256] = "";
        driver()->cuDeviceGetName(name, sizeof name, device);
        printf("\nDevice %d: \"%s\"\n", device, name);
        print_capacity(device, version);
        print_limits(device);
        print_features(device);
    }
    print_peers(count);
    printf("\ndeviceQuery, CUDA Driver = CUDART, CUDA Driver Version = %d.%d, "
           "CUDA Runtime Version = %d.%d, NumDevs = %d\nResult = PASS\n",
           version / 1000, version % 100 / 10, CUDA_VERSION / 1000, CUDA_VERSION % 100 / 10, count);
    return 0;
}
