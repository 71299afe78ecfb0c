#include "driver/cpu/module/jit_options.h"

#include <stdio.h>
#include <string.h>

#include "base/sync.h"
#include "driver/report.h"

CUresult jit_options_read(JitOptions *options, unsigned count, const CUjit_option *names,
                          void **values)
{
    *options = (JitOptions){.started_ns = monotonic_ns()};
    if (count && (!names || !values))
        return CUDA_ERROR_INVALID_VALUE;
    for (unsigned i = 0; i < count; i++) {
        JitLog *log = names[i] < CU_JIT_ERROR_LOG_BUFFER ? &options->info : &options->errors;
        switch (names[i]) {
        case CU_JIT_WALL_TIME: options->wall_time = &values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER:
        case CU_JIT_ERROR_LOG_BUFFER: log->bytes = values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
        case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
            log->capacity = (unsigned)(uintptr_t)values[i];
            log->length = &values[i];
            break;
        case CU_JIT_GLOBAL_SYMBOL_NAMES: return driver_unsupported("CU_JIT_GLOBAL_SYMBOL_NAMES");
        default:
            if ((unsigned)names[i] >= CU_JIT_NUM_OPTIONS)
                return CUDA_ERROR_INVALID_VALUE;
        }
    }
    return CUDA_SUCCESS;
}

static bool write_log(const JitLog *log, const char *text)
{
    if (!log->bytes || !log->capacity)
        return false;
    snprintf(log->bytes, log->capacity, "%s", text);
    *log->length = (void *)strlen(log->bytes);
    return true;
}

void jit_options_report(const JitOptions *options, const char *complaint)
{
    write_log(&options->info, "");
    if (!write_log(&options->errors, complaint ? complaint : "") && complaint)
        fputs(complaint, stderr);
    float milliseconds = (float)(monotonic_ns() - options->started_ns) / 1e6F;
    if (options->wall_time)
        memcpy((void *)options->wall_time, &milliseconds, sizeof milliseconds);
}
