/* NVRTC's entry points. A program is a request in the making, and then its reply. */
#include <nvrtc.h>
#include <string.h>

#include "compiler/nvrtc/ask.h"
#include "compiler/nvrtc/message.h"

struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier): the API's name for it
    Arena arena;
    jmp_buf exhausted;
    Text request; /* all but the options */
    Text reply;
    Words expressions, lowered;
    int (*cancels)(void *payload, void *reserved);
    void *payload;
};

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define AS_NAME(name) #name,
    static const char *const names[] = {__HEDDLE_NVRTC_RESULTS(AS_NAME)};
    return (size_t)result < ARRAY_LEN(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = (int)strtol(CUDA_MAJOR, NULL, 10);
    *minor = (int)strtol(CUDA_MINOR, NULL, 10);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    for (*count = 0; targets_current(*count);)
        ++*count;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *archs)
{
    if (!archs)
        return NVRTC_ERROR_INVALID_INPUT;
    for (unsigned i = 0; targets_current(i); i++)
        archs[i] = (int)targets_current(i);
    return NVRTC_SUCCESS;
}

static bool has_strings(int count, const char *const *strings)
{
    for (int i = 0; i < count; i++) {
        if (!strings || !strings[i])
            return false;
    }
    return count >= 0;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *result, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *include_names)
{
    if (!result)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || !has_strings(header_count, headers) || !has_strings(header_count, include_names))
        return NVRTC_ERROR_INVALID_INPUT;
    nvrtcProgram program = *result = calloc(1, sizeof *program);
    if (!program)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    program->arena.exhausted = &program->exhausted;
    if (setjmp(program->exhausted)) {
        nvrtcDestroyProgram(result);
        return NVRTC_ERROR_OUT_OF_MEMORY;
    }
    program->request.arena = &program->arena;
    message_put_string(&program->request, FIELD_NAME, name ? name : "");
    message_put_string(&program->request, FIELD_SOURCE, source);
    for (int i = 0; i < header_count; i++) {
        message_put_string(&program->request, FIELD_HEADER_NAME, include_names[i]);
        message_put_string(&program->request, FIELD_HEADER, headers[i]);
    }
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    arena_free(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression)
        return NVRTC_ERROR_INVALID_INPUT;
    if (program->reply.length)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    if (setjmp(program->exhausted))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    VEC_PUSH(&program->arena, &program->expressions, arena_strdup(&program->arena, expression));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*cancels)(void *, void *),
                                 void *payload)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!cancels)
        return NVRTC_ERROR_INVALID_INPUT;
    program->cancels = cancels;
    program->payload = payload;
    return NVRTC_SUCCESS;
}

static bool is_cancelled(nvrtcProgram program)
{
    return program->cancels && program->cancels(program->payload, NULL) == 1;
}

static nvrtcResult compile(nvrtcProgram program, int option_count, const char *const *options)
{
    Text request = {.arena = &program->arena};
    text_append(&request, program->request.bytes, program->request.length);
    VEC_FOR_EACH (expression, &program->expressions)
        message_put_string(&request, FIELD_EXPRESSION, *expression);
    for (int i = 0; i < option_count; i++)
        message_put_string(&request, FIELD_OPTION, options[i]);
    Text reply = ask_compiler(&program->arena, &request);
    if (is_cancelled(program))
        return NVRTC_ERROR_CANCELLED;
    program->lowered = message_strings(&program->arena, &reply, FIELD_LOWERED);
    program->reply = reply;
    return (nvrtcResult)*message_field(&reply, FIELD_RESULT).bytes;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!has_strings(option_count, options))
        return NVRTC_ERROR_INVALID_INPUT;
    if (setjmp(program->exhausted))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    return is_cancelled(program) ? NVRTC_ERROR_CANCELLED : compile(program, option_count, options);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **lowered)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression || !lowered)
        return NVRTC_ERROR_INVALID_INPUT;
    if (!message_field(&program->reply, FIELD_PTX).bytes)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    for (uint32_t i = 0; i < program->lowered.count; i++) {
        if (strcmp(program->expressions.items[i], expression) == 0) {
            *lowered = program->lowered.items[i];
            return NVRTC_SUCCESS;
        }
    }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

/* Text counts its terminator, even where there is none of it. */
static Field product(nvrtcProgram program, FieldTag tag)
{
    Field field = message_field(&program->reply, tag);
    return (Field){field.bytes ? field.bytes : "",
                   field.size + (tag == FIELD_PTX || tag == FIELD_LOG)};
}

static nvrtcResult get_size(nvrtcProgram program, FieldTag tag, size_t *size)
{
    if (program && size)
        *size = product(program, tag).size;
    return !program ? NVRTC_ERROR_INVALID_PROGRAM
           : size   ? NVRTC_SUCCESS
                    : NVRTC_ERROR_INVALID_INPUT;
}

static nvrtcResult get_bytes(nvrtcProgram program, FieldTag tag, char *bytes)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!bytes)
        return NVRTC_ERROR_INVALID_INPUT;
    Field field = product(program, tag);
    memcpy(bytes, field.bytes, field.size);
    return NVRTC_SUCCESS;
}

#define PRODUCT(name, tag)                                               \
    nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size) \
    {                                                                    \
        return get_size(program, tag, size);                             \
    }                                                                    \
    nvrtcResult nvrtcGet##name(nvrtcProgram program, char *bytes)        \
    {                                                                    \
        return get_bytes(program, tag, bytes);                           \
    }

PRODUCT(ProgramLog, FIELD_LOG)
PRODUCT(PTX, FIELD_PTX)
PRODUCT(CUBIN, FIELD_CUBIN)
PRODUCT(LTOIR, FIELD_LTO_IR)
PRODUCT(OptiXIR, FIELD_NEVER)

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program)
{
    return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}
