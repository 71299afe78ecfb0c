/* Holds a GPU's stream back while the host fills it.
 *
 * An idle GPU would note the starting event at once, and then wait microseconds for the kernel to
 * arrive. Behind a gate, the two events and the kernel between them run back to back. */
#pragma once

#include "driver/table.h"

/* The stream goes on once `opened` reaches its ticket. A gate is never freed. */
typedef struct Gate {
    _Atomic uint32_t opened, issued;
    uint32_t overdue; /* the watchdog's */
    CUdeviceptr address;
    struct Gate *next;
} Gate;

/* For the current context; NULL if it cannot have one. `old` is one to use again, or NULL. */
Gate *gate_create(const DriverTable *table, Gate *old);
void gate_retire(const DriverTable *table, Gate *gate);

/* Should the launch itself wait for the stream, the gate opens in a few milliseconds anyway. */
uint32_t gate_close(const DriverTable *table, Gate *gate, CUstream stream);
void gate_open(Gate *gate, uint32_t ticket);
