#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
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

void cli_remove_from_path(Arena *arena, const char *variable, const char *folder)
{
    const char *old = getenv(variable);
    if (!old)
        return;
    Text kept = {.arena = arena};
    char *rest = arena_strdup(arena, old);
    for (const char *each; (each = strsep(&rest, ":"));) {
        if (strcmp(each, folder) != 0)
            text_printf(&kept, ":%s", each);
    }
    if (kept.length)
        setenv(variable, kept.bytes + 1, true);
    else
        unsetenv(variable);
}

void cli_prepend_to_path(Arena *arena, const char *variable, const char *folder)
{
    cli_remove_from_path(arena, variable, folder);
    const char *old = getenv(variable) ?: "";
    if (!*old && strcmp(variable, "PATH") == 0)
        old = "/usr/local/bin:/usr/bin:/bin";
    setenv(variable, *old ? arena_printf(arena, "%s:%s", folder, old) : folder, true);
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
