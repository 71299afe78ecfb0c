/* What the program's host code has registered: its fatbins, and the host addresses that stand for
 * their kernels and variables. A fatbin becomes a module when a context first needs it. */
#pragma once

#include "runtime/call.h"

typedef struct Kernel {
    CUfunction function;
    const char *name;    /* mangled; lasts as long as the process */
    bool is_from_handle; /* of a library, which the program may unload */
} Kernel;

typedef struct Variable {
    CUdeviceptr address;
    size_t size;
    bool reads_normalized; /* of a texture reference */
} Variable;

/* These need bind_context. A failed find_kernel still gives the name, if there is one. */
Status find_kernel(const void *host_address, Kernel *kernel);
Status find_function(const void *host_address, CUfunction *function);
Status find_kernel_handle(const void *host_address, CUkernel *handle);
Status find_variable(const void *host_address, Variable *variable);

/* The reverse of find_function; NULL for a function that the driver API loaded. */
const void *kernel_host_address(CUfunction function);

void registry_start(void);
/* Loads every fatbin in the current context. A failure is reported at the module's first use. */
void registry_load_all(void);
/* For a context that is gone, with its modules. */
void registry_forget_context(uint64_t context_id);
