#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/file.h"
#include "base/os/machine.h"
#include "compiler/driver/cc.h"
#include "driver/table.h"
#include "format/cache/cache.h"
#include "format/cubin/cpu.h"
#include "tools/cli/commands.h"

static const char usage[] = "Usage: heddle doctor\n"
                            "Says what Heddle found on this machine and what to do about what it "
                            "did not, then builds and runs\n"
                            "a kernel. The status is 1 if something essential is wrong.\n";

typedef enum { OPTIONAL, ESSENTIAL } Need;

typedef struct {
    Arena *arena;
    Build *build;
    unsigned faults;
} Doctor;

/* `found` is NULL if the thing is missing. */
static void report(Doctor *doctor, const char *thing, const char *found, Need need,
                   const char *mend)
{
    printf("%-8s %-16s %s\n",
           found               ? "ok"
           : need == ESSENTIAL ? "MISSING"
                               : "absent",
           thing, found ? found : mend);
    doctor->faults += !found && need == ESSENTIAL;
    fflush(stdout);
}

static const char *if_exists(const char *path)
{
    return path && file_exists(path) ? path : NULL;
}

static void check_installation(Doctor *doctor)
{
    const Toolchain *tools = &doctor->build->tools;
    const char *reinstall = "install Heddle again";
    report(doctor, "headers", if_exists(tools->include), ESSENTIAL, reinstall);
    report(doctor, "runtime",
           if_exists(arena_printf(doctor->arena, "%s/libheddle.so.1", tools->library)), ESSENTIAL,
           reinstall);
    report(doctor, "assembler", if_exists(tools->assembler), ESSENTIAL, reinstall);
    report(doctor, "toolkit", if_exists(tools->toolkit), ESSENTIAL, reinstall);
}

static const char *first_line_of(Doctor *doctor, const char *program, const char *argument)
{
    Build *build = doctor->build;
    Step *step = plan_add(build, NULL);
    COMMAND_ADD(build, step, program, argument);
    step->capture_output = true;
    return plan_run(build) ? arena_strndup(doctor->arena, step->log, strcspn(step->log, "\n"))
                           : NULL;
}

static void check_compiler(Doctor *doctor)
{
    Arena *arena = doctor->arena;
    const Toolchain *tools = &doctor->build->tools;
    const char *version = tools->clang ? first_line_of(doctor, tools->clang, "--version") : NULL;
    bool is_right = version && strstr(version, "version 22.");
    report(doctor, "Clang 22",
           is_right ? arena_printf(arena, "%s (%s)", tools->clang, version) : NULL, ESSENTIAL,
           "'apt install clang-22', or set HEDDLE_CLANG to its clang++");
    const char *linker = path_find_program(arena, "ld");
    report(doctor, "linker", linker ? linker : toolchain_llvm_file(tools, arena, "ld.lld"),
           ESSENTIAL, "'apt install binutils'");
    report(doctor, "OpenMP", toolchain_openmp(tools, arena), OPTIONAL,
           "for -Xcompiler -fopenmp, run Heddle's set-up ('make') and install again");
    report(doctor, "Thrust and CUB", tools->cccl ? tools->cccl : if_exists("/usr/include/thrust"),
           OPTIONAL, "'apt install libthrust-dev libcub-dev libcu++-dev'");
}

static void check_cache(Doctor *doctor)
{
    char path[PATH_MAX];
    struct statvfs mount;
    bool is_safe = cache_folder(path);
    bool is_noexec = is_safe && statvfs(path, &mount) == 0 && (mount.f_flag & ST_NOEXEC);
    report(doctor, "cache",
           is_safe ? arena_printf(doctor->arena, "%s%s", path,
                                  is_noexec ? " (noexec: code runs from memory)" : "")
                   : NULL,
           OPTIONAL, "every run will compile afresh; set HEDDLE_CACHE_DIR to a private folder");
}

static void check_devices(Doctor *doctor)
{
    char name[256];
    CUdevice device;
    machine_cpu_model(name, sizeof name);
    report(doctor, "CPU",
           arena_printf(doctor->arena, "%s, %u cores, %s", name, machine_cores(0),
                        cubin_cpu_name(cubin_host_cpu())),
           ESSENTIAL, "");
    const DriverTable *table = driver();
    bool answers = table->cuInit(0) == CUDA_SUCCESS &&
                   table->cuDeviceGet(&device, 0) == CUDA_SUCCESS &&
                   table->cuDeviceGetName(name, sizeof name, device) == CUDA_SUCCESS;
    report(doctor, "device", answers ? name : NULL, ESSENTIAL,
           "unset HEDDLE_DEVICE and CUDA_VISIBLE_DEVICES to use the CPU");
    if (answers && table->kind != DRIVER_NVIDIA)
        report(doctor, "NVIDIA GPU", NULL, OPTIONAL,
               "none is in use, so kernels run on the CPU; HEDDLE_DEVICE=gpu says why");
}

static void check_other_toolkit(Doctor *doctor)
{
    const char *nvcc = path_find_program(doctor->arena, "nvcc");
    char real[PATH_MAX];
    if (nvcc && realpath(nvcc, real) && strcmp(path_name(real), "heddle") != 0)
        printf("%-8s %-16s %s is not Heddle's; build under 'heddle exec' to use ours\n", "note",
               "nvcc", nvcc);
}

static void check_whole_way(Doctor *doctor)
{
    static const char source[] =
        "__managed__ int sum;\n"
        "__global__ void add() { atomicAdd(&sum, threadIdx.x); }\n"
        "int main() { add<<<1, 64>>>(); return cudaDeviceSynchronize() || sum != 2016; }\n";
    Build *build = doctor->build;
    const char *path = build_scratch(build, ".cu");
    Step *step = plan_add(build, NULL);
    COMMAND_ADD(build, step, arena_printf(doctor->arena, "%s/bin/heddle", build->tools.root), "run",
                path);
    bool works = build_write(build, path, source, strlen(source)) && plan_run(build);
    report(doctor, "a test kernel", works ? "built, ran and gave the right result" : NULL,
           ESSENTIAL, "it failed, as shown above; a missing C++ header means 'apt install g++'");
}

int cmd_doctor(int argc, char **argv)
{
    static Arena arena;
    if (argc > 1) {
        bool asked = cli_asks_for_help(argc, argv);
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    Diag diag = {.text.arena = &arena};
    Build build;
    Doctor doctor = {&arena, &build, 0};
    if (!cc_configure(&build, &arena, &diag, &(Words){0}, cli_native_arch))
        return cli_finish(&diag, false);
    printf("Heddle " HEDDLE_VERSION " in %s\n", build.tools.root);
    bool opened = build_open(&build);
    check_installation(&doctor);
    check_compiler(&doctor);
    check_cache(&doctor);
    check_devices(&doctor);
    check_other_toolkit(&doctor);
    if (opened && !doctor.faults)
        check_whole_way(&doctor);
    build_close(&build);
    return cli_finish(&diag, opened && !doctor.faults);
}
