/* What the libraries need of the current device: NVIDIA's own library when it is a GPU. */
#pragma once

#include <library_types.h>
#include <stdatomic.h>

#include "base/sync.h"
#include "driver/library_call.h"

typedef struct NvidiaLibrary {
    const char *name;       /* "cuBLAS" */
    const char *sonames[4]; /* the newest first */
    Lock lock;
    bool sought;
    void *handle;
} NvidiaLibrary;

/* NULL, having said why, if the library or the function is absent. */
void *nvidia_function(NvidiaLibrary *library, const char *name, void *_Atomic *cache);

/* The status of NVIDIA's version of `function`, or `if_absent`. */
#define FORWARD(library, if_absent, function, ...)                                     \
    ({                                                                                 \
        static void *_Atomic cache;                                                    \
        __typeof__(function) *theirs = nvidia_function(&(library), #function, &cache); \
        theirs ? theirs(__VA_ARGS__) : (if_absent);                                    \
    })

/* The same, for a function that puts work in `stream`, which tools then see as `name`. */
#define FORWARD_WORK(name, stream, ...)            \
    ({                                             \
        device_bind();                             \
        heddle_library_enter(name, stream);        \
        __auto_type status = FORWARD(__VA_ARGS__); \
        heddle_library_leave();                    \
        status;                                    \
    })

static inline bool on_gpu(void)
{
    return !heddle_device_is_cpu();
}

/* Gives the calling thread the runtime's context, if it has none yet. */
bool device_bind(void);

/* heddle_library_call, from any thread. */
CUresult device_enqueue(const HeddleLibraryCall *call, CUstream stream);

static inline void *host_address(const void *device, ptrdiff_t to_host)
{
    uintptr_t address = (uintptr_t)device;
    return (void *)(address + (heddle_is_device_address(address) ? (uintptr_t)to_host : 0));
}

bool stream_is_capturing(CUstream stream);

/* Whether the host would fault on reading `address`. */
bool is_only_on_device(const void *address);

/* For the libraries' GetProperty functions. False if the arguments are bad. */
bool library_property(libraryPropertyType property, int major, int minor, int patch, int *value);

/* Writes "heddle: TEXT\n" to stderr in one piece. */
void library_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same for a remark, which HEDDLE_QUIET=1 silences, unless `said` is set already. */
void library_advise(atomic_flag *said, const char *text);
#define LIBRARY_ADVISE_ONCE(text)                   \
    do {                                            \
        static atomic_flag said = ATOMIC_FLAG_INIT; \
        library_advise(&said, text);                \
    } while (0)
