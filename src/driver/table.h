/* The device interface: the driver API as one table of functions. It is filled by the CPU driver
 * or from NVIDIA's libcuda.so.1, and then wrapped by whichever layers were asked for. */
#pragma once

#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "driver/api.h"

/* Older drivers have only modules, which belong to one context each. */
enum { DRIVER_VERSION_WITH_LIBRARIES = 12000 };

typedef enum DriverKind { DRIVER_NONE, DRIVER_CPU, DRIVER_NVIDIA } DriverKind;

/* No entry is NULL: one that a filling lacks names itself and returns CUDA_ERROR_NOT_SUPPORTED.
 * Any thread may call any entry. Images may be PTX, fatbins or FatbinWrappers with either filling.
 * With DRIVER_NONE, the cause has been printed and every entry returns CUDA_ERROR_NO_DEVICE.
 * Once the process is exiting, every entry returns CUDA_ERROR_DEINITIALIZED. */
typedef struct DriverTable {
    DriverKind kind;
#define AS_MEMBER(name, ...) __typeof__(name) *name;
    DRIVER_API(AS_MEMBER)
#undef AS_MEMBER
    /* The CPU's alone. While a stream is held, its kernel, which must be polling, gets no turns. */
    void (*hold_stream)(CUstream stream, bool is_held);
    /* May be NULL. Before work enters a stream unseen by the table, as that of NVIDIA's libraries
     * does: waits until the device has been given all the work that must precede it. */
    void (*flush_stream)(CUstream stream);
} DriverTable;

extern _Atomic(const DriverTable *) driver_loaded;
const DriverTable *driver_load(void);

/* The first call chooses the device, by HEDDLE_DEVICE. It does not stand in for cuInit. */
static inline const DriverTable *driver(void)
{
    const DriverTable *table = atomic_load_explicit(&driver_loaded, memory_order_acquire);
    return table ? table : driver_load();
}

/* Set by each call that does not come through the runtime, which clears it. */
extern atomic_bool driver_was_called_directly;

/* Set while a thread submits work that the device asked for: a kernel's children, or the body of a
 * conditional node. That work precedes some that was submitted before it. */
extern _Thread_local bool driver_submits_late;

/* Names a fatbin that the program will load, so that `auto` can pass over a GPU that cannot run
 * it. Chooses nothing yet, and so may be called from a static constructor. */
void driver_announce_image(const void *image);
/* The image is about to leave memory. */
void driver_withdraw_image(const void *image);

/* Layers, innermost first. Each is optional in the link, and decides from the environment whether
 * it is wanted; neither function may call driver().
 *   NAME_needs_cpu  is asked before the device is chosen.
 *   NAME_wrap       keeps a copy of the table to call, and replaces the entries that it watches. */
#define DRIVER_LAYERS(X) X(check) X(prof)

#define AS_LAYER_PROTOTYPES(name) \
    bool name##_needs_cpu(void);  \
    void name##_wrap(DriverTable *table);
DRIVER_LAYERS(AS_LAYER_PROTOTYPES)
#undef AS_LAYER_PROTOTYPES
