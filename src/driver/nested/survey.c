/* Which kernels can reach the queue. Only those need a gate. */
#include <string.h>

#include "base/os/object.h"
#include "driver/image.h"
#include "driver/nested/nested.h"
#include "ptx/linker.h"
#include "ptx/parser.h"

static bool contains(const void *bytes, size_t size, const char *word)
{
    return memmem(bytes, size, word, strlen(word)) != NULL;
}

/* Which of a module's symbols lead to the queue, by their indices. */
typedef struct Reach {
    const PtxModule *module;
    bool *functions, *variables;
    bool through_pointers; /* a device function does, and its address may be anywhere */
} Reach;

static bool *mark_of(const Reach *reach, const PtxSymbol *symbol)
{
    return &(symbol->kind == PTX_FUNCTION ? reach->functions : reach->variables)[symbol->index];
}

static bool calls_through_pointer(const PtxModule *module, PtxSpan body)
{
    const char *text = module->text + body.begin;
    size_t size = body.end - body.begin;
    return contains(text, size, ".callprototype") || contains(text, size, ".calltargets");
}

static bool leads_to_queue(const Reach *reach, const PtxSymbol *symbol)
{
    const PtxSymbol *alias_of = symbol->kind == PTX_FUNCTION ? symbol->function->alias_of : NULL;
    if (strcmp(symbol->name, __HEDDLE_QUEUE_VARIABLE) == 0 ||
        (alias_of && *mark_of(reach, alias_of)))
        return true;
    Mentions mentions = mentions_in(reach->module, symbol->rest);
    for (uint32_t i = 0; i < mentions.count; i++)
        if (mentions.items[i].symbol && *mark_of(reach, mentions.items[i].symbol))
            return true;
    return reach->through_pointers && calls_through_pointer(reach->module, symbol->rest);
}

/* Returns whether it marked any. */
static bool mark_symbols(Reach *reach, const PtxSymbols *symbols)
{
    bool marked = false;
    for (uint32_t i = 0; i < symbols->count; i++) {
        const PtxSymbol *symbol = symbols->items[i];
        if (*mark_of(reach, symbol) || !leads_to_queue(reach, symbol))
            continue;
        marked = *mark_of(reach, symbol) = true;
        reach->through_pointers |= symbol->kind == PTX_FUNCTION && !symbol->function->is_kernel;
    }
    return marked;
}

static void add_kernel(Survey *survey, Map *places, const char *name, bool is_parent)
{
    const uint32_t *place = map_get_string(places, name);
    if (place && *place < survey->kernels.count) {
        survey->kernels.items[*place].is_parent |= is_parent;
        return;
    }
    map_put_string(places, name, arena_copy(places->arena, &survey->kernels.count, sizeof *place));
    VEC_PUSH(&survey->arena, &survey->kernels,
             (SurveyedKernel){arena_strdup(&survey->arena, name), is_parent});
}

/* `places` maps each kernel's name to its index, and its arena is for scratch. */
static void survey_ptx(Survey *survey, Map *places, const char *text, size_t size)
{
    if (!contains(text, size, __HEDDLE_QUEUE_VARIABLE))
        return;
    Arena *scratch = places->arena;
    Diag diag = {.text.arena = scratch};
    const PtxModule *module = ptx_parse_for_linking(scratch, &diag, "", text, size);
    survey->has_queue = true;
    survey->is_opaque |= !module;
    if (!module)
        return;
    Reach reach = {.module = module,
                   .functions = ARENA_ARRAY(scratch, bool, module->functions.count),
                   .variables = ARENA_ARRAY(scratch, bool, module->variables.count)};
    for (bool grew = true; grew;) {
        grew = mark_symbols(&reach, &module->variables);
        grew |= mark_symbols(&reach, &module->functions);
    }
    VEC_FOR_EACH (symbol, &module->functions)
        if ((*symbol)->function->is_kernel)
            add_kernel(survey, places, (*symbol)->name, *mark_of(&reach, *symbol));
}

static void survey_binary(Survey *survey, const void *bytes, size_t size)
{
    survey->has_queue = survey->is_opaque = contains(bytes, size, __HEDDLE_QUEUE_VARIABLE);
}

/* The device may take any of the architectures, so a kernel is a parent if it is one in any. */
static void survey_fatbin(Survey *survey, Map *places, const Fatbin *fatbin)
{
    bool has_ptx = false;
    for (uint32_t i = 0; i < fatbin->image_count; i++) {
        FatbinImage image = fatbin_image(fatbin, i);
        has_ptx |= image.kind == FATBIN_PTX;
        if (image.kind == FATBIN_PTX)
            survey_ptx(survey, places, image.data, image.size);
    }
    if (!has_ptx)
        survey_binary(survey, fatbin->bytes, fatbin->size);
}

static void survey_any(const void *image, Survey *survey, Arena *scratch)
{
    Map places = {.arena = scratch};
    Fatbin fatbin;
    ImageKind kind = image_kind(image);
    if (kind == IMAGE_PTX)
        survey_ptx(survey, &places, image, strlen(image));
    else if (kind == IMAGE_ELF)
        survey_binary(survey, image, object_size(image));
    else if (fatbin_open_unsized(&fatbin, image) == FATBIN_OK)
        survey_fatbin(survey, &places, &fatbin);
}

static bool survey_guarded(const void *image, Survey *survey, Arena *scratch)
{
    if (setjmp(*scratch->exhausted))
        return false;
    survey_any(image, survey, scratch);
    return true;
}

CUresult survey_image(const void *image, Survey *survey)
{
    jmp_buf exhausted;
    Arena scratch = {.exhausted = &exhausted};
    *survey = (Survey){.arena.exhausted = &exhausted};
    bool is_whole = survey_guarded(image, survey, &scratch);
    survey->arena.exhausted = NULL;
    arena_free(&scratch);
    return is_whole ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}
