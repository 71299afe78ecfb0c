/* Finds the launches in host code whose block shape is a constant, so that the build can specialise
 * those kernels. The answer is only a hint: a wrong one costs time, in the build. */
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

#define CONFIGURE "__cudaPushCallConfiguration"

enum {
    FEWEST_THREADS = 16384, /* a smaller grid is usually over before faster code would matter */
    FARTHEST_STUB = 32,     /* blocks from the configuration; the arguments lie between */
    MOST_LAUNCHES = 128,    /* with more it is a library, which uses few of them in a run */
    MOST_BLOCK_THREADS = 1024,
};

static Values calls_of(Unit *unit, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    Values calls = {0}, users = function ? value_users(unit->arena, function) : calls;
    VEC_FOR_EACH (user, &users) {
        bool is_call = LLVMIsACallInst(*user) || LLVMIsAInvokeInst(*user);
        if (is_call && LLVMGetCalledValue(*user) == function)
            VEC_PUSH(unit->arena, &calls, *user);
    }
    return calls;
}

/* From each stub's name to its kernel's. */
static Map find_stubs(Unit *unit)
{
    Map kernels = {.arena = unit->arena};
    Values calls = calls_of(unit, "__cudaRegisterFunction");
    VEC_FOR_EACH (call, &calls) {
        /* A program may make this call itself, with any name. */
        LLVMValueRef name = LLVMGetNumArgOperands(*call) > 2 ? LLVMGetOperand(*call, 2) : NULL;
        LLVMValueRef text = LLVMIsAGlobalVariable(name) ? LLVMGetInitializer(name) : NULL;
        size_t length;
        if (LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text))
            map_put_string(&kernels, value_name(LLVMGetOperand(*call, 1)),
                           (void *)LLVMGetAsString(text, &length));
    }
    return kernels;
}

static void remove_flag(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

static bool is_constructor_of_dim3(LLVMValueRef function)
{
    return starts_with(value_name(function), "_ZN4dim3C");
}

/* Inlines nothing else, as that would take long. A variable such as `int threads = 256` is taken
 * to keep its first value. */
static void prepare_to_fold(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        remove_flag(function, "optnone");
        remove_flag(function, "alwaysinline");
        if (is_constructor_of_dim3(function)) {
            remove_flag(function, "noinline");
            function_add_flag(unit, function, "alwaysinline");
        }
    }
    FOR_EACH_GLOBAL (global, unit->module) {
        LLVMValueRef first = LLVMGetInitializer(global);
        if (first && !LLVMIsNull(first))
            LLVMSetGlobalConstant(global, true);
    }
}

static void fold_launchers(Unit *unit)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    prepare_to_fold(unit);
    LLVMConsumeError(LLVMRunPasses(unit->module, "always-inline", NULL, options));
    Map folded = {.arena = unit->arena};
    Values launchers = calls_of(unit, CONFIGURE);
    VEC_FOR_EACH (call, &launchers)
        *call = LLVMGetBasicBlockParent(LLVMGetInstructionParent(*call));
    VEC_FOR_EACH (function, &launchers) {
        if (!map_get_string(&folded, value_name(*function)))
            LLVMConsumeError(LLVMRunPassesOnFunction(
                *function, "sroa,sccp,instcombine<no-verify-fixpoint>,sroa,sccp", NULL, options));
        map_put_string(&folded, value_name(*function), *function);
    }
    LLVMDisposePassBuilderOptions(options);
}

/* Reads the grid (0) or the block (1). A dim3 is passed as x and y in one word and z in another:
 * two operands on x86-64, and an array on Arm. */
static bool read_extents(LLVMValueRef configure, unsigned which, uint64_t extents[3])
{
    bool is_array = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(configure, 0))) == LLVMArrayTypeKind;
    LLVMValueRef words[2];
    for (unsigned i = 0; i < 2; i++) {
        words[i] = LLVMGetOperand(configure, is_array ? which : 2 * which + i);
        if (is_array && LLVMIsAConstant(words[i]))
            words[i] = LLVMGetAggregateElement(words[i], i);
        if (!words[i] || !LLVMIsAConstantInt(words[i]))
            return false;
    }
    extents[0] = (uint32_t)LLVMConstIntGetZExtValue(words[0]);
    extents[1] = LLVMConstIntGetZExtValue(words[0]) >> 32;
    extents[2] = (uint32_t)LLVMConstIntGetZExtValue(words[1]);
    return true;
}

static double volume(const uint64_t extents[3])
{
    return (double)extents[0] * (double)extents[1] * (double)extents[2];
}

/* The kernel of the nearest stub that is called before any other launch is configured; or NULL. */
static const char *launched_kernel(Unit *unit, const Map *kernels, LLVMValueRef configure)
{
    Values starts = {0};
    VEC_PUSH(unit->arena, &starts, configure);
    for (uint32_t i = 0; i < min_u32(starts.count, FARTHEST_STUB); i++) {
        for (LLVMValueRef inst = starts.items[i]; inst; inst = LLVMGetNextInstruction(inst)) {
            bool is_call = LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst);
            const char *callee = is_call ? value_name(LLVMGetCalledValue(inst)) : "";
            if (map_get_string(kernels, callee))
                return map_get_string(kernels, callee);
            if (inst != configure && strcmp(callee, CONFIGURE) == 0)
                break;
            for (unsigned k = 0; LLVMIsATerminatorInst(inst) && k < LLVMGetNumSuccessors(inst); k++)
                VEC_PUSH(unit->arena, &starts, LLVMGetFirstInstruction(LLVMGetSuccessor(inst, k)));
        }
    }
    return NULL;
}

Text launches_list_shapes(Unit *unit)
{
    Text list = {.arena = unit->arena};
    uint32_t launches = calls_of(unit, CONFIGURE).count;
    if (!launches || launches > MOST_LAUNCHES)
        return list;
    Map kernels = find_stubs(unit), listed = {.arena = unit->arena};
    fold_launchers(unit);
    Values calls = calls_of(unit, CONFIGURE);
    VEC_FOR_EACH (call, &calls) {
        uint64_t grid[3], block[3];
        const char *kernel = launched_kernel(unit, &kernels, *call);
        if (!kernel || !read_extents(*call, 1, block))
            continue;
        bool is_valid = volume(block) >= 1 && volume(block) <= MOST_BLOCK_THREADS;
        bool is_small =
            read_extents(*call, 0, grid) && volume(grid) * volume(block) < FEWEST_THREADS;
        const char *line = arena_printf(unit->arena, "%s:%u,%u,%u\n", kernel, (unsigned)block[0],
                                        (unsigned)block[1], (unsigned)block[2]);
        if (!is_valid || is_small || map_get_string(&listed, line))
            continue;
        map_put_string(&listed, line, *call);
        text_puts(&list, line);
    }
    return list;
}
