/* What the vector IR's parser and verifier refuse. */
#include "assembler/pipeline/program.h"
#include "support/test.h"

#define KERNEL(declarations, regions)                                              \
    "module block=32\nkernel @k {\nplan stage=forms lanes=32\nvector native=8 {\n" \
    "slot $0 uniform i32\nslot $1 varying i32 masked\n" declarations               \
    "block start kind=whole entry\nblock side kind=masked\n" regions "\n}\n}\n"

/* The body begins on line 14. */
#define GROUP(body)                                                                        \
    KERNEL("", "region start {\nfor.blocks {\nfor.groups #0 count=1 {\n"                   \
               "%t = affine(32, 1) special thread\n%at = affine(32, 1) zext i64 %t\n" body \
               "\n}\n}\n}")

static bool is_accepted(Diag *diag, const char *string)
{
    Text text = {.arena = diag->text.arena};
    text_puts(&text, string);
    Program *program = program_read(diag, "t.ir", &text, (IrOptions){0});
    VectOptions options = {.block = {32, 1, 1}, .vector_lanes = 8, .vector_registers = 16};
    return program && program_configure(diag, program, options);
}

static const struct {
    const char *text, *error;
} refusals[] = {
    {"kernel @k {\nvector {\n}\n}", "2:1: error: vector code comes once, after a plan"},
    {KERNEL("slot $5 varying i32\n", ""), "7:6: error: the next slot is $2"},
    {KERNEL("block side\n", ""), "error: the block 'side' is declared twice"},
    {GROUP("%x = add i32 %t, 1"), "14:6: error: a shape goes with each single result"},
    {GROUP("%x = varying add i32 %y, 1"), "14:22: error: '%y' is not defined before this"},
    {GROUP("%x = uniform get i32 $2"), "14:22: error: this slot is not declared"},
    {GROUP("clear elsewhere"), "14:7: error: there is no block 'elsewhere'"},
    {GROUP("if 1 {\n}"), "14:4: error: this number needs a type"},

    {KERNEL("", ""), "one region must be the entry"},
    {KERNEL("", "region start {\n}\nregion start {\n}"), "a region has code in two places"},
    {KERNEL("", "region start {\nclear side\n}"), "this instruction does not belong in this body"},
    {GROUP("%x = affine(3, 1) add i32 %t, 1"), "this shape is impossible"},
    {GROUP("%x = varying mul i32 %t, %t\n%y = uniform add i32 %x, 1"), "an operand varies more"},
    {GROUP("%x = varying add i64 %t, 1"), "an operand of this instruction has the wrong type"},
    {GROUP("%x = uniform special tid.x"), "the vector IR does not have this operation"},
    {GROUP("store.global i8 [%at], 0"), "this instruction needs a mask"},
    {GROUP("store.global i32 [%at], 0 form=vector mask=all"), "this form does not suit"},
    {GROUP("store.global i8 [%at], 0 form=vector mask=all ahead=%at"), "must be a uniform i64"},
    {GROUP("%x = uniform load.global i8 [%at] mask=all"), "cannot give a value of this shape"},
    {GROUP("%x = varying mul i32 %t, %t\nset $0, %x"), "this value varies more than its slot"},
    {GROUP("set $1, %t"), "a slot is set under a mask just if it is masked"},
    {GROUP("send side, all"), "this instruction does not suit its block"},
    {GROUP("%odd = varying trunc i1 %t\nif %odd {\n}"), "does not take these types or shapes"},
    {GROUP("%x = varying if i32 all {\nyield %t\n}"), "do not yield what it gives"},
    {GROUP("%x = uniform lane.thread i32"), "this instruction does not belong in this body"},
    /* A mask is for its first body alone, and the fault is shown where it is. */
    {GROUP("%m = varying enter i1 side {\n} full {\nsend side mask=%m\n}"),
     "send side mask=%m\n              ^^^ error: an operand is not defined earlier"},
};

TEST(sound_text_is_accepted)
{
    Arena arena = {0};
    CHECK(is_accepted(&(Diag){.text.arena = &arena},
                      GROUP("store.global i8 [%at], 0 form=vector mask=lanes(0xf0)")));
    arena_free(&arena);
}

TEST(bad_text_gets_one_error)
{
    for (size_t i = 0; i < ARRAY_LEN(refusals); i++) {
        Arena arena = {0};
        Diag diag = {.text.arena = &arena};
        test_context(t, "%s", refusals[i].text);
        CHECK(!is_accepted(&diag, refusals[i].text));
        CHECK_EQ(diag.errors, 1);
        CHECK_CONTAINS(text_string(&diag.text), refusals[i].error);
        arena_free(&arena);
    }
}
