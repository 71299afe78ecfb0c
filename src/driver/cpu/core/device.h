/* The CPU devices. They share the workers and divide the memory. */
#pragma once

#include "driver/cpu/core/card.h"
#include "driver/cpu/core/handle.h"

/* What all the cards that we present have in common. card.h has the rest. */
enum {
    DEVICE_MAX_COUNT = 64,
    DEVICE_BLOCK_THREADS = 1024,
    DEVICE_BLOCK_Z = 64,
    DEVICE_GRID_YZ = 65535,
    DEVICE_PARAM_BYTES = 32764,
    DEVICE_SHARED_BYTES = 48 << 10,
    DEVICE_PORTABLE_CLUSTER_BLOCKS = 8,
    DEVICE_CLUSTER_BLOCKS = 16,
    DEVICE_LOCAL_BYTES = 512 << 10,
    DEVICE_PITCH_ALIGNMENT = 512,
    DEVICE_HIGHEST_PRIORITY = -5,
};

typedef struct CUmemPoolHandle_st MemoryPool;

typedef struct Device {
    int ordinal;  /* as the program sees it */
    int physical; /* before CUDA_VISIBLE_DEVICES */
    Context *primary;
    unsigned primary_users;
    _Atomic(MemoryPool *) default_pool, pool;
} Device;

/* Its place in a set of devices. */
static inline uint64_t device_bit(const Device *device)
{
    return (uint64_t)1 << device->ordinal;
}

/* For cuInit, once the rest is ready; and for a forked child. */
void devices_open(void);
void devices_close(void);

/* Fails before cuInit, and in a forked child. */
CUresult device_ready(void);
CUresult device_find(CUdevice ordinal, Device **device);
/* The same, for a call that needs somewhere to put its result. */
CUresult device_query(const void *result, CUdevice ordinal, Device **device);
/* What the device says that it has. No more can be allocated than this machine has. */
uint64_t device_total_memory(void);
unsigned device_sm_count(void);
/* The same, for an answer to the program; and whether it has had one. */
unsigned device_tell_sm_count(void);
bool device_has_told_sm_count(void);
unsigned device_persisting_cache_bytes(void);
/* The rate at which clock() counts. */
unsigned device_clock_khz(void);
