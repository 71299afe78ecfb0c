/* The driver API's texture and surface references. In a module, a reference is a 64-bit variable
 * that holds an object; each change of its settings makes a new one. */
#include "driver/cpu/module/module.h"
#include "driver/cpu/sched/wait.h"

typedef struct Reference {
    Handle handle;
    Module *module; /* NULL for one from cuTexRefCreate */
    CUdeviceptr variable;
    unsigned long long object;
    bool is_bound;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
    CUarray_format format;
    unsigned channels;
    struct Reference *next;
} Reference;

static Lock lock;
static Reference *references;

static void dispose(void *object)
{
    Reference *reference = object, **link = &references;
    lock_acquire(&lock);
    while (*link != reference)
        link = &(*link)->next;
    *link = reference->next;
    lock_release(&lock);
    if (reference->module)
        handle_release(reference->module);
}

static HandleType texture_type = {.size = sizeof(Reference), .dispose = dispose};
static HandleType surface_type = {.size = sizeof(Reference), .dispose = dispose};

static CUresult find_or_add(void *result, HandleType *type, Context *context, Module *module,
                            CUdeviceptr variable)
{
    lock_acquire(&lock);
    Reference *reference = module ? references : NULL;
    while (reference && !(handle_is(reference, type) && reference->module == module &&
                          reference->variable == variable))
        reference = reference->next;
    if (!reference && (reference = handle_new(type, context))) {
        if ((reference->module = module))
            handle_retain(module);
        reference->variable = variable;
        reference->format = CU_AD_FORMAT_FLOAT;
        reference->channels = 1;
        reference->next = references;
        references = reference;
    }
    lock_release(&lock);
    return (*(Reference **)result = reference) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult get(void *result, HandleType *type, Module *module, const char *name)
{
    CUdeviceptr variable;
    size_t size;
    CUresult status =
        result ? cpu_cuModuleGetGlobal(&variable, &size, module, name) : CUDA_ERROR_INVALID_VALUE;
    if (status || size != sizeof(CUtexObject))
        return status ?: CUDA_ERROR_NOT_FOUND;
    return find_or_add(result, type, module->handle.context, module, variable);
}

CUresult cpu_cuModuleGetTexRef(CUtexref *result, CUmodule module, const char *name)
{
    return get((void *)result, &texture_type, module, name);
}

CUresult cpu_cuModuleGetSurfRef(CUsurfref *result, CUmodule module, const char *name)
{
    return get((void *)result, &surface_type, module, name);
}

CUresult cpu_cuTexRefCreate(CUtexref *result)
{
    Context *context;
    return context_query((void *)result, &context)
               ?: find_or_add((void *)result, &texture_type, context, NULL, 0);
}

static Reference *as_texture(CUtexref handle)
{
    return handle_is(handle, &texture_type) ? (Reference *)handle : NULL;
}

CUresult cpu_cuTexRefDestroy(CUtexref handle)
{
    Reference *reference = as_texture(handle);
    if (!reference || reference->module)
        return CUDA_ERROR_INVALID_VALUE;
    handle_close(reference);
    return CUDA_SUCCESS;
}

static void make_object(Reference *reference)
{
    CUDA_RESOURCE_DESC resource = reference->resource;
    if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
        resource.res.linear.format = reference->format;
        resource.res.linear.numChannels = reference->channels;
    }
    if (handle_is(reference, &surface_type))
        cpu_cuSurfObjectCreate(&reference->object, &resource);
    else
        cpu_cuTexObjectCreate(&reference->object, &resource, &reference->sampling, NULL);
}

/* Settings arrive one by one, and may not fit together yet. Meanwhile the reference has no object,
 * and a kernel that uses it faults. */
static CUresult publish(Reference *reference)
{
    if (!reference->module || !reference->is_bound)
        return CUDA_SUCCESS;
    CUresult status = module_check(reference->module) ?: context_wait(reference->handle.context);
    if (status)
        return status;
    (handle_is(reference, &surface_type) ? cpu_cuSurfObjectDestroy
                                         : cpu_cuTexObjectDestroy)(reference->object);
    reference->object = 0;
    make_object(reference);
    return cpu_cuMemcpyHtoD(reference->variable, &reference->object, sizeof reference->object)
               ?: context_wait(reference->handle.context);
}

static CUresult bind(Reference *reference, CUDA_RESOURCE_DESC resource)
{
    reference->resource = resource;
    reference->is_bound = true;
    return publish(reference);
}

static CUresult bind_array(Reference *reference, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR shape;
    if (!reference || cpu_cuArray3DGetDescriptor(&shape, array))
        return CUDA_ERROR_INVALID_VALUE;
    if (handle_is(reference, &surface_type) && !(shape.Flags & CUDA_ARRAY3D_SURFACE_LDST))
        return CUDA_ERROR_INVALID_VALUE;
    reference->format = shape.Format;
    reference->channels = shape.NumChannels;
    return bind(reference,
                (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_ARRAY, .res.array = {array}});
}

CUresult cpu_cuTexRefSetArray(CUtexref handle, CUarray array, unsigned flags)
{
    return bind_array(flags <= CU_TRSA_OVERRIDE_FORMAT ? as_texture(handle) : NULL, array);
}

CUresult cpu_cuSurfRefSetArray(CUsurfref handle, CUarray array, unsigned flags)
{
    return bind_array(!flags && handle_is(handle, &surface_type) ? (Reference *)handle : NULL,
                      array);
}

CUresult cpu_cuTexRefSetAddress(size_t *offset, CUtexref handle, CUdeviceptr address, size_t bytes)
{
    size_t skipped = address % DEVICE_PITCH_ALIGNMENT;
    if (!as_texture(handle))
        return CUDA_ERROR_INVALID_VALUE;
    if (offset)
        *offset = skipped;
    return bind(as_texture(handle),
                (CUDA_RESOURCE_DESC){
                    .resType = CU_RESOURCE_TYPE_LINEAR,
                    .res.linear = {.devPtr = address - skipped, .sizeInBytes = bytes + skipped}});
}

CUresult cpu_cuTexRefSetAddress2D(CUtexref handle, const CUDA_ARRAY_DESCRIPTOR *shape,
                                  CUdeviceptr address, size_t pitch)
{
    Reference *reference = as_texture(handle);
    if (!reference || !shape || address % DEVICE_PITCH_ALIGNMENT)
        return CUDA_ERROR_INVALID_VALUE;
    reference->format = shape->Format;
    reference->channels = shape->NumChannels;
    return bind(reference,
                (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_PITCH2D,
                                     .res.pitch2D = {address, shape->Format, shape->NumChannels,
                                                     shape->Width, shape->Height, pitch}});
}

CUresult cpu_cuTexRefSetFormat(CUtexref handle, CUarray_format format, int channels)
{
    Reference *reference = as_texture(handle);
    if (!reference || !(channels == 1 || channels == 2 || channels == 4))
        return CUDA_ERROR_INVALID_VALUE;
    reference->format = format;
    reference->channels = channels;
    return publish(reference);
}

CUresult cpu_cuTexRefSetAddressMode(CUtexref handle, int axis, CUaddress_mode mode)
{
    Reference *reference = as_texture(handle);
    if (!reference || !(axis >= 0 && axis < 3 && mode <= CU_TR_ADDRESS_MODE_BORDER))
        return CUDA_ERROR_INVALID_VALUE;
    reference->sampling.addressMode[axis] = mode;
    return publish(reference);
}

CUresult cpu_cuTexRefSetFilterMode(CUtexref handle, CUfilter_mode mode)
{
    Reference *reference = as_texture(handle);
    if (!reference || !(mode <= CU_TR_FILTER_MODE_LINEAR))
        return CUDA_ERROR_INVALID_VALUE;
    reference->sampling.filterMode = mode;
    return publish(reference);
}

CUresult cpu_cuTexRefSetFlags(CUtexref handle, unsigned flags)
{
    Reference *reference = as_texture(handle);
    if (!reference)
        return CUDA_ERROR_INVALID_VALUE;
    reference->sampling.flags = flags;
    return publish(reference);
}

static CUresult get_array(CUarray *array, const Reference *reference)
{
    if (!array || !reference || !reference->is_bound ||
        reference->resource.resType != CU_RESOURCE_TYPE_ARRAY)
        return CUDA_ERROR_INVALID_VALUE;
    *array = reference->resource.res.array.hArray;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefGetArray(CUarray *array, CUtexref handle)
{
    return get_array(array, as_texture(handle));
}

CUresult cpu_cuSurfRefGetArray(CUarray *array, CUsurfref handle)
{
    return get_array(array, handle_is(handle, &surface_type) ? (Reference *)handle : NULL);
}

CUresult cpu_cuTexRefGetAddress(CUdeviceptr *address, CUtexref handle)
{
    Reference *reference = as_texture(handle);
    if (!reference || !(address && reference->resource.resType >= CU_RESOURCE_TYPE_LINEAR))
        return CUDA_ERROR_INVALID_VALUE;
    *address = reference->resource.res.linear.devPtr;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref handle)
{
    Reference *reference = as_texture(handle);
    if (!reference)
        return CUDA_ERROR_INVALID_VALUE;
    if (format)
        *format = reference->format;
    if (channels)
        *channels = (int)reference->channels;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref handle, int axis)
{
    Reference *reference = as_texture(handle);
    if (!reference || !(mode && axis >= 0 && axis < 3))
        return CUDA_ERROR_INVALID_VALUE;
    *mode = reference->sampling.addressMode[axis];
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref handle)
{
    Reference *reference = as_texture(handle);
    if (!reference || !mode)
        return CUDA_ERROR_INVALID_VALUE;
    *mode = reference->sampling.filterMode;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefGetFlags(unsigned *flags, CUtexref handle)
{
    Reference *reference = as_texture(handle);
    if (!reference || !flags)
        return CUDA_ERROR_INVALID_VALUE;
    *flags = reference->sampling.flags;
    return CUDA_SUCCESS;
}

/* A module's references are always available to its kernels. */
CUresult cpu_cuParamSetTexRef(CUfunction handle, int unit, CUtexref texture)
{
    Function *function;
    return unit == CU_PARAM_TR_DEFAULT && as_texture(texture) ? function_find(handle, &function)
                                                              : CUDA_ERROR_INVALID_VALUE;
}
