#include "driver/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/diag.h"

PRINTF_LIKE(1, 0) static void say(const char *format, va_list args)
{
    char text[4096];
    vsnprintf(text, sizeof text, format, args);
    fprintf(stderr, "heddle: %s\n", text);
}

void driver_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(format, args);
    va_end(args);
}

void driver_advise(const char *format, ...)
{
    if (advice_is_silenced())
        return;
    va_list args;
    va_start(args, format);
    say(format, args);
    va_end(args);
}

/* Only NVIDIA's own runtime and libraries ask for the driver's private tables. */
static void refuse_closed_code(void)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&said))
        driver_say("cuGetExportTable is not supported on the CPU device: this program or package "
                   "holds NVIDIA's own CUDA runtime or libraries. Build it from source with "
                   "'heddle exec'");
}

CUresult driver_unsupported(const char *what)
{
    if (driver()->kind == DRIVER_NVIDIA)
        driver_say("%s is not supported with this NVIDIA driver", what);
    else if (strcmp(what, "cuGetExportTable") == 0)
        refuse_closed_code();
    else
        driver_say("%s is not supported on the CPU device", what);
    return CUDA_ERROR_NOT_SUPPORTED;
}
