/* Calls, and the functions that the driver provides. */
#include "assembler/from_ptx/emit.h"

typedef struct SystemCall {
    const char *name;
    CubinServiceId service;
    uint32_t arg_words, result_words;
    uint32_t passed; /* how many of the arguments the service takes */
} SystemCall;

static const SystemCall system_calls[] = {
    {"vprintf", CUBIN_SERVICE_PRINTF, 2, 1, 2},
    {"malloc", CUBIN_SERVICE_MALLOC, 1, 1, 1},
    {"free", CUBIN_SERVICE_FREE, 1, 0, 1},
    {"__assertfail", CUBIN_SERVICE_ASSERT, 5, 0, 4},
};

static const SystemCall *find_system_call(const PtxSymbol *symbol)
{
    for (size_t i = 0; i < ARRAY_LEN(system_calls) && !symbol->is_defined; i++) {
        if (strcmp(system_calls[i].name, symbol->name) == 0)
            return &system_calls[i];
    }
    return NULL;
}

/* cudaGraphSetConditional. On the CPU a condition's handle is the address of its value. */
static void define_set_conditional(Translator *t)
{
    IrBuilder *b = &t->builder;
    b->fn->arg_words = 2;
    Value handle = ir_leaf(b, IR_ARG, IR_I64, 0);
    Value value = ir_resize(b, ir_leaf(b, IR_ARG, IR_I64, 1), IR_I32, false);
    store_one(t, (IrAccess){.is_hidden = true}, (Address){.space = IR_SPACE_GLOBAL, .base = handle},
              value);
    ir_emit(b, IR_RETURN, IR_VOID, 0, 0, NULL);
}

/* The body serves calls through pointers. Direct calls go to the service, with their own line. */
void define_system_call(Translator *t, const PtxSymbol *symbol)
{
    const SystemCall *call = find_system_call(symbol);
    if (!call) {
        define_set_conditional(t);
        return;
    }
    IrFunc *fn = t->builder.fn;
    fn->arg_words = call->arg_words;
    fn->result_words = call->result_words;
    Value words[4];
    for (uint32_t i = 0; i < call->passed; i++)
        words[i] = ir_leaf(&t->builder, IR_ARG, IR_I64, i);
    IrInst *service = ir_service(&t->builder, call->service, 0, call->passed, words);
    if (call->result_words)
        words[0] = ir_result(&t->builder, service, 0, IR_I64);
    ir_emit(&t->builder, IR_RETURN, IR_VOID, 0, call->result_words, words);
}

/* call (results), target, (arguments), prototype; only the target must be there. */
typedef struct Call {
    PtxOperand results, target, arguments;
} Call;

static Call read_call(Translator *t)
{
    Call call = {0};
    unsigned next = 0;
    if (operand(t, next)->kind == PTX_LIST)
        call.results = *operand(t, next++);
    call.target = *operand(t, next++);
    if (operand(t, next)->kind == PTX_LIST)
        call.arguments = *operand(t, next++);
    /* An indirect call ends with a list of its possible targets, or their prototype. */
    next += call.target.kind == PTX_REGISTER && operand(t, next)->kind == PTX_SYMBOL;
    if (is_given(t, next))
        refuse(t, "the operands must be (results), function, (arguments)");
    return call;
}

/* The type that a constant must take to be argument `index`. */
static PtxWord constant_type(const PtxSymbol *callee, unsigned index)
{
    if (!callee || index >= callee->function->params.count)
        return PTX_B64;
    const PtxSymbol *param = callee->function->params.items[index];
    uint64_t bits =
        param->kind == PTX_REGISTERS ? param->registers.bits : 8 * param->variable->size;
    return bits == 32 ? PTX_B32 : PTX_B64;
}

/* NULL for an indirect call. */
static const PtxSymbol *find_callee(Translator *t, const PtxOperand *target)
{
    if (target->kind == PTX_SYMBOL && target->symbol->kind == PTX_FUNCTION &&
        !target->symbol->function->is_kernel)
        return resolve(t, target->symbol);
    if (target->kind != PTX_REGISTER)
        refuse(t, "the target must be a device function or a register");
    return NULL;
}

/* The inliner needs a call's results to follow it directly. */
static void gather_results(IrInst *call)
{
    IrInst *last = call;
    for (IrInst *inst = call->next, *next = NULL; inst; inst = next) {
        next = inst->next;
        if (inst->op != IR_RESULT)
            continue;
        ir_remove(inst);
        ir_insert(call->block, last->next, inst);
        last = inst;
    }
}

void expand_call(Translator *t)
{
    Call call = read_call(t);
    const PtxSymbol *callee = find_callee(t, &call.target);
    IrInsts words = {0};
    if (!callee)
        VEC_PUSH(t->arena, &words, read_operand(t, &call.target, PTX_B64));
    for (unsigned i = 0; i < call.arguments.count; i++)
        append_words(t, &call.arguments.items[i], constant_type(callee, i), &words);

    const SystemCall *system = callee ? find_system_call(callee) : NULL;
    IrInst *inst;
    if (system)
        inst = ir_service(&t->builder, system->service, 0, min_u32(system->passed, words.count),
                          words.items);
    else
        inst = ir_emit(&t->builder, callee ? IR_CALL : IR_CALL_INDIRECT, IR_VOID,
                       callee ? callee->index : 0, words.count, words.items);
    uint32_t result_words = 0;
    for (unsigned i = 0; i < call.results.count; i++)
        assign_words(t, &call.results.items[i], inst, &result_words);
    gather_results(inst);

    const IrFunc *fn = callee ? t->module->funcs.items[callee->index] : NULL;
    if (fn && (words.count != (system ? system->arg_words : fn->arg_words) ||
               result_words > (system ? system->result_words : fn->result_words)))
        refuse(t, "the arguments or results do not match those of '%s'", callee->name);
}
