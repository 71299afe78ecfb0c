#include "driver/cpu.h"
#include "driver/cpu/capture_guard.h"
#include "driver/cpu/core/entries.h"

#define AS_WEAK(name, ...) extern __typeof__(name) cpu_##name __attribute__((weak));
DRIVER_API(AS_WEAK) // NOLINT(readability-redundant-declaration)

void cpu_fill(DriverTable *table)
{
    table->kind = DRIVER_CPU;
#define AS_ASSIGNMENT(name, ...) table->name = cpu_##name ? cpu_##name : table->name;
    DRIVER_API(AS_ASSIGNMENT)
    table->hold_stream = cpu_hold_stream;
    capture_guard(table);
}
