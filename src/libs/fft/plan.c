/* Handles and their settings. */
#include "libs/fft/plan.h"

#include <stdlib.h>

NvidiaLibrary nvidia_cufft = {.name = "cuFFT",
                              .sonames = {"libcufft.so.12", "libcufft.so.11", "libcufft.so.10"}};

static Lock lock;
static Plan *buckets[256];

/* With the lock held: the link to the plan, or the null one at the end of its bucket. */
static Plan **link_to(cufftHandle handle)
{
    Plan **link = &buckets[(unsigned)handle % ARRAY_LEN(buckets)];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

Plan *plan_find(cufftHandle handle)
{
    lock_acquire(&lock);
    Plan *plan = *link_to(handle);
    lock_release(&lock);
    return plan;
}

static Plan *find_or_add(cufftHandle handle)
{
    lock_acquire(&lock);
    Plan **link = link_to(handle);
    if (!*link && (*link = calloc(1, sizeof **link)))
        (*link)->handle = handle;
    Plan *plan = *link;
    lock_release(&lock);
    return plan;
}

static bool forget(cufftHandle handle)
{
    lock_acquire(&lock);
    Plan **link = link_to(handle), *plan = *link;
    if (plan)
        *link = plan->next;
    lock_release(&lock);
    bool existed = plan;
    free(plan);
    return existed;
}

cufftResult cufftCreate(cufftHandle *handle)
{
    RETURN_IF_FORWARDED(cufftCreate, handle);
    static _Atomic cufftHandle last;
    if (!handle)
        return CUFFT_INVALID_VALUE;
    if (!device_bind())
        return CUFFT_SETUP_FAILED;
    *handle = ++last;
    return find_or_add(*handle) ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle handle)
{
    bool existed = forget(handle);
    RETURN_IF_FORWARDED(cufftDestroy, handle);
    return existed ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

static cufftResult check_handle(cufftHandle handle)
{
    return plan_find(handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    cufftResult result =
        on_gpu() ? FORWARD(nvidia_cufft, CUFFT_SETUP_FAILED, cufftSetStream, handle, stream)
                 : check_handle(handle);
    if (result != CUFFT_SUCCESS)
        return result;
    Plan *plan = find_or_add(handle);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

/* On the CPU a transform works in the host's memory, and so has no use for a work area. */
cufftResult cufftSetAutoAllocation(cufftHandle handle, int is_automatic)
{
    RETURN_IF_FORWARDED(cufftSetAutoAllocation, handle, is_automatic);
    return check_handle(handle);
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *area)
{
    RETURN_IF_FORWARDED(cufftSetWorkArea, handle, area);
    return check_handle(handle);
}

cufftResult cufftGetSize(cufftHandle handle, size_t *size)
{
    RETURN_IF_FORWARDED(cufftGetSize, handle, size);
    const Plan *plan = plan_find(handle);
    if (!plan || !plan->is_made)
        return CUFFT_INVALID_PLAN;
    if (!size)
        return CUFFT_INVALID_VALUE;
    *size = 0;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version)
{
    RETURN_IF_FORWARDED(cufftGetVersion, version);
    if (!version)
        return CUFFT_INVALID_VALUE;
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType property, int *value)
{
    RETURN_IF_FORWARDED(cufftGetProperty, property, value);
    return library_property(property, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH, value)
               ? CUFFT_SUCCESS
               : CUFFT_INVALID_VALUE;
}
