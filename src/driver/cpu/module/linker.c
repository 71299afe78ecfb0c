/* The linker calls. What they link is PTX, and what they give back as a cubin is PTX too. */
#include <ar.h>
#include <stdlib.h>
#include <string.h>

#include "base/vec.h"
#include "driver/cpu/core/context.h"
#include "driver/cpu/module/jit_options.h"
#include "driver/cpu/module/module.h"
#include "driver/image.h"
#include "driver/report.h"
#include "ptx/link.h"

typedef struct CUlinkState_st {
    Handle handle;
    JitOptions options;
    Arena arena;
    VEC(PtxLinkInput) inputs;
} Linker;

static void dispose(void *object)
{
    arena_free(&((Linker *)object)->arena);
}

static HandleType linker_type = {.size = sizeof(Linker), .dispose = dispose};

CUresult cpu_cuLinkCreate(unsigned count, CUjit_option *names, void **values, CUlinkState *result)
{
    Context *context;
    JitOptions options;
    CUresult status = context_query((const void *)result, &context);
    if (status || (status = jit_options_read(&options, count, names, values)))
        return status;
    if (!(*result = handle_new(&linker_type, context)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    (*result)->options = options;
    return CUDA_SUCCESS;
}

CUresult cpu_cuLinkDestroy(CUlinkState linker)
{
    if (!handle_is(linker, &linker_type))
        return CUDA_ERROR_INVALID_HANDLE;
    handle_close(linker);
    return CUDA_SUCCESS;
}

/* Runs a step that allocates from the linker's arena. */
static CUresult guarded(Linker *linker, CUresult (*step)(Linker *, void *), void *argument)
{
    if (!handle_is(linker, &linker_type))
        return CUDA_ERROR_INVALID_HANDLE;
    jmp_buf exhausted;
    linker->arena.exhausted = &exhausted;
    CUresult status = setjmp(exhausted) ? CUDA_ERROR_OUT_OF_MEMORY : step(linker, argument);
    linker->arena.exhausted = NULL;
    return status;
}

typedef struct Input {
    CUjitInputType type;
    const char *data, *name;
    size_t size;
} Input;

static void add_text(Linker *linker, const Input *input, const char *text, size_t size)
{
    Arena *arena = &linker->arena;
    VEC_PUSH(arena, &linker->inputs,
             (PtxLinkInput){arena_strdup(arena, input->name ? input->name : "<input>"),
                            arena_strndup(arena, text, size), size,
                            input->type == CU_JIT_INPUT_LIBRARY});
}

static CUresult add_input(Linker *linker, void *argument)
{
    const Input *input = argument;
    size_t length = strnlen(input->data, input->size);
    /* An earlier link's result may come back as a cubin. */
    if (input->type <= CU_JIT_INPUT_PTX && memmem(input->data, length, ".version", 8)) {
        add_text(linker, input, input->data, length);
        return CUDA_SUCCESS;
    }
    ImageScan scan = {input->data, input->size};
    bool found = input->size >= SARMAG && memcmp(input->data, ARMAG, SARMAG) == 0;
    for (FatbinImage ptx; image_next_ptx(&scan, module_ptx_variant(), card_code_arch(), &ptx);
         found = true)
        add_text(linker, input, ptx.data, ptx.size);
    if (found)
        return CUDA_SUCCESS;
    jit_options_report(&linker->options,
                       arena_printf(&linker->arena, "heddle: %s holds no PTX to link\n",
                                    input->name ? input->name : "an input"));
    return input->type == CU_JIT_INPUT_PTX ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_INVALID_IMAGE;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is the API's
CUresult cpu_cuLinkAddData(CUlinkState linker, CUjitInputType type, void *data, size_t size,
                           const char *name, unsigned count, CUjit_option *names, void **values)
{
    CUresult status = data && size && (unsigned)type < CU_JIT_NUM_INPUT_TYPES
                          ? jit_options_read(&(JitOptions){0}, count, names, values)
                          : CUDA_ERROR_INVALID_VALUE;
    if (status || type == CU_JIT_INPUT_NVVM)
        return status ? status : driver_unsupported("linking NVVM IR");
    return guarded(linker, add_input, &(Input){type, data, name, size});
}

CUresult cpu_cuLinkAddFile(CUlinkState linker, CUjitInputType type, const char *path,
                           unsigned count, CUjit_option *names, void **values)
{
    ImageFile file;
    CUresult status = image_read_file(path, &file);
    if (status == CUDA_SUCCESS)
        status = cpu_cuLinkAddData(linker, type, file.data, file.size, path, count, names, values);
    free(file.data);
    return status;
}

static CUresult link_inputs(Linker *linker, void *result)
{
    Diag diag = {.text.arena = &linker->arena};
    const char *text = ptx_link(&linker->arena, &diag, linker->inputs.items, linker->inputs.count);
    jit_options_report(&linker->options, text ? NULL : text_string(&diag.text));
    *(const char **)result = text;
    return text ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN; /* as NVIDIA's driver has it */
}

CUresult cpu_cuLinkComplete(CUlinkState linker, void **image, size_t *size)
{
    const char *text = NULL;
    CUresult status =
        image ? guarded(linker, link_inputs, (void *)&text) : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    *image = (void *)text;
    if (size)
        *size = strlen(text) + 1;
    return CUDA_SUCCESS;
}
