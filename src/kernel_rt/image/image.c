#include "kernel_rt/image/image.h"

#include "kernel_rt/fault.h"

static ImageFinder *find_image;

const Image *image_find(uint64_t object, bool is_surface)
{
    return find_image(object, is_surface);
}

const Image *image_of_lane(CubinContext *context, const CubinLanes *values, unsigned lane,
                           bool is_surface)
{
    const Image *image = find_image(values[CUBIN_IMAGE_HANDLE][lane], is_surface);
    if (!image)
        exec_fault(context, 1U << lane, CUBIN_FAULT_BAD_IMAGE, NULL);
    return image;
}

static int64_t query(const Image *image, CubinImageQuery what)
{
    const ImageLevel *top = &image->levels[0];
    bool is_volume = image->geometry == CUBIN_IMAGE_3D;
    switch (what) {
    case CUBIN_QUERY_WIDTH: return top->width;
    case CUBIN_QUERY_HEIGHT: return top->height;
    case CUBIN_QUERY_DEPTH: return is_volume ? top->slices : 1;
    case CUBIN_QUERY_LAYERS:
        return is_volume ? 1 : top->slices / (geometry_is_cube(image->geometry) ? CUBE_FACES : 1);
    case CUBIN_QUERY_LEVELS: return image->level_count;
    default: return !!(image->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES);
    }
}

static void find_texels(const CubinContext *context, uint64_t channels, uint64_t *words)
{
    const Image *image = find_image(words[0], false);
    words[CUBIN_TEXELS_START] = words[CUBIN_TEXELS_COUNT] = 0;
    if (!image || image->channels != channels || image->texel_bytes != channels * sizeof(uint32_t))
        return;
    const ImageLevel *level = &image->levels[0];
    /* Generated code takes each texel to be aligned. */
    if ((uintptr_t)level->texels & (image->texel_bytes - 1))
        return;
    words[CUBIN_TEXELS_START] = (uintptr_t)level->texels - context->launch->bias;
    words[CUBIN_TEXELS_COUNT] = min_u64((uint64_t)level->width, INT32_MAX);
}

static void image_query_service(CubinContext *context, uint32_t mask, uint64_t imm,
                                CubinLanes *values)
{
    if (imm % CUBIN_QUERY_SURFACE == CUBIN_QUERY_TEXELS) {
        find_texels(context, imm >> CUBIN_QUERY_CHANNELS_SHIFT, values[0]);
        return;
    }
    FOR_EACH_LANE (lane, mask) {
        const Image *image = image_of_lane(context, values, lane, imm & CUBIN_QUERY_SURFACE);
        values[0][lane] = (uint32_t)query(image, (CubinImageQuery)(imm % CUBIN_QUERY_SURFACE));
    }
}

void images_install(CubinService *services[CUBIN_SERVICE_COUNT], ImageFinder *find)
{
    find_image = find;
    services[CUBIN_SERVICE_TEXTURE] = texture_service;
    services[CUBIN_SERVICE_SURFACE_LOAD] = surface_load_service;
    services[CUBIN_SERVICE_SURFACE_STORE] = surface_store_service;
    services[CUBIN_SERVICE_IMAGE_QUERY] = image_query_service;
}
