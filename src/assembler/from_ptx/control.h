/* Branches and loops within the expansion of one instruction. */
#pragma once

#include "assembler/from_ptx/emit.h"

/* What is emitted until end_if runs only where the condition holds. */
static inline IrBlock *begin_if(Translator *t, Value condition)
{
    IrBlock *body = new_block(t), *rest = new_block(t);
    ir_branch(&t->builder, condition, body, rest);
    t->builder.block = body;
    return rest;
}

static inline void end_if(Translator *t, IrBlock *rest)
{
    ir_jump(&t->builder, rest);
    t->builder.block = rest;
}

/* Ends a body that begin_if began, and begins one for the other case. Pass the result to end_if. */
static inline IrBlock *begin_else(Translator *t, IrBlock *otherwise)
{
    IrBlock *rest = new_block(t);
    ir_jump(&t->builder, rest);
    t->builder.block = otherwise;
    return rest;
}

typedef struct Loop {
    Value index;
    uint32_t var;
    IrBlock *test, *rest;
} Loop;

/* What is emitted until end_loop runs while the I64 `index`, from 0, is below `end`. */
static inline Loop begin_loop(Translator *t, Value end)
{
    IrBuilder *b = &t->builder;
    Loop loop = {.var = ir_new_var(b->fn, IR_I64), .test = new_block(t)};
    end = as(t, IR_I64, end);
    ir_set(b, loop.var, k64(t, 0));
    ir_jump(b, loop.test);
    b->block = loop.test;
    loop.index = ir_get(b, loop.var);
    loop.rest = begin_if(t, ult(t, loop.index, end));
    return loop;
}

static inline void end_loop(Translator *t, const Loop *loop, uint64_t step)
{
    ir_set(&t->builder, loop->var, add_k(t, loop->index, step));
    ir_jump(&t->builder, loop->test);
    t->builder.block = loop->rest;
}

/* Stops the kernel if any thread finds the condition true. */
static inline void fault_if(Translator *t, Value condition, CubinFault cause, uint32_t arg_count,
                            const Value *args)
{
    IrBlock *rest = begin_if(t, condition);
    ir_service(&t->builder, CUBIN_SERVICE_FAULT, cause, arg_count, args);
    ir_leaf(&t->builder, IR_EXIT, IR_VOID, 0);
    t->builder.block = rest;
}
