/* libNVVM's entry points. A program is a request in the making, and then what came of it. */
#include <string.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/os/library.h"
#include "base/os/process.h"
#include "compiler/nvvm/protocol.h"
#include "format/cache/cache.h"

struct _nvvmProgram { // NOLINT(bugprone-reserved-identifier): the API's name for it
    Arena arena;
    jmp_buf exhausted;
    Text modules, ptx, log;
};

static char home[PATH_MAX];

/* At load, as the loader's path may be relative to a folder that the program then leaves. */
__attribute__((constructor)) static void find_home(void)
{
    if (!library_folder(home, home))
        *home = '\0';
}

const char *nvvmGetErrorString(nvvmResult result)
{
#define AS_NAME(name) #name,
    static const char *const names[] = {__HEDDLE_NVVM_RESULTS(AS_NAME)};
    return (size_t)result < ARRAY_LEN(names) ? names[result] : NULL;
}

static nvvmResult answer(int *place, int value)
{
    if (place)
        *place = value;
    return NVVM_SUCCESS;
}

nvvmResult nvvmVersion(int *major, int *minor)
{
    return answer(major, NVVM_IR_MAJOR) ?: answer(minor, NVVM_IR_MINOR);
}

nvvmResult nvvmIRVersion(int *major, int *minor, int *debug_major, int *debug_minor)
{
    answer(debug_major, NVVM_DEBUG_MAJOR);
    answer(debug_minor, NVVM_DEBUG_MINOR);
    return nvvmVersion(major, minor);
}

nvvmResult nvvmLLVMVersion(const char *arch, int *major)
{
    return arch && major ? answer(major, HEDDLE_LLVM_MAJOR) : NVVM_ERROR_INVALID_INPUT;
}

nvvmResult nvvmCreateProgram(nvvmProgram *result)
{
    if (!result)
        return NVVM_ERROR_INVALID_PROGRAM;
    nvvmProgram program = *result = calloc(1, sizeof *program);
    if (!program)
        return NVVM_ERROR_OUT_OF_MEMORY;
    program->arena.exhausted = &program->exhausted;
    program->modules.arena = &program->arena;
    return NVVM_SUCCESS;
}

nvvmResult nvvmDestroyProgram(nvvmProgram *program)
{
    if (!program || !*program)
        return NVVM_ERROR_INVALID_PROGRAM;
    arena_free(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVVM_SUCCESS;
}

/* Whichever libdevice the program offers, ours is used. */
static bool is_libdevice(Field module)
{
    static const char rarely_called[][24] = {"__nv_erfcinvf", "__nv_urhadd", "__nv_ull2double_ru"};
    bool has_all = is_bitcode(module);
    for (size_t i = 0; i < ARRAY_LEN(rarely_called); i++)
        has_all = has_all &&
                  memmem(module.bytes, module.size, rarely_called[i], strlen(rarely_called[i]));
    return has_all;
}

static nvvmResult add_module(nvvmProgram program, FieldTag tag, const char *module, size_t size)
{
    if (!program)
        return NVVM_ERROR_INVALID_PROGRAM;
    if (!module)
        return NVVM_ERROR_INVALID_INPUT;
    if (setjmp(program->exhausted))
        return NVVM_ERROR_OUT_OF_MEMORY;
    if (!is_libdevice((Field){module, size}))
        message_put(&program->modules, tag, module, size);
    return NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *module, size_t size,
                                  const char *name)
{
    (void)name;
    return add_module(program, FIELD_SOURCE, module, size);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *module, size_t size,
                                      const char *name)
{
    (void)name;
    return add_module(program, FIELD_LAZY_SOURCE, module, size);
}

static nvvmResult run_compiler(nvvmProgram program, const char *compiler, const Text *request)
{
    ProcessSpec spec = {.path = compiler, .words = (const char *[]){compiler, NULL}};
    ProcessResult run = process_run(&spec, request->bytes, request->length);
    bool has_answered =
        !run.error && WIFEXITED(run.status) && WEXITSTATUS(run.status) <= NVVM_ERROR_COMPILATION;
    nvvmResult result = has_answered ? (nvvmResult)WEXITSTATUS(run.status) : NVVM_ERROR_COMPILATION;
    if (!run.error)
        text_puts(&program->log, run.messages);
    if (!has_answered)
        text_printf(&program->log, "heddle: error: libNVVM's compiler, %s, %s%s\n", compiler,
                    run.error ? "cannot be run: " : "ended early",
                    run.error ? strerror(run.error) : "");
    if (result == NVVM_SUCCESS)
        text_append(&program->ptx, run.output, run.output_size);
    process_result_free(&run);
    return result;
}

/* Only a success with an empty log is kept in the cache. */
static nvvmResult ask(nvvmProgram program, const Text *request)
{
    Arena *arena = &program->arena;
    const char *compiler =
        arena_printf(arena, "%s/libexec/heddle/heddle-nvvm", path_folder(arena, home));
    Hasher hasher = hasher_start();
    cache_key_add_program(&hasher, compiler);
    hasher_add(&hasher, request->bytes, request->length);
    Text libdevice = {.arena = arena};
    if (file_read(arena_printf(arena, "%s/heddle/libdevice.bc", home), &libdevice))
        hasher_add(&hasher, libdevice.bytes, libdevice.length);
    Digest key = hasher_finish(&hasher);

    CacheEntry entry;
    if (cache_get(&key, &entry)) {
        text_append(&program->ptx, entry.data, entry.size);
        cache_close(&entry);
        return NVVM_SUCCESS;
    }
    nvvmResult result = run_compiler(program, compiler, request);
    if (result == NVVM_SUCCESS && !program->log.length)
        cache_put(&key, text_string(&program->ptx), program->ptx.length);
    return result;
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char **options)
{
    if (!program)
        return NVVM_ERROR_INVALID_PROGRAM;
    if (!program->modules.length)
        return NVVM_ERROR_NO_MODULE_IN_PROGRAM;
    if (setjmp(program->exhausted))
        return NVVM_ERROR_OUT_OF_MEMORY;
    Text request = program->ptx = program->log = (Text){.arena = &program->arena};
    text_append(&request, program->modules.bytes, program->modules.length);
    for (int i = 0; i < count; i++) {
        if (!options || !options[i])
            return NVVM_ERROR_INVALID_OPTION;
        message_put_string(&request, FIELD_OPTION, options[i]);
    }
    /* `heddle check` sets this variable. It needs code from which no access has been removed. */
    if (getenv("HEDDLE_CHECK"))
        message_put_string(&request, FIELD_OPTION, NVVM_OPTION_CHECK);
    return ask(program, &request);
}

/* Starting LLVM costs as much as compiling a small kernel. So this compiles, and the call that
 * usually follows is answered from the cache. */
nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char **options)
{
    nvvmResult result = nvvmCompileProgram(program, count, options);
    return result == NVVM_ERROR_COMPILATION ? NVVM_ERROR_INVALID_IR : result;
}

/* Defines the two functions that give a text, with a NUL after it. */
#define GETTERS(name, member)                                                       \
    nvvmResult nvvmGet##name##Size(nvvmProgram program, size_t *size)               \
    {                                                                               \
        if (!program || !size)                                                      \
            return program ? NVVM_ERROR_INVALID_INPUT : NVVM_ERROR_INVALID_PROGRAM; \
        *size = program->member.length + 1;                                         \
        return NVVM_SUCCESS;                                                        \
    }                                                                               \
    nvvmResult nvvmGet##name(nvvmProgram program, char *to)                         \
    {                                                                               \
        if (!program || !to)                                                        \
            return program ? NVVM_ERROR_INVALID_INPUT : NVVM_ERROR_INVALID_PROGRAM; \
        memcpy(to, text_string(&program->member), program->member.length + 1);      \
        return NVVM_SUCCESS;                                                        \
    }

GETTERS(CompiledResult, ptx)
GETTERS(ProgramLog, log)
