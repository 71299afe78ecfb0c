#include "driver/cpu/memory/array.h"

#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/wait.h"
#include "driver/report.h"

static void dispose_array(void *object)
{
    Array *array = object;
    if (array->layout.address)
        memory_free(array->layout.address);
}

static HandleType array_type = {.size = sizeof(Array), .dispose = dispose_array};
static HandleType mipmap_type = {.size = sizeof(Mipmap)};

bool array_is_valid(const Array *array)
{
    return handle_is(array, &array_type);
}

bool mipmap_is_valid(const Mipmap *mipmap)
{
    return handle_is(mipmap, &mipmap_type);
}

bool array_layout(CUarray array, ArrayLayout *layout)
{
    if (!array_is_valid(array))
        return false;
    *layout = array->layout;
    return true;
}

size_t texel_size(CUarray_format format, unsigned channels)
{
    if (channels != 1 && channels != 2 && channels != 4)
        return 0;
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8: return channels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF: return 2 * channels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT: return 4 * channels;
    default: return 0;
    }
}

static bool fits(const CUDA_ARRAY3D_DESCRIPTOR *shape, size_t width, size_t height, size_t depth)
{
    return shape->Width <= width && shape->Height <= height && shape->Depth <= depth;
}

/* The limits are those of compute capability 8.0. */
static bool is_valid_shape(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    const unsigned known = CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_CUBEMAP |
                           CUDA_ARRAY3D_TEXTURE_GATHER | CUDA_ARRAY3D_COLOR_ATTACHMENT;
    bool layered = shape->Flags & CUDA_ARRAY3D_LAYERED;
    if (shape->Width == 0 || (shape->Flags & ~known) ||
        !texel_size(shape->Format, shape->NumChannels))
        return false;
    if (shape->Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
        return shape->Height > 0 &&
               !(shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) &&
               fits(shape, 32768, 32768, 0);
    if (shape->Flags & CUDA_ARRAY3D_CUBEMAP)
        return shape->Width == shape->Height && shape->Depth > 0 &&
               shape->Depth % CUBE_FACES == 0 &&
               fits(shape, 32768, 32768, layered ? 2046 : CUBE_FACES);
    if (layered)
        return shape->Depth > 0 && fits(shape, 32768, 32768, 2048);
    if (shape->Depth > 0)
        return shape->Height > 0 &&
               (fits(shape, 16384, 16384, 16384) || fits(shape, 8192, 8192, 32768));
    return fits(shape, 131072, 65536, 0);
}

static CUresult check_shape(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    if (shape && (shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)))
        return driver_unsupported("a sparse or deferred array");
    return shape && is_valid_shape(shape) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult create_array(Context *context, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                             Array **created)
{
    Array *array = handle_new(&array_type, context);
    if (!array)
        return CUDA_ERROR_OUT_OF_MEMORY;
    size_t row_bytes = shape->Width * texel_size(shape->Format, shape->NumChannels);
    size_t rows = max_u64(shape->Height, 1), depth = max_u64(shape->Depth, 1);
    CUdeviceptr address = 0;
    CUresult result = memory_allocate_internal(context, row_bytes * rows * depth, &address);
    if (result != CUDA_SUCCESS) {
        handle_close(array);
        return result;
    }
    array->shape = *shape;
    array->layout = (ArrayLayout){address, row_bytes, row_bytes, rows, depth};
    *created = array;
    return CUDA_SUCCESS;
}

CUresult cpu_cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    Context *context = NULL;
    CUresult result = context_enter(&context) ?: check_shape(shape);
    if (result != CUDA_SUCCESS)
        return result;
    return array ? create_array(context, shape, array) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
{
    if (!shape)
        return CUDA_ERROR_INVALID_VALUE;
    return cpu_cuArray3DCreate(array,
                               &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
                                                          shape->Format, shape->NumChannels, 0});
}

CUresult cpu_cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    if (!array_is_valid(array))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!shape)
        return CUDA_ERROR_INVALID_VALUE;
    *shape = array->shape;
    return CUDA_SUCCESS;
}

CUresult cpu_cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array)
{
    if (!array_is_valid(array))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!shape || array->shape.Depth > 0)
        return CUDA_ERROR_INVALID_VALUE;
    *shape = (CUDA_ARRAY_DESCRIPTOR){array->shape.Width, array->shape.Height, array->shape.Format,
                                     array->shape.NumChannels};
    return CUDA_SUCCESS;
}

CUresult cpu_cuArrayDestroy(CUarray array)
{
    if (!array_is_valid(array))
        return CUDA_ERROR_INVALID_HANDLE;
    CUresult result = context_wait_to_free(array->handle.context);
    if (result == CUDA_SUCCESS && !array->is_level)
        handle_close(array);
    return result;
}

/* ---- Mipmapped arrays ---- */

static size_t halve(size_t extent)
{
    return extent > 1 ? extent / 2 : extent;
}

/* False once every extent is down to one. */
static bool next_level(CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    bool is_volume = !(shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
    bool shrinks = shape->Width > 1 || shape->Height > 1 || (is_volume && shape->Depth > 1);
    shape->Width = halve(shape->Width);
    shape->Height = halve(shape->Height);
    if (is_volume)
        shape->Depth = halve(shape->Depth);
    return shrinks;
}

static void close_mipmap(Mipmap *mipmap)
{
    for (unsigned i = 0; i < mipmap->level_count; i++)
        handle_close(mipmap->levels[i]);
    handle_close(mipmap);
}

CUresult cpu_cuMipmappedArrayCreate(CUmipmappedArray *created, const CUDA_ARRAY3D_DESCRIPTOR *top,
                                    unsigned levels)
{
    Context *context = NULL;
    CUresult result = context_enter(&context) ?: check_shape(top);
    if (result != CUDA_SUCCESS || !created)
        return result ?: CUDA_ERROR_INVALID_VALUE;
    Mipmap *mipmap = handle_new(&mipmap_type, context);
    if (!mipmap)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUDA_ARRAY3D_DESCRIPTOR shape = *top;
    do {
        result = create_array(context, &shape, &mipmap->levels[mipmap->level_count]);
        if (result != CUDA_SUCCESS) {
            close_mipmap(mipmap);
            return result;
        }
        mipmap->levels[mipmap->level_count++]->is_level = true;
    } while (mipmap->level_count < levels && next_level(&shape));
    *created = mipmap;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level)
{
    if (!mipmap_is_valid(mipmap))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!array || level >= mipmap->level_count)
        return CUDA_ERROR_INVALID_VALUE;
    *array = mipmap->levels[level];
    return CUDA_SUCCESS;
}

CUresult cpu_cuMipmappedArrayDestroy(CUmipmappedArray mipmap)
{
    if (!mipmap_is_valid(mipmap))
        return CUDA_ERROR_INVALID_HANDLE;
    CUresult result = context_wait_to_free(mipmap->handle.context);
    if (result == CUDA_SUCCESS)
        close_mipmap(mipmap);
    return result;
}
