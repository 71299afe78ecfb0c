#include "ptx/selection.h"

#include <string.h>

#include "ptx/grammar.h"
#include "ptx/parser.h"

bool ptx_list_has(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at++) {
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    }
    return false;
}

size_t ptx_kernel_bytes(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, ".entry "));) {
        at += strlen(".entry ");
        if (strncmp(at, name, length) != 0 || at[length] != '(')
            continue;
        const char *end = strstr(at, "\n}\n");
        return end ? (size_t)(end - at) : strlen(at);
    }
    return 0;
}

typedef struct Reach {
    Arena *arena;
    bool *is_reached; /* for each function */
    VEC(const PtxSymbol *) unvisited;
} Reach;

static void reach(Reach *all, const PtxSymbol *symbol)
{
    if (symbol->function->alias_of)
        symbol = symbol->function->alias_of;
    if (!all->is_reached[symbol->index])
        VEC_PUSH(all->arena, &all->unvisited, symbol);
    all->is_reached[symbol->index] = true;
}

/* NULL if the call is indirect. The list of results may come first. */
static const PtxSymbol *callee_of(const PtxInst *call)
{
    const PtxOperand *target = &call->operands[call->operands[0].kind == PTX_LIST];
    bool is_direct = target->kind == PTX_SYMBOL && target->symbol->kind == PTX_FUNCTION;
    return is_direct ? target->symbol : NULL;
}

/* Fails at an indirect call, whose targets depend on the addresses that other kernels take. */
static bool leave_out_unreached(Arena *arena, const PtxModule *module)
{
    Reach all = {.arena = arena, .is_reached = ARENA_ARRAY(arena, bool, module->functions.count)};
    VEC_FOR_EACH (symbol, &module->functions) {
        if ((*symbol)->function->is_kernel && !(*symbol)->function->is_left_out)
            reach(&all, *symbol);
    }
    while (all.unvisited.count) {
        for (const PtxInst *inst = VEC_POP(&all.unvisited)->function->first; inst;
             inst = inst->next) {
            if (inst->opcode->op != PTX_OP_call)
                continue;
            if (!callee_of(inst))
                return false;
            reach(&all, callee_of(inst));
        }
    }
    VEC_FOR_EACH (symbol, &module->functions)
        (*symbol)->function->is_left_out = !all.is_reached[(*symbol)->index];
    return true;
}

PtxModule *ptx_parse_kernels(Arena *arena, Diag *diag, const char *name, const char *text,
                             size_t size, const char *kernels)
{
    PtxModule *module = parse_module((Parser){arena, diag, .kernels = kernels}, name, text, size);
    bool will_do = !module || leave_out_unreached(arena, module);
    return will_do ? module : ptx_parse(arena, diag, name, text, size);
}
