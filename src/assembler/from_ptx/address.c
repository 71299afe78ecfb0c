/* Addresses: of symbols, of accesses, and their conversion between state spaces. */
#include "assembler/from_ptx/cluster.h"
#include "assembler/from_ptx/emit.h"

enum { CLUSTERS_SM = 90 };

IrSpace space_of(PtxWord word)
{
    switch (word) {
    case PTX_GLOBAL: return IR_SPACE_GLOBAL;
    case PTX_CONST: return IR_SPACE_CONST;
    case PTX_LOCAL: return IR_SPACE_LOCAL;
    case PTX_SHARED:
    case PTX_SHARED_CTA:
    case PTX_SHARED_CLUSTER: return IR_SPACE_SHARED;
    case PTX_PARAM:
    case PTX_PARAM_ENTRY:
    case PTX_PARAM_FUNC: return IR_SPACE_PARAM;
    default: return IR_SPACE_GENERIC;
    }
}

/* A device function's own parameters are copied to local memory once their address is taken. */
static bool params_are_local(const Translator *t)
{
    if (t->function->is_kernel || has(t, PTX_PARAM_ENTRY))
        return false;
    VEC_FOR_EACH (param, &t->function->params) {
        if ((*param)->kind == PTX_VARIABLE && (*param)->variable->is_address_taken)
            return true;
    }
    return has(t, PTX_PARAM_FUNC);
}

IrSpace named_space(const Translator *t)
{
    IrSpace space = space_of(word_among(t, PTX_GLOBAL, PTX_PARAM_FUNC));
    return space == IR_SPACE_PARAM && params_are_local(t) ? IR_SPACE_LOCAL : space;
}

const PtxSymbol *resolve(Translator *t, const PtxSymbol *symbol)
{
    if (!ptx_is_resolved(symbol) && !t->failed) {
        refuse(t, "'%s' is declared but not defined", symbol->name);
        diag_help(t->diag, symbol->at, "if another file defines it, compile with -rdc=true");
    }
    if (symbol->kind == PTX_FUNCTION && symbol->function->alias_of)
        return symbol->function->alias_of;
    return symbol;
}

static bool is_in_frame(const PtxSymbol *symbol)
{
    return symbol->variable->space == PTX_PARAM || symbol->variable->space == PTX_LOCAL;
}

Value symbol_address(Translator *t, const PtxSymbol *symbol)
{
    IrBuilder *b = &t->builder;
    if (symbol->kind == PTX_FUNCTION)
        return ir_leaf(b, IR_FUNCTION, IR_I64, resolve(t, symbol)->index);
    if (symbol->kind == PTX_VARIABLE && !is_in_frame(symbol))
        return ir_leaf(b, IR_SYMBOL, IR_I64, resolve(t, symbol)->index);
    if (symbol->kind != PTX_VARIABLE || t->homes[symbol->index].words) {
        refuse(t, "'%s' has no address here", symbol->name);
        return k64(t, 0);
    }
    const Home *home = &t->homes[symbol->index];
    return ir_leaf(b, home->space == IR_SPACE_LOCAL ? IR_LOCAL : IR_CONST, IR_I64, home->number);
}

static Address address_in_variable(Translator *t, const PtxSymbol *symbol, uint64_t offset,
                                   IrSpace wanted)
{
    IrSpace declared = space_of(symbol->variable->space);
    IrSpace actual = is_in_frame(symbol) ? t->homes[symbol->index].space : declared;
    if (wanted != IR_SPACE_GENERIC && wanted != declared && wanted != actual)
        refuse(t, "'%s' is in .%s memory", symbol->name, ptx_words[symbol->variable->space].text);
    return (Address){actual, symbol_address(t, symbol), (int64_t)offset};
}

static Address read_address(Translator *t, unsigned index, IrSpace space)
{
    const PtxOperand *address = operand(t, index), *base = &address->items[0];
    if (base->kind == PTX_SYMBOL)
        return address_in_variable(t, base->symbol, address->value, space);
    if (base->kind == PTX_INTEGER || base->bits == 64)
        return (Address){space, read_operand(t, base, PTX_B64), (int64_t)address->value};
    /* The sum wraps in 32 bits, and compilers do let the base fall below zero. */
    Value narrow = read_operand(t, base, PTX_B32);
    return (Address){space,
                     as(t, IR_I64, address->value ? add_k(t, narrow, address->value) : narrow), 0};
}

static Value given_shared_address(Translator *t, Value address)
{
    return import_shared_address(t, has(t, PTX_SHARED_CLUSTER) ? widen_cluster_address(t, address)
                                                               : address);
}

Address get_address(Translator *t, unsigned index, IrSpace space)
{
    Address address = read_address(t, index, space);
    if (space == IR_SPACE_SHARED && address.base->op != IR_SYMBOL)
        address.base = given_shared_address(t, address.base);
    return address;
}

static bool has_window(IrSpace space)
{
    return space == IR_SPACE_SHARED || space == IR_SPACE_LOCAL || space == IR_SPACE_PARAM;
}

static Value window(Translator *t, IrSpace space)
{
    return ir_leaf(&t->builder, IR_WINDOW, IR_I64, space);
}

Value generic_address(Translator *t, Address address)
{
    Value sum = address.offset ? add_k(t, address.base, (uint64_t)address.offset) : address.base;
    return has_window(address.space) ? add(t, window(t, address.space), sum) : sum;
}

void expand_cvta(Translator *t)
{
    IrSpace space = named_space(t);
    Value address = get(t, 1);
    if (address->type != IR_I64)
        refuse(t, "generic addresses have 64 bits");
    else if (!has(t, PTX_TO) && space == IR_SPACE_SHARED)
        put(t, generic_address(t, (Address){space, given_shared_address(t, address), 0}));
    else if (!has(t, PTX_TO))
        put(t, generic_address(t, (Address){space, address, 0}));
    else if (space == IR_SPACE_SHARED)
        put(t, export_shared_address(t, sub(t, address, window(t, space))));
    else
        put(t, has_window(space) ? sub(t, address, window(t, space)) : address);
}

Value lies_in_window(Translator *t, Value address, IrSpace space)
{
    Value size;
    if (space == IR_SPACE_SHARED)
        size = shared_bytes(t);
    else if (space == IR_SPACE_LOCAL)
        size = ir_special(&t->builder, IR_LOCAL_BYTES);
    else
        size = k32(t, t->function->is_kernel ? t->builder.fn->param_bytes : 4096);
    return ult(t, sub(t, address, window(t, space)), as(t, IR_I64, size));
}

static Value lies_in_constant(Translator *t, Value address)
{
    Value found = ir_const(&t->builder, IR_I1, 0);
    VEC_FOR_EACH (entry, &t->ptx->variables) {
        const PtxSymbol *symbol = *entry;
        if (symbol->variable->space == PTX_CONST && symbol->is_defined)
            found =
                bor(t, found,
                    ult_k(t, sub(t, address, symbol_address(t, symbol)), symbol->variable->size));
    }
    return found;
}

static Value lies_in_any_shared(Translator *t, Value address)
{
    if (t->ptx->target_sm < CLUSTERS_SM)
        return lies_in_window(t, address, IR_SPACE_SHARED);
    return lies_in_cluster(t, sub(t, address, window(t, IR_SPACE_SHARED)));
}

void expand_isspacep(Translator *t)
{
    IrSpace space = named_space(t);
    Value address = get(t, 1);
    if (has(t, PTX_SHARED_CLUSTER))
        put(t, lies_in_any_shared(t, address));
    else if (has_window(space))
        put(t, lies_in_window(t, address, space));
    else if (space == IR_SPACE_CONST)
        put(t, lies_in_constant(t, address));
    else
        put(t, bnot(t, bor(t,
                           bor(t, lies_in_any_shared(t, address),
                               lies_in_window(t, address, IR_SPACE_LOCAL)),
                           lies_in_constant(t, address))));
}
