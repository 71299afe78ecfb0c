#include "tools/prof/layer/gate.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/sync.h"

enum { PATIENCE_NS = 2000000 };

static _Atomic(Gate *) gates;

void gate_open(Gate *gate, uint32_t ticket)
{
    uint32_t opened = gate->opened;
    while ((int32_t)(ticket - opened) > 0 &&
           !atomic_compare_exchange_weak(&gate->opened, &opened, ticket))
        continue;
}

/* It makes no driver call, as a stuck launch may hold the driver's locks. */
static void *open_overdue_gates(void *unused)
{
    for (;;) {
        sleep_ns(PATIENCE_NS);
        for (Gate *gate = gates; gate; gate = gate->next) {
            gate_open(gate, gate->overdue);
            gate->overdue = gate->issued;
        }
    }
    return unused;
}

static Gate *new_gate(void)
{
    Gate *gate =
        mmap(NULL, sizeof *gate, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (gate == MAP_FAILED)
        return NULL;
    if (!gates && thread_start("heddle-gates", open_overdue_gates, NULL) != 0) {
        munmap(gate, sizeof *gate);
        return NULL;
    }
    gate->next = gates;
    while (!atomic_compare_exchange_weak(&gates, &gate->next, gate))
        continue;
    return gate;
}

Gate *gate_create(const DriverTable *table, Gate *old)
{
    const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
    if (blocking && *blocking == '1')
        return NULL;
    Gate *gate = old ? old : new_gate();
    if (!gate ||
        table->cuMemHostRegister(gate, (size_t)getpagesize(), CU_MEMHOSTREGISTER_DEVICEMAP) ||
        table->cuMemHostGetDevicePointer(&gate->address, gate, 0))
        return NULL;
    return gate;
}

void gate_retire(const DriverTable *table, Gate *gate)
{
    table->cuMemHostUnregister(gate);
}

uint32_t gate_close(const DriverTable *table, Gate *gate, CUstream stream)
{
    uint32_t ticket = ++gate->issued;
    table->cuStreamWaitValue32(stream, gate->address + offsetof(Gate, opened), ticket,
                               CU_STREAM_WAIT_VALUE_GEQ);
    return ticket;
}
