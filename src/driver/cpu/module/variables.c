#include "driver/cpu/module/variables.h"

#include <string.h>

#include "base/os/memory.h"
#include "driver/cpu/memory/memory.h"

enum { NATURAL_ALIGNMENT = 512 };

/* The pages of a large array are not touched, since the program may never use them all. */
static void clear(CUdeviceptr address, size_t size)
{
    CUdeviceptr first = align_up(address, SPACE_GRANULE), end = address + size;
    CUdeviceptr last = end - end % SPACE_GRANULE;
    bool is_file = !space_is_in(address, ZONE_INTERNAL);
    if (first < last && memory_discard(space_real(first), last - first, is_file)) {
        memset(space_real(last), 0, end - last);
        end = first;
    }
    memset(space_real(address), 0, end - address);
}

static CUresult place(Context *context, const CubinVariable *variable, uint64_t *address)
{
    uint64_t alignment = max_u64(variable->alignment, NATURAL_ALIGNMENT);
    Allocation allocation = {
        .size = variable->size + alignment - NATURAL_ALIGNMENT,
        .kind = variable->flags & CUBIN_VARIABLE_MANAGED ? MEMORY_MANAGED : MEMORY_DEVICE,
        .owner = OWNER_MODULE,
        .context = context,
        .device = context->device,
    };
    CUresult status = memory_allocate(&allocation);
    if (status)
        return status;
    *address = align_up(allocation.range.start, alignment);
    if (variable->image_size)
        memcpy(space_real(*address), variable->image, variable->image_size);
    clear(*address + variable->image_size, variable->size - variable->image_size);
    return CUDA_SUCCESS;
}

static void relocate(const Module *module, uint32_t index)
{
    const CubinVariable *variable = &module->cubin->variables[index];
    for (uint32_t i = 0; i < variable->relocation_count; i++) {
        const CubinRelocation *relocation = &variable->relocations[i];
        void *at = space_real(module->symbols[index] + relocation->offset);
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word += module->symbols[relocation->variable];
        memcpy(at, &word, sizeof word);
    }
}

CUresult variables_place(Module *module)
{
    const CubinModule *cubin = module->cubin;
    for (uint32_t i = 0; i < cubin->variable_count; i++) {
        if (!cubin->variables[i].size)
            continue;
        CUresult status = place(module->handle.context, &cubin->variables[i], &module->symbols[i]);
        if (status) {
            variables_free(module);
            return status;
        }
    }
    for (uint32_t i = 0; i < cubin->variable_count; i++)
        relocate(module, i);
    return CUDA_SUCCESS;
}

static bool is_managed(const Module *module, uint32_t index)
{
    return module->cubin->variables[index].flags & CUBIN_VARIABLE_MANAGED;
}

static void free_kind(Module *module, bool managed)
{
    Allocation allocation;
    for (uint32_t i = 0; i < module->cubin->variable_count; i++)
        if (is_managed(module, i) == managed && memory_find(module->symbols[i], &allocation))
            memory_free(allocation.range.start);
}

void variables_free(Module *module)
{
    free_kind(module, false);
    if (!module->managed_holder)
        free_kind(module, true);
}

void variables_dispose(Module *module)
{
    if (module->managed_holder == module)
        free_kind(module, true);
    else if (module->managed_holder)
        handle_release(module->managed_holder);
}

static CUresult leave_context(Allocation *allocation, void *unused)
{
    (void)unused;
    allocation->context = NULL;
    return CUDA_SUCCESS;
}

/* A managed variable's address is no constant, so no relocation names one. */
bool variables_share_managed(Module *module, Module *earlier)
{
    if (module_check(earlier) || earlier->cubin->variable_count != module->cubin->variable_count)
        return false;
    if (!earlier->managed_holder)
        earlier->managed_holder = earlier;
    handle_retain(module->managed_holder = earlier->managed_holder);
    free_kind(module, true);
    for (uint32_t i = 0; i < module->cubin->variable_count; i++)
        if (is_managed(module, i))
            memory_update(module->symbols[i] = earlier->symbols[i], leave_context, NULL);
    return true;
}
