/* nvJitLink over the PTX linker. What it gives as a cubin is PTX, which either device can load. */
#include <ar.h>
#include <cuda.h>
#include <fcntl.h>
#include <nvJitLink.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "format/fatbin/fatbin.h"
#include "ptx/link.h"
#include "ptx/parser.h"

struct nvJitLink {
    Arena arena;
    Diag log;
    uint32_t arch;
    bool wants_ptx;
    VEC(PtxLinkInput) inputs;
    const char *linked;
};

typedef struct nvJitLink Link;

/* Runs a step that allocates from the link's arena. */
static nvJitLinkResult guarded(Link *link, nvJitLinkResult (*step)(Link *, const void *),
                               const void *argument)
{
    if (!link)
        return NVJITLINK_ERROR_NULL_INPUT;
    jmp_buf exhausted;
    link->arena.exhausted = &exhausted;
    nvJitLinkResult result = setjmp(exhausted) ? NVJITLINK_ERROR_INTERNAL : step(link, argument);
    link->arena.exhausted = NULL;
    return result;
}

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor)
{
    if (!major || !minor)
        return NVJITLINK_ERROR_NULL_INPUT;
    *major = CUDA_VERSION / 1000;
    *minor = CUDA_VERSION % 1000 / 10;
    return NVJITLINK_SUCCESS;
}

/* ---- Options ---- */

/* These tune NVIDIA's assembler, or the compiling of LTO-IR, and change nothing in linked PTX. */
static bool is_tuning(const char *option)
{
    static const char *const flags[] = {"-g",
                                        "-lineinfo",
                                        "-lto",
                                        "-time",
                                        "-verbose",
                                        "-no-cache",
                                        "-optimize-unused-variables",
                                        "-device-stack-protector"};
    static const char *const prefixes[] = {
        "-O",         "-maxrregcount=", "-ftz",           "-prec-div",
        "-prec-sqrt", "-fma",           "-kernels-used=", "-variables-used=",
        "-Xptxas=",   "-Xnvvm=",        "-split-compile", "-jump-table-density="};
    bool is_known = false;
    for (size_t i = 0; i < ARRAY_LEN(flags); i++)
        is_known |= strcmp(option, flags[i]) == 0;
    for (size_t i = 0; i < ARRAY_LEN(prefixes); i++)
        is_known |= starts_with(option, prefixes[i]);
    return is_known;
}

static nvJitLinkResult read_option(Link *link, const void *argument)
{
    const char *option = argument;
    if (starts_with(option, "-arch=sm_") || starts_with(option, "-arch=compute_"))
        link->arch = (uint32_t)strtoul(strchr(option, '_') + 1, NULL, 10);
    link->wants_ptx |= strcmp(option, "-ptx") == 0;
    bool is_known = starts_with(option, "-arch=")
                        ? link->arch != 0
                        : strcmp(option, "-ptx") == 0 || is_tuning(option);
    if (is_known)
        return NVJITLINK_SUCCESS;
    diag_error(&link->log, NOWHERE, "unknown option '%s'", option);
    return NVJITLINK_ERROR_UNRECOGNIZED_OPTION;
}

/* The handle is given even on failure, so that the program can read the log. */
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *handle, uint32_t count, const char **options)
{
    if (!handle || (count && !options))
        return NVJITLINK_ERROR_NULL_INPUT;
    Link *link = *handle = calloc(1, sizeof *link);
    if (!link)
        return NVJITLINK_ERROR_INTERNAL;
    link->log.text.arena = &link->arena;
    nvJitLinkResult result = NVJITLINK_SUCCESS;
    for (uint32_t i = 0; !result && i < count; i++)
        result = options[i] ? guarded(link, read_option, options[i]) : NVJITLINK_ERROR_NULL_INPUT;
    return result || link->arch ? result : NVJITLINK_ERROR_MISSING_ARCH;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *handle)
{
    if (!handle || !*handle)
        return NVJITLINK_ERROR_NULL_INPUT;
    arena_free(&(*handle)->arena);
    free(*handle);
    *handle = NULL;
    return NVJITLINK_SUCCESS;
}

/* ---- Inputs ---- */

typedef struct Input {
    nvJitLinkInputType type;
    const char *data, *name;
    size_t size;
} Input;

static bool is_archive(const Input *input)
{
    return input->size >= SARMAG && memcmp(input->data, ARMAG, SARMAG) == 0;
}

static nvJitLinkResult add_ptx(Link *link, const Input *input, const char *text, size_t size)
{
    Arena *arena = &link->arena;
    PtxLinkInput ptx = {arena_strdup(arena, input->name), arena_strndup(arena, text, size), size,
                        is_archive(input)};
    if (!ptx_parse_for_linking(arena, &link->log, ptx.name, ptx.text, ptx.size))
        return NVJITLINK_ERROR_PTX_COMPILE;
    VEC_PUSH(arena, &link->inputs, ptx);
    return NVJITLINK_SUCCESS;
}

/* Every kind of file that Heddle makes is PTX, or carries fatbins that have PTX. */
static nvJitLinkResult add_input(Link *link, const void *argument)
{
    const Input *input = argument;
    size_t length = strnlen(input->data, input->size);
    if (input->type == NVJITLINK_INPUT_PTX ||
        memmem(input->data, length, ".version", strlen(".version")))
        return add_ptx(link, input, input->data, length);
    FatbinScan scan = {input->data, input->size};
    nvJitLinkResult result = NVJITLINK_SUCCESS;
    bool has_ptx = false;
    FatbinImage ptx;
    for (Fatbin fatbin; !result && fatbin_scan(&scan, &fatbin);) {
        if (!fatbin_best_image(&fatbin, FATBIN_PTX, link->arch, &ptx))
            continue;
        has_ptx = true;
        result = add_ptx(link, input, ptx.data, ptx.size);
    }
    /* Our libcudadevrt.a is empty. */
    if (has_ptx || (is_archive(input) && input->size == SARMAG))
        return result;
    diag_error(&link->log, NOWHERE, "%s holds no PTX, which is all that Heddle can link",
               input->name);
    return NVJITLINK_ERROR_UNRECOGNIZED_INPUT;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void *data,
                                 size_t size, const char *name)
{
    if (!data || !size || type == NVJITLINK_INPUT_NONE)
        return NVJITLINK_ERROR_INVALID_INPUT;
    return guarded(link, add_input, &(Input){type, data, name ?: "<input>", size});
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char *path)
{
    size_t size = 0;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return NVJITLINK_ERROR_INVALID_INPUT;
    char *data = descriptor_read(fd, &size);
    close(fd);
    nvJitLinkResult result = nvJitLinkAddData(link, type, data, size, path);
    free(data);
    return result;
}

/* ---- Results ---- */

static nvJitLinkResult link_inputs(Link *link, const void *unused)
{
    (void)unused;
    link->linked = ptx_link(&link->arena, &link->log, link->inputs.items, link->inputs.count);
    return link->linked ? NVJITLINK_SUCCESS
                        : NVJITLINK_ERROR_INTERNAL; /* as NVIDIA's library has it */
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link)
{
    return guarded(link, link_inputs, NULL);
}

typedef struct Result {
    const char *bytes; /* NULL if there is none */
    size_t length;
} Result;

static Result text_result(const char *text)
{
    return (Result){text, text ? strlen(text) : 0};
}

/* Defines the two functions that give a result, with a NUL after it. */
#define GETTERS(name, Byte, result)                                                  \
    nvJitLinkResult nvJitLinkGet##name##Size(nvJitLinkHandle link, size_t *size)     \
    {                                                                                \
        if (!link || !size)                                                          \
            return NVJITLINK_ERROR_NULL_INPUT;                                       \
        *size = (result).length + 1;                                                 \
        return (result).bytes ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_INVALID_INPUT;   \
    }                                                                                \
    nvJitLinkResult nvJitLinkGet##name(nvJitLinkHandle link, __typeof__(Byte) *to)   \
    {                                                                                \
        size_t size = 0;                                                             \
        nvJitLinkResult status =                                                     \
            to ? nvJitLinkGet##name##Size(link, &size) : NVJITLINK_ERROR_NULL_INPUT; \
        if (!status)                                                                 \
            ((char *)memcpy(to, (result).bytes, size - 1))[size - 1] = '\0';         \
        return status;                                                               \
    }

GETTERS(LinkedCubin, void, text_result(link->linked))
GETTERS(LinkedPtx, char, text_result(link->wants_ptx ? link->linked : NULL))
GETTERS(ErrorLog, char, ((Result){link->log.text.bytes ?: "", link->log.text.length}))
GETTERS(InfoLog, char, text_result(""))
