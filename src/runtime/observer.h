/* How the checker and the profiler, which are layers on the driver table, see the runtime call
 * that a driver call is part of. */
#pragma once

#include "driver_types.h"

/* Both run on the calling thread, around each runtime call that returns a cudaError_t. `name` is
 * a static string. */
typedef struct RuntimeObserver {
    void (*enter)(const char *name);
    void (*leave)(const char *name, cudaError_t status);
    /* A free came after CUDA had shut down, as in a static object's destructor. May be NULL. */
    void (*freed_late)(const void *pointer);
} RuntimeObserver;

/* Replaces the observer. Call it before other threads use the runtime. */
void runtime_observe(const RuntimeObserver *observer);

/* While this thread is in a runtime call, its name and its return address in the program; NULL
 * otherwise. For kernel<<<...>>> the address is that of the launch, not of the kernel's stub. */
const char *runtime_call_name(void);
const void *runtime_call_site(void);
