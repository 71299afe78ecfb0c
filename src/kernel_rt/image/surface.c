/* Kernels' reads and writes of surfaces. */
#include <string.h>

#include "kernel_rt/fault.h"
#include "kernel_rt/image/image.h"

enum { MAX_ELEMENT_BYTES = 16 };

static size_t element_bytes(uint64_t imm)
{
    return min_u64(imm >> CUBIN_SURFACE_BYTES_SHIFT, MAX_ELEMENT_BYTES);
}

char *surface_element(CubinContext *context, uint64_t imm, const CubinLanes *values, unsigned lane)
{
    const Image *image = image_of_lane(context, values, lane, true);
    const ImageLevel *level = &image->levels[0];
    int64_t bytes = (int64_t)element_bytes(imm), row_bytes = level->width * image->texel_bytes;
    int64_t x = (int32_t)values[CUBIN_IMAGE_X][lane], y = (int32_t)values[CUBIN_IMAGE_Y][lane];
    int64_t slice = (imm & CUBIN_IMAGE_GEOMETRY_MASK) == CUBIN_IMAGE_3D
                        ? (int32_t)values[CUBIN_IMAGE_Z][lane]
                        : (int64_t)(uint32_t)values[CUBIN_IMAGE_LAYER][lane];
    if (x & (bytes - 1))
        exec_fault(context, 1U << lane, CUBIN_FAULT_MISALIGNED, NULL);
    if (x >= 0 && x + bytes <= row_bytes && y >= 0 && y < level->height && slice >= 0 &&
        slice < level->slices)
        return image_row(level, y, slice) + x;
    if (imm & CUBIN_SURFACE_ZERO)
        return NULL;
    if (!(imm & CUBIN_SURFACE_CLAMP) || bytes > row_bytes)
        exec_fault(context, 1U << lane, CUBIN_FAULT_BAD_IMAGE, NULL);
    return image_row(level, clamp_index(y, level->height), clamp_index(slice, level->slices)) +
           clamp_index(x / bytes, row_bytes / bytes) * bytes;
}

void surface_load_service(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    FOR_EACH_LANE (lane, mask) {
        uint64_t words[2] = {0};
        const char *element = surface_element(context, imm, values, lane);
        if (element)
            memcpy(words, element, element_bytes(imm));
        values[0][lane] = words[0];
        values[1][lane] = words[1];
    }
}

void surface_store_service(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    FOR_EACH_LANE (lane, mask) {
        uint64_t words[2] = {values[CUBIN_SURFACE_DATA][lane],
                             values[CUBIN_SURFACE_DATA + 1][lane]};
        char *element = surface_element(context, imm, values, lane);
        if (element)
            memcpy(element, words, element_bytes(imm));
    }
}
