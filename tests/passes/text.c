/* What the parser refuses, and what the verifier says of a pass that breaks a rule. */
#include <string.h>

#include "assembler/ir/builder.h"
#include "assembler/pipeline/program.h"
#include "support/test.h"

typedef struct Fixture {
    Arena arena;
    Diag diag;
} Fixture;

static Program *read_text(Fixture *f, const char *string)
{
    Text text = {.arena = &f->arena};
    text_puts(&text, string);
    f->diag = (Diag){.text.arena = &f->arena};
    Program *program = program_read(&f->diag, "t.ir", &text, (IrOptions){0});
    VectOptions options = {.vector_lanes = 8, .vector_registers = 16};
    return program && program_configure(&f->diag, program, options) ? program : NULL;
}

/* The body begins on line 2. */
#define KERNEL(body) "kernel @k {\n" body "\n}\n"

static const struct {
    const char *text, *error;
} refusals[] = {
    {"kernel k", "1:8: error: expected a name that begins with '@', not 'k'"},
    {"kernel @k {\nexit\n", "3:1: error: expected '}' before the end of the text"},
    {"kernel @k\nglobal @k", "2:8: error: '@k' is declared twice"},
    {"module colour=3", "1:8: error: expected one of sm, cpu, block,"},
    {"module block=64,64", "1:8: error: a block has from 1 to 1024 threads"},
    {"module \"a", "1:8: error: this string is not closed"},
    {"global @g align=3", "1:17: error: 'align' must be a power of two"},
    {"global @g size=1\nbytes \"0102\"", "2:7: error: these bytes do not fit"},
    {"global @g size=8\nrelocation @h", "2:12: error: '@h' is not declared"},
    {"kernel @k\nsite !2", "2:6: error: expected number 1"},
    {"kernel @k\nsite !1 in=!1", "2:6: error: a site may refer only to"},
    {KERNEL("exit !7"), "2:6: error: site !7 is not declared"},
    {KERNEL("halt"), "2:1: error: there is no operation 'halt'"},
    {KERNEL("exit ~"), "2:6: error: unexpected '~'"},
    {KERNEL("%x = load.far i32 [0]"), "2:6: error: an access has no modifier '.far'"},
    {KERNEL("%x = add 1, 2"), "2:10: error: expected a type (i1, i8, i16, i32, i64), not '1'"},
    {KERNEL("%x = add i32 1"), "2:1: error: 'add' does not take 1 operand"},
    {KERNEL("%x = add i8 1, 256\nexit"), "2:16: error: '256' is not a number of type i8"},
    {KERNEL("%x = add i32 %y, 1\nexit"), "2:14: error: '%y' is not defined"},
    {KERNEL("%x = eq 1, 2\nexit"), "2:9: error: this number needs a type, as in 'i32 1'"},
    {KERNEL("%x = active\n%x = active"), "3:1: error: '%x' is defined twice"},
    {KERNEL("jump there"), "2:6: error: there is no label 'there'"},
    {KERNEL("a:\nb:\nexit"), "2:1: error: this block is empty"},
    {KERNEL("a:\njump a"), "2:1: error: nothing may branch to the first block"},
    {KERNEL("%x = active"), "2:1: error: a block must end with jump, branch, return or exit"},
    {KERNEL("exit\nexit"), "2:1: error: this instruction must end its block"},
    {KERNEL("return"), "2:1: error: a kernel ends with exit"},
    {KERNEL("%x = add i32 %x, 1\nexit"), "2:1: error: an operand's definition does not dominate"},
    {KERNEL("%x = active\n%y = add i64 %x, 1\nexit"), "3:1: error: an operand of this"},
    {KERNEL("%x = trunc i64 i32 1\nexit"), "2:1: error: this operation does not take these types"},
    {KERNEL("store.v2 i32 [0], 1\nexit"), "2:1: error: this access disagrees with its operands"},
    {KERNEL("%x = local #0\nexit"), "2:1: error: this instruction's number refers to nothing"},
    {KERNEL("call @k\nexit"), "2:1: error: only a device function with a body can be called"},
    {KERNEL("%x = symbol @k\nexit"), "2:13: error: '@k' is not a variable"},
    {KERNEL("var.set $99999999 i1 0\nexit"), "2:1: error: too many variables"},
    {KERNEL("a:\njump b\nb:\n%x = phi i32 [1, b]\nexit"), "5:18: error: 'b' does not lead to"},
    {KERNEL("plan stage=lowered\n%x = special tid.x\nexit"), "a lowered kernel has no thread"},
    {KERNEL("plan stage=lowered lanes=64\nexit"), "lanes or coarsening do not suit"},
    {KERNEL("plan stage=regions\njump b\nb:\nexit"), "this block must start a region"},
};

TEST(bad_text_gets_one_located_error)
{
    for (size_t i = 0; i < ARRAY_LEN(refusals); i++) {
        Fixture f = {0};
        test_context(t, "%s", refusals[i].text);
        CHECK(!read_text(&f, refusals[i].text));
        CHECK_EQ(f.diag.errors, 1);
        CHECK_CONTAINS(text_string(&f.diag.text), refusals[i].error);
        arena_free(&f.arena);
    }
}

static const char sound[] = KERNEL("plan stage=lowered\n"
                                   "entry:\n"
                                   "%t = special thread\n"
                                   "%low = ult %t, 5\n"
                                   "branch %low, left, right\n"
                                   "left:\n"
                                   "%x = add i32 %t, 1\n"
                                   "jump done\n"
                                   "right:\n"
                                   "%y = add i32 %t, 2\n"
                                   "jump done\n"
                                   "done:\n"
                                   "exit");

static void use_other_side(IrBlock **blocks)
{
    blocks[2]->first->args[0] = blocks[1]->first;
}

static void remove_used_value(IrBlock **blocks)
{
    ir_remove(blocks[1]->first->args[0]);
}

static void swap_targets(IrBlock **blocks)
{
    blocks[0]->succs[0] = blocks[2];
    blocks[0]->succs[1] = blocks[1];
}

static void forget_edge(IrBlock **blocks)
{
    blocks[3]->preds.count--;
}

static void change_stride(IrBlock **blocks)
{
    blocks[2]->first->op = IR_MUL;
}

static const struct {
    void (*damage)(IrBlock **blocks);
    const char *report;
} bad_passes[] = {
    {use_other_side, "%y = add i32 %x, 2\n    ^^^ error: an operand's definition does not"},
    {remove_used_value, "%low = ult %<bad>, 5\n    ^^^ error: an operand of this instruction is"},
    {swap_targets, "the analysis 'cfg' was kept, but no longer holds"},
    {forget_edge, "done:\n    ^^^ error: this block's predecessors are not"},
    {change_stride, "the analysis 'shapes' was kept, but no longer holds"},
};

TEST(the_verifier_shows_what_a_pass_broke)
{
    for (size_t i = 0; i < ARRAY_LEN(bad_passes); i++) {
        Fixture f = {0};
        Program *program = read_text(&f, sound);
        REQUIRE(program);
        VectKernel *kernel = program->kernels.items[0].plan;
        vect_require(kernel, ANALYSIS_SHAPES);
        CHECK(program_verify_kernel(&f.diag, kernel, "before"));
        bad_passes[i].damage(kernel->fn->blocks.items);
        CHECK(!program_verify_kernel(&f.diag, kernel, "after"));
        CHECK_CONTAINS(text_string(&f.diag.text), bad_passes[i].report);
        arena_free(&f.arena);
    }
}
