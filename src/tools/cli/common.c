#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "driver/table.h"
#include "tools/cli/commands.h"

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

bool cli_asks_for_help(int argc, char **argv)
{
    return argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
}

int cli_finish(Diag *diag, bool succeeded)
{
    diag_flush(diag);
    return succeeded ? 0 : 1;
}

int cli_replace_process(char *const *argv)
{
    fflush(NULL);
    execvp(argv[0], argv);
    int cause = errno;
    fprintf(stderr, "heddle: error: cannot run '%s': %s\n", argv[0], strerror(cause));
    return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

unsigned cli_native_arch(void)
{
    int major = 8, minor = 0; /* the CPU device's, should no device answer */
    CUdevice device;
    if (driver()->cuInit(0) == CUDA_SUCCESS && driver()->cuDeviceGet(&device, 0) == CUDA_SUCCESS) {
        driver()->cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                       device);
        driver()->cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                                       device);
    }
    return 10 * major + minor;
}
