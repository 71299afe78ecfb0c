/* Checks the pointers and sizes that copies and fills are given. */
#pragma once

#include "driver/table.h"

/* One end of a copy. */
typedef struct Box {
    CUmemorytype type;
    uint64_t start; /* as the program has it; for an array, its device address */
    uint64_t width, height, depth;
    uint64_t pitch, slice_pitch;
} Box;

/* For the `src` or `dst` of a CUDA_MEMCPY3D. */
#define BOX_OF(params, side)                                                             \
    copy_box((params)->side##MemoryType, (params)->side##Host, (params)->side##Device,   \
             (params)->side##Array,                                                      \
             (size_t[]){(params)->side##XInBytes, (params)->side##Y, (params)->side##Z}, \
             (size_t[]){(params)->WidthInBytes, (params)->Height, (params)->Depth},      \
             (params)->side##Pitch, (params)->side##Height)
Box copy_box(CUmemorytype type, const void *host, CUdeviceptr device, CUarray array,
             const size_t corner[3], const size_t extent[3], size_t pitch, size_t rows);

/* The bytes from its first to its last. */
uint64_t box_span(Box box);

void copies_wrap(DriverTable *table);
