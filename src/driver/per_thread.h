/* The functions that code built with `--default-stream per-thread` calls. In NAME_ptsz, stream 0 is
 * the calling thread's default stream. */
#pragma once

#include "driver/table.h"

static inline CUstream own_stream(CUstream stream)
{
    return stream ?: CU_STREAM_PER_THREAD;
}

#define OWN_IF_STREAM(argument)                                                          \
    _Generic((argument),                                                                 \
        CUstream: own_stream(_Generic((argument), CUstream: (argument), default: NULL)), \
        default: (argument))

#define PER_THREAD_SYMBOL(name)                                                                 \
    __attribute__((visibility("default"))) __typeof__(name) name##_ptsz __asm__("heddle_" #name \
                                                                                "_ptsz")

#define __HEDDLE_SINCE(...)
#define __HEDDLE_PER_THREAD(name, ...) PER_THREAD_SYMBOL(name);
#include "heddle/driver_api/versions.h"
#undef __HEDDLE_SINCE
#undef __HEDDLE_PER_THREAD
