/* Control-flow analysis on random graphs, against the definitions; and the verifier. */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/ir/verify.h"
#include "assembler/opt/passes.h"
#include "support/test.h"

enum { BLOCKS = 12, GRAPHS = 2000 };

static uint32_t draw(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

static IrFunc *new_kernel(Arena *arena, uint32_t blocks)
{
    IrFunc *fn = ir_new_func(ir_new_module(arena, "test.ptx"), "kernel", true);
    while (fn->blocks.count < blocks)
        ir_new_block(fn);
    return fn;
}

/* Each block changes a variable, and branches on it. */
static IrFunc *random_graph(Arena *arena, uint64_t seed)
{
    IrFunc *fn = new_kernel(arena, BLOCKS);
    IrBlock **blocks = fn->blocks.items;
    uint32_t var = ir_new_var(fn, IR_I32);
    for (uint32_t id = 0; id < BLOCKS; id++) {
        IrBuilder b = {fn, blocks[id], NULL, 0};
        IrInst *value = ir_binary(&b, IR_ADD, ir_get(&b, var), ir_special(&b, IR_THREAD));
        uint32_t other = 1 + draw(&seed, BLOCKS - 1);
        ir_set(&b, var, value);
        if (id == BLOCKS - 1)
            ir_emit(&b, IR_EXIT, IR_VOID, 0, 0, NULL);
        else if (other == id + 1 || draw(&seed, 3) == 0)
            ir_jump(&b, blocks[draw(&seed, 4) ? id + 1 : other]);
        else
            ir_branch(&b, ir_binary_imm(&b, IR_ULT, value, id + 5), blocks[id + 1], blocks[other]);
    }
    return fn;
}

static uint64_t reached_avoiding(const IrBlock *from, const IrBlock *avoided, uint64_t seen)
{
    if (from == avoided || (seen >> from->id & 1))
        return seen;
    seen |= (uint64_t)1 << from->id;
    for (uint32_t i = 0; i < from->succ_count; i++)
        seen = reached_avoiding(from->succs[i], avoided, seen);
    return seen;
}

TEST(a_dominator_lies_on_every_path)
{
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        Arena arena = {0};
        IrFunc *fn = random_graph(&arena, seed);
        ir_require_cfg(fn);
        test_context(t, "seed %u", (unsigned)seed);
        IR_FOR_EACH_BLOCK (a, fn) {
            uint64_t reached = reached_avoiding(fn->blocks.items[0], a, 0);
            IR_FOR_EACH_BLOCK (b, fn)
                CHECK_EQ(ir_dominates(a, b), !(reached >> b->id & 1));
        }
        arena_free(&arena);
    }
}

TEST(passes_leave_valid_code_and_plain_loops)
{
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        Arena arena = {0};
        IrFunc *fn = random_graph(&arena, seed);
        test_context(t, "seed %u", (unsigned)seed);
        opt_build_ssa(fn);
        CHECK(!ir_verify(fn).message);
        opt_simplify(fn);
        opt_normalise_cfg(fn);
        CHECK(!ir_verify(fn).message);
        CHECK(ir_cfg_is_normal(fn));
        for (uint32_t i = 0; !fn->is_irreducible && i < fn->loops.count; i++) {
            const IrLoop *loop = fn->loops.items[i];
            const IrBlock *latch = fn->blocks.items[loop->last];
            CHECK_EQ(loop->header->preds.count, 2);
            CHECK(latch->succ_count == 1 && latch->succs[0] == loop->header);
        }
        arena_free(&arena);
    }
}

TEST(the_verifier_refuses_a_use_that_its_definition_does_not_dominate)
{
    Arena arena = {0};
    IrFunc *fn = new_kernel(&arena, 3);
    IrBlock **blocks = fn->blocks.items;
    IrBuilder entry = {fn, blocks[0], NULL, 0}, side = {fn, blocks[1], NULL, 0};
    IrBuilder join = {fn, blocks[2], NULL, 0};
    IrInst *thread = ir_special(&entry, IR_THREAD);
    ir_branch(&entry, ir_binary_imm(&entry, IR_ULT, thread, 5), blocks[1], blocks[2]);
    IrInst *sum = ir_binary_imm(&side, IR_ADD, thread, 1);
    ir_jump(&side, blocks[2]);
    IrInst *use = ir_binary(&join, IR_ADD, thread, thread);
    ir_emit(&join, IR_EXIT, IR_VOID, 0, 0, NULL);
    CHECK(!ir_verify(fn).message);
    use->args[1] = sum;
    IrFault fault = ir_verify(fn);
    CHECK(fault.inst == use);
    CHECK_CONTAINS(fault.message, "dominate");
    arena_free(&arena);
}
