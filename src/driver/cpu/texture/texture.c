#include "driver/cpu/texture/texture.h"

#include <string.h>

#include "driver/cpu/memory/array.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/queue.h"
#include "driver/report.h"

enum { BASE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32, MAX_LINEAR_TEXELS = 1 << 28 };

/* The program knows it by the address of its image. */
typedef struct ImageObject {
    Handle handle;
    Image image;
} ImageObject;

static HandleType texture_type = {.size = sizeof(ImageObject)};
static HandleType surface_type = {.size = sizeof(ImageObject)};

static ImageObject *object_at(uint64_t object, const HandleType *type)
{
    if (object < sizeof(ImageObject) || object % _Alignof(Image) != 0)
        return NULL;
    ImageObject *found = (ImageObject *)(uintptr_t)(object - offsetof(ImageObject, image));
    return handle_is(found, type) ? found : NULL;
}

static const Image *image_at(uint64_t object, const HandleType *type)
{
    const ImageObject *found = object_at(object, type);
    return found ? &found->image : NULL;
}

const Image *texture_find_image(uint64_t object, bool is_surface)
{
    return image_at(object, is_surface ? &surface_type : &texture_type);
}

/* ---- What an object looks at ---- */

static bool set_format(Image *image, CUarray_format format, unsigned channels)
{
    image->format = format;
    image->channels = channels;
    image->texel_bytes = (unsigned)texel_size(format, channels);
    return image->texel_bytes > 0;
}

static CubinGeometry geometry_of(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    bool layered = shape->Flags & CUDA_ARRAY3D_LAYERED;
    if (shape->Flags & CUDA_ARRAY3D_CUBEMAP)
        return layered ? CUBIN_IMAGE_CUBE_LAYERED : CUBIN_IMAGE_CUBE;
    if (layered)
        return shape->Height ? CUBIN_IMAGE_2D_LAYERED : CUBIN_IMAGE_1D_LAYERED;
    return shape->Depth ? CUBIN_IMAGE_3D : shape->Height ? CUBIN_IMAGE_2D : CUBIN_IMAGE_1D;
}

static CUresult see_arrays(Image *image, Array *const *arrays, unsigned count)
{
    image->geometry = geometry_of(&arrays[0]->shape);
    image->level_count = count;
    set_format(image, arrays[0]->shape.Format, arrays[0]->shape.NumChannels);
    for (unsigned i = 0; i < count; i++) {
        const ArrayLayout *layout = &arrays[i]->layout;
        image->levels[i] = (ImageLevel){
            .texels = space_real(layout->address),
            .pitch = layout->pitch,
            .slice_pitch = layout->pitch * layout->rows,
            .width = (int64_t)arrays[i]->shape.Width,
            .height = (int64_t)layout->rows,
            .slices = (int64_t)layout->depth,
        };
    }
    return CUDA_SUCCESS;
}

static CUresult see_memory(Image *image, CUdeviceptr address, size_t width, size_t height,
                           size_t pitch)
{
    Allocation allocation;
    if (address % BASE_ALIGNMENT != 0 || !memory_find(address, &allocation))
        return CUDA_ERROR_INVALID_VALUE;
    image->level_count = 1;
    image->levels[0] =
        (ImageLevel){space_real(address), pitch, 0, (int64_t)width, (int64_t)height, 1};
    return CUDA_SUCCESS;
}

static CUresult see_linear(Image *image, const CUDA_RESOURCE_DESC *resource)
{
    const __typeof__(resource->res.linear) *linear = &resource->res.linear;
    if (!set_format(image, linear->format, linear->numChannels) ||
        linear->sizeInBytes / image->texel_bytes > MAX_LINEAR_TEXELS)
        return CUDA_ERROR_INVALID_VALUE;
    image->geometry = CUBIN_IMAGE_1D;
    return see_memory(image, linear->devPtr, linear->sizeInBytes / image->texel_bytes, 1, 0);
}

static CUresult see_pitched(Image *image, const CUDA_RESOURCE_DESC *resource)
{
    const __typeof__(resource->res.pitch2D) *plane = &resource->res.pitch2D;
    if (!set_format(image, plane->format, plane->numChannels) || plane->width - 1 >= 131072 ||
        plane->height - 1 >= 65000 || plane->pitchInBytes % PITCH_ALIGNMENT != 0 ||
        plane->pitchInBytes < plane->width * image->texel_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    image->geometry = CUBIN_IMAGE_2D;
    return see_memory(image, plane->devPtr, plane->width, plane->height, plane->pitchInBytes);
}

static CUresult see_resource(Image *image, const CUDA_RESOURCE_DESC *resource)
{
    if (!resource || resource->flags)
        return CUDA_ERROR_INVALID_VALUE;
    image->resource = *resource;
    const Mipmap *mipmap = resource->res.mipmap.hMipmappedArray;
    switch (resource->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        return array_is_valid(resource->res.array.hArray)
                   ? see_arrays(image, &resource->res.array.hArray, 1)
                   : CUDA_ERROR_INVALID_HANDLE;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        return mipmap_is_valid(mipmap) ? see_arrays(image, mipmap->levels, mipmap->level_count)
                                       : CUDA_ERROR_INVALID_HANDLE;
    case CU_RESOURCE_TYPE_LINEAR: return see_linear(image, resource);
    case CU_RESOURCE_TYPE_PITCH2D: return see_pitched(image, resource);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult view_format(Image *image, CUresourceViewFormat format)
{
    /* In the order of CUresourceViewFormat, which has each with 1, 2 and 4 channels. */
    static const CUarray_format elements[] = {
        CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_SIGNED_INT8,    CU_AD_FORMAT_UNSIGNED_INT16,
        CU_AD_FORMAT_SIGNED_INT16,  CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
        CU_AD_FORMAT_HALF,          CU_AD_FORMAT_FLOAT,
    };
    unsigned index = (unsigned)format - 1, texel_bytes = image->texel_bytes;
    if (format == CU_RES_VIEW_FORMAT_NONE)
        return CUDA_SUCCESS;
    if (index / 3 >= ARRAY_LEN(elements))
        return driver_unsupported("a block-compressed texture");
    set_format(image, elements[index / 3], 1U << index % 3);
    return image->texel_bytes == texel_bytes ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult apply_view(Image *image, const CUDA_RESOURCE_VIEW_DESC *view)
{
    bool layered = image->geometry == CUBIN_IMAGE_1D_LAYERED ||
                   image->geometry == CUBIN_IMAGE_2D_LAYERED ||
                   image->geometry == CUBIN_IMAGE_CUBE_LAYERED;
    int64_t faces = geometry_is_cube(image->geometry) ? CUBE_FACES : 1;
    int64_t layers = layered ? image->levels[0].slices / faces : 1;
    if (image->resource.resType > CU_RESOURCE_TYPE_MIPMAPPED_ARRAY ||
        view->firstMipmapLevel > view->lastMipmapLevel ||
        view->lastMipmapLevel >= image->level_count || view->firstLayer > view->lastLayer ||
        view->lastLayer >= layers)
        return CUDA_ERROR_INVALID_VALUE;
    image->view = *view;
    image->has_view = true;
    image->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    for (unsigned i = 0; i < image->level_count; i++) {
        ImageLevel *level = &image->levels[i];
        *level = image->levels[view->firstMipmapLevel + i];
        level->texels = image_row(level, 0, view->firstLayer * faces);
        if (layered)
            level->slices = (view->lastLayer - view->firstLayer + 1) * faces;
    }
    return view_format(image, view->format);
}

static CUresult set_sampling(Image *image, const CUDA_TEXTURE_DESC *sampling)
{
    if (!sampling || (unsigned)sampling->filterMode > CU_TR_FILTER_MODE_LINEAR)
        return CUDA_ERROR_INVALID_VALUE;
    if ((sampling->flags & CU_TRSF_SEAMLESS_CUBEMAP) && geometry_is_cube(image->geometry) &&
        sampling->filterMode == CU_TR_FILTER_MODE_LINEAR)
        return driver_unsupported("filtering across the faces of a cube map");
    image->sampling = *sampling;
    return CUDA_SUCCESS;
}

/* ---- Entries ---- */

static CUresult publish(const Image *image, HandleType *type, Context *context,
                        unsigned long long *object)
{
    ImageObject *made = handle_new(type, context);
    if (!made)
        return CUDA_ERROR_OUT_OF_MEMORY;
    made->image = *image;
    *object = (uintptr_t)&made->image;
    return CUDA_SUCCESS;
}

/* Programs destroy an object as soon as they have launched its kernel, and on a GPU that works. */
static CUresult destroy(uint64_t object, const HandleType *type)
{
    Context *context;
    CUresult status = context_enter(&context);
    ImageObject *found = object_at(object, type);
    if (status || !found)
        return status ?: object ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
    queue_group_wait(&found->handle.context->queues);
    handle_close(found);
    return CUDA_SUCCESS;
}

static CUresult get_resource(CUDA_RESOURCE_DESC *resource, const Image *image)
{
    if (!resource || !image)
        return CUDA_ERROR_INVALID_VALUE;
    *resource = image->resource;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
                               const CUDA_TEXTURE_DESC *sampling,
                               const CUDA_RESOURCE_VIEW_DESC *view)
{
    Context *context;
    Image image = {0};
    CUresult status = context_query(object, &context) ?: see_resource(&image, resource);
    if (!status && view)
        status = apply_view(&image, view);
    status = status ?: set_sampling(&image, sampling);
    return status ?: publish(&image, &texture_type, context, object);
}

CUresult cpu_cuTexObjectDestroy(CUtexObject object)
{
    return destroy(object, &texture_type);
}

CUresult cpu_cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject object)
{
    return get_resource(resource, image_at(object, &texture_type));
}

CUresult cpu_cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject object)
{
    const Image *image = image_at(object, &texture_type);
    if (!sampling || !image)
        return CUDA_ERROR_INVALID_VALUE;
    *sampling = image->sampling;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view, CUtexObject object)
{
    const Image *image = image_at(object, &texture_type);
    if (!view || !image || !image->has_view)
        return CUDA_ERROR_INVALID_VALUE;
    *view = image->view;
    return CUDA_SUCCESS;
}

CUresult cpu_cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource)
{
    Context *context;
    Image image = {0};
    CUresult status = context_query(object, &context) ?: see_resource(&image, resource);
    if (!status && resource->resType != CU_RESOURCE_TYPE_ARRAY)
        status = CUDA_ERROR_INVALID_VALUE;
    return status ?: publish(&image, &surface_type, context, object);
}

CUresult cpu_cuSurfObjectDestroy(CUsurfObject object)
{
    return destroy(object, &surface_type);
}

CUresult cpu_cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject object)
{
    return get_resource(resource, image_at(object, &surface_type));
}
