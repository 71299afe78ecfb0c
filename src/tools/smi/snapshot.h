/* The state of the devices at one moment, as text. */
#pragma once

#include "base/vec.h"

/* X(identifier, nvidia-smi's name, another that it accepts, unit) */
#define DEVICE_FIELDS(X)                                                 \
    X(TIMESTAMP, "timestamp", NULL, NULL)                                \
    X(DRIVER_VERSION, "driver_version", NULL, NULL)                      \
    X(COUNT, "count", NULL, NULL)                                        \
    X(INDEX, "index", NULL, NULL)                                        \
    X(NAME, "name", "gpu_name", NULL)                                    \
    X(UUID, "uuid", "gpu_uuid", NULL)                                    \
    X(SERIAL, "serial", "gpu_serial", NULL)                              \
    X(BUS_ID, "pci.bus_id", "gpu_bus_id", NULL)                          \
    X(VBIOS, "vbios_version", NULL, NULL)                                \
    X(CAPABILITY, "compute_cap", NULL, NULL)                             \
    X(MEMORY_TOTAL, "memory.total", NULL, "MiB")                         \
    X(MEMORY_RESERVED, "memory.reserved", NULL, "MiB")                   \
    X(MEMORY_USED, "memory.used", NULL, "MiB")                           \
    X(MEMORY_FREE, "memory.free", NULL, "MiB")                           \
    X(UTILIZATION, "utilization.gpu", NULL, "%")                         \
    X(MEMORY_UTILIZATION, "utilization.memory", NULL, "%")               \
    X(TEMPERATURE, "temperature.gpu", NULL, NULL)                        \
    X(FAN, "fan.speed", NULL, "%")                                       \
    X(PSTATE, "pstate", NULL, NULL)                                      \
    X(POWER, "power.draw", NULL, "W")                                    \
    X(POWER_LIMIT, "power.limit", NULL, "W")                             \
    X(GRAPHICS_CLOCK, "clocks.current.graphics", "clocks.gr", "MHz")     \
    X(SM_CLOCK, "clocks.current.sm", "clocks.sm", "MHz")                 \
    X(MEMORY_CLOCK, "clocks.current.memory", "clocks.mem", "MHz")        \
    X(MAX_GRAPHICS_CLOCK, "clocks.max.graphics", "clocks.max.gr", "MHz") \
    X(MAX_SM_CLOCK, "clocks.max.sm", NULL, "MHz")                        \
    X(MAX_MEMORY_CLOCK, "clocks.max.memory", "clocks.max.mem", "MHz")    \
    X(PCIE_GENERATION, "pcie.link.gen.current", NULL, NULL)              \
    X(MAX_PCIE_GENERATION, "pcie.link.gen.max", NULL, NULL)              \
    X(PCIE_WIDTH, "pcie.link.width.current", NULL, NULL)                 \
    X(MAX_PCIE_WIDTH, "pcie.link.width.max", NULL, NULL)                 \
    X(COMPUTE_MODE, "compute_mode", NULL, NULL)                          \
    X(PERSISTENCE, "persistence_mode", NULL, NULL)                       \
    X(DISPLAY, "display_active", NULL, NULL)                             \
    X(MIG, "mig.mode.current", NULL, NULL)                               \
    X(ECC_ERRORS, "ecc.errors.uncorrected.volatile.total", NULL, NULL)

#define AS_FIELD_ENUM(id, ...) FIELD_##id,
enum { DEVICE_FIELDS(AS_FIELD_ENUM) FIELD_LIMIT };
#undef AS_FIELD_ENUM

typedef struct Process {
    unsigned pid;
    const char *name;
    const char *memory; /* in MiB; NULL if unknown */
} Process;

typedef struct Card {
    const char *fields[FIELD_LIMIT]; /* without their units; NULL where the device has none */
    VEC(Process) processes;
} Card;

typedef struct Snapshot {
    Arena *arena;
    const char *driver_version;
    int cuda_version;
    VEC(Card) cards;
} Snapshot;

/* Of the devices that HEDDLE_DEVICE chooses. Returns NULL, or why there are none. */
const char *snapshot_take(Snapshot *snapshot);

/* For the two sources, which answer in the same way. */
const char *snapshot_gpus(Snapshot *snapshot);
const char *snapshot_cpus(Snapshot *snapshot);
const char *mebibytes(Arena *arena, uint64_t bytes);
/* UINT64_MAX for memory that is unknown. */
void card_add_process(Arena *arena, Card *card, unsigned pid, uint64_t bytes);
