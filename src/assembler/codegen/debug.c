#include "assembler/codegen/debug.h"

#include <string.h>

#include "assembler/codegen/instructions.h"
#include "assembler/codegen/variables.h"
#include "base/demangle.h"

enum { DW_OP_DEREF = 0x06, DW_OP_PLUS_UCONST = 0x23 };

/* In the frame of each region. gdb.py has its layout too, and finds it by threadIdx's address. */
typedef struct Focus {
    CubinDim coordinates[4]; /* threadIdx, blockIdx, blockDim, gridDim */
    uint32_t thread, mask;   /* the thread's number in its block; the lanes that are running */
    uint64_t local_bytes;
    uint64_t locals, shared; /* real addresses */
    uint64_t bias;
    void *self; /* so that LLVM leaves it whole, and in memory */
} Focus;

/* The kernel, or one call within it. */
typedef struct Activation {
    uint32_t call_site, opening_site;
    LLVMMetadataRef subprogram, inlined_at;
} Activation;

struct Debugger {
    const VectKernel *kernel;
    Variables variables;
    /* Of the function. */
    Ref focus;
    Map activations;         /* by call site */
    LLVMMetadataRef *scopes; /* by variable: where it can be seen; NULL until that is needed */
};

static const CubinSite *site_at(const Emitter *e, uint32_t site)
{
    return &e->lines->module->sites.items[site];
}

static void declare(const Emitter *e, const Activation *activation, LLVMMetadataRef scope,
                    LLVMMetadataRef variable, uint64_t *steps, size_t step_count)
{
    LLVMDIBuilderRef builder = e->lines->builder;
    LLVMDIBuilderInsertDeclareRecordBefore(
        builder, e->lines->debugger->focus, variable,
        LLVMDIBuilderCreateExpression(builder, steps, step_count),
        LLVMDIBuilderCreateDebugLocation(e->llvm, 0, 0, scope, activation->inlined_at),
        e->fn.prologue_end);
}

static LLVMMetadataRef file_of(const Emitter *e, const Activation *activation)
{
    return e->lines->files[site_at(e, activation->opening_site)->file];
}

static void declare_variable(const Emitter *e, const Activation *activation, LLVMMetadataRef scope,
                             const Variable *variable, unsigned position)
{
    LLVMDIBuilderRef builder = e->lines->builder;
    const char *name = variable->name;
    LLVMMetadataRef file = file_of(e, activation);
    LLVMMetadataRef node =
        position ? LLVMDIBuilderCreateParameterVariable(builder, scope, name, strlen(name),
                                                        position, file, variable->first_line,
                                                        variable->type, false, LLVMDIFlagZero)
                 : LLVMDIBuilderCreateAutoVariable(builder, scope, name, strlen(name), file,
                                                   variable->first_line, variable->type, false,
                                                   LLVMDIFlagZero, 0);
    uint64_t steps[] = {DW_OP_PLUS_UCONST,
                        variable->role == DEBUG_SHARED ? offsetof(Focus, shared)
                                                       : offsetof(Focus, locals),
                        DW_OP_DEREF, DW_OP_PLUS_UCONST, variable->offset};
    declare(e, activation, scope, node, steps, ARRAY_LEN(steps));
}

/* Those of a function that the compiler inlined are just variables with lines of their own. */
static bool is_parameter(const Emitter *e, const Activation *activation, const Variable *variable)
{
    return variable->role == DEBUG_PARAMETER && variable->call_site == activation->call_site &&
           variable->first_line == site_at(e, activation->opening_site)->line;
}

static void declare_on_entry(const Emitter *e, const Activation *activation)
{
    static const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    LLVMMetadataRef scope = activation->subprogram, type = variables_coordinates_type(e);
    for (size_t i = 0; i < ARRAY_LEN(names); i++)
        declare(e, activation, scope,
                LLVMDIBuilderCreateAutoVariable(e->lines->builder, scope, names[i],
                                                strlen(names[i]), file_of(e, activation), 0, type,
                                                false, LLVMDIFlagZero, 0),
                (uint64_t[]){DW_OP_PLUS_UCONST, i * sizeof(CubinDim)}, 2);
    unsigned position = 0;
    VEC_FOR_EACH (variable, &e->lines->debugger->variables)
        if (is_parameter(e, activation, variable))
            declare_variable(e, activation, scope, variable, ++position);
}

static const IrFunc *callee_at(const Emitter *e, uint32_t call_site)
{
    return call_site ? map_get(&e->lines->module->callees, &call_site, sizeof call_site)
                     : e->kernel->plan->fn;
}

const char *debug_function_name(const Emitter *e, const IrFunc *fn)
{
    char *name = demangle(e->arena, fn->name), *end = strrchr(name, ')');
    for (int depth = 0; end && end > name; end--) {
        depth += (*end == ')') - (*end == '(');
        if (!depth) {
            *end = '\0';
            break;
        }
    }
    return name + (starts_with(name, "void ") ? strlen("void ") : 0);
}

static const Activation *activation_of(const Emitter *e, uint32_t call_site)
{
    Debugger *debugger = e->lines->debugger;
    Activation *activation = map_get(&debugger->activations, &call_site, sizeof call_site);
    if (activation)
        return activation;
    const IrFunc *callee = callee_at(e, call_site);
    activation = ARENA_NEW(e->arena, Activation);
    *activation = (Activation){call_site, callee->site, e->lines->function, NULL};
    if (call_site) {
        activation->subprogram =
            lines_new_subprogram(e, debug_function_name(e, callee), callee->site);
        activation->inlined_at = debug_location(e, call_site);
    }
    map_put(&debugger->activations, &call_site, sizeof call_site, activation);
    declare_on_entry(e, activation);
    return activation;
}

/* Each variable opens a scope, within that of the last one before it that can be seen there. */
static LLVMMetadataRef scope_at(const Emitter *e, const Activation *activation, uint32_t line,
                                uint32_t end)
{
    Debugger *debugger = e->lines->debugger;
    for (uint32_t i = end; i-- > 0;) {
        const Variable *variable = &debugger->variables.items[i];
        if (variable->call_site != activation->call_site || line < variable->first_line ||
            line > variable->last_line || is_parameter(e, activation, variable))
            continue;
        if (!debugger->scopes[i]) {
            LLVMMetadataRef outer = scope_at(e, activation, variable->first_line, i);
            debugger->scopes[i] = LLVMDIBuilderCreateLexicalBlock(
                e->lines->builder, outer, file_of(e, activation), variable->first_line, 0);
            declare_variable(e, activation, debugger->scopes[i], variable, 0);
        }
        return debugger->scopes[i];
    }
    return activation->subprogram;
}

LLVMMetadataRef debug_location(const Emitter *e, uint32_t site)
{
    const CubinSite *place = site_at(e, site);
    /* A chain that the PTX brought with it names no functions. */
    uint32_t call_site = place->inlined_at;
    while (!callee_at(e, call_site))
        call_site = site_at(e, call_site)->inlined_at;
    /* Setting a function up belongs to its caller, so that it begins with its parameters in place.
     */
    bool is_opening =
        !place->column && place->line == site_at(e, callee_at(e, call_site)->site)->line;
    if (is_opening && call_site)
        return debug_location(e, call_site);
    const Activation *activation = activation_of(e, call_site);
    LLVMMetadataRef scope =
        scope_at(e, activation, place->line, e->lines->debugger->variables.count);
    scope = LLVMDIBuilderCreateLexicalBlockFile(e->lines->builder, scope,
                                                e->lines->files[place->file], 0);
    return LLVMDIBuilderCreateDebugLocation(e->llvm, is_opening ? 0 : place->line, 0, scope,
                                            activation->inlined_at);
}

void debug_begin_function(Emitter *e)
{
    Debugger *debugger = e->lines->debugger;
    if (!debugger || debugger->kernel != e->kernel->plan) {
        debugger = e->lines->debugger = ARENA_NEW(e->arena, Debugger);
        debugger->kernel = e->kernel->plan;
        debugger->variables = variables_read(e);
    }
    debugger->activations = (Map){.arena = e->arena};
    debugger->scopes = ARENA_ARRAY(e->arena, LLVMMetadataRef, debugger->variables.count);
    debugger->focus = new_cell(e, LLVMArrayType2(e->i64, sizeof(Focus) / sizeof(uint64_t)));
}

static void set(const Emitter *e, size_t offset, Ref value)
{
    LLVMSetVolatile(store(e, value, field(e, e->lines->debugger->focus, offset), MEMORY_OURS),
                    true);
}

static Ref real_address(const Emitter *e, size_t context_field)
{
    return load_constant(e, e->i64, e->fn.context, context_field);
}

void debug_choose_thread(Emitter *e, const Value *mask)
{
    Ref thread = binary(e, LLVMAdd, e->at.first_thread, end_lane(e, mask, false)), rest = thread;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t step = axis * sizeof(uint32_t);
        Ref extent = load_constant(e, e->i32, e->fn.launch, offsetof(CubinLaunch, block) + step);
        Ref values[] = {binary(e, LLVMURem, rest, extent), e->at.block_index[axis], extent,
                        load_constant(e, e->i32, e->fn.launch, offsetof(CubinLaunch, grid) + step)};
        for (size_t i = 0; i < ARRAY_LEN(values); i++)
            set(e, i * sizeof(CubinDim) + step, values[i]);
        rest = binary(e, LLVMUDiv, rest, extent);
    }
    Ref bytes = resize(
        e, load_constant(e, e->i32, e->fn.launch, offsetof(CubinLaunch, local_bytes)), 64, false);
    set(e, offsetof(Focus, self), e->lines->debugger->focus);
    set(e, offsetof(Focus, thread), thread);
    set(e, offsetof(Focus, mask), mask_bits(e, mask));
    set(e, offsetof(Focus, local_bytes), bytes);
    set(e, offsetof(Focus, locals),
        binary(e, LLVMAdd, real_address(e, offsetof(CubinContext, local)),
               binary(e, LLVMMul, resize(e, thread, 64, false), bytes)));
    set(e, offsetof(Focus, shared), real_address(e, offsetof(CubinContext, shared)));
    set(e, offsetof(Focus, bias),
        load_constant(e, e->i64, e->fn.launch, offsetof(CubinLaunch, bias)));
}
