/* Textures and surfaces as kernels read them. What a kernel holds is the address of an Image. */
#pragma once

#include <cuda.h>

#include "base/util.h"
#include "format/cubin/images.h"
#include "format/cubin/services.h"

enum { MAX_MIP_LEVELS = 18, CUBE_FACES = 6 };

/* The texels of one level of detail. Slices are planes of a volume, layers, or faces of cubes. */
typedef struct ImageLevel {
    char *texels;
    size_t pitch, slice_pitch;
    int64_t width, height, slices; /* at least 1, but for an empty stretch of linear memory */
} ImageLevel;

typedef struct Image {
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
    CUDA_RESOURCE_VIEW_DESC view;
    bool has_view;

    CubinGeometry geometry;
    CUarray_format format;
    unsigned channels, texel_bytes;
    unsigned level_count;
    ImageLevel levels[MAX_MIP_LEVELS];
} Image;

/* NULL if that is no live object of that kind. */
typedef const Image *ImageFinder(uint64_t object, bool is_surface);

/* Fills in TEXTURE, SURFACE_LOAD, SURFACE_STORE and IMAGE_QUERY. */
void images_install(CubinService *services[CUBIN_SERVICE_COUNT], ImageFinder *find);

/* As the ImageFinder that was installed. */
const Image *image_find(uint64_t object, bool is_surface);
/* For a service: the object that `lane` names. The launch faults if there is none. */
const Image *image_of_lane(CubinContext *context, const CubinLanes *values, unsigned lane,
                           bool is_surface);

static inline bool geometry_is_cube(CubinGeometry geometry)
{
    return geometry == CUBIN_IMAGE_CUBE || geometry == CUBIN_IMAGE_CUBE_LAYERED;
}

static inline char *image_row(const ImageLevel *level, int64_t y, int64_t slice)
{
    return level->texels + (size_t)slice * level->slice_pitch + (size_t)y * level->pitch;
}

static inline int64_t clamp_index(int64_t index, int64_t count)
{
    return index >= count ? count - 1 : index < 0 ? 0 : index;
}

/* What a lane of such a call reaches; NULL for nothing. For a mipmap it is in the nearest level. */
const char *texture_nearest_texel(const Image *image, uint64_t imm, const CubinLanes *values,
                                  unsigned lane);
char *surface_element(CubinContext *context, uint64_t imm, const CubinLanes *values, unsigned lane);

CubinService texture_service, surface_load_service, surface_store_service;
