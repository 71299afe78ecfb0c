/* What is wrong or unsupported is refused once, with its place and its name. */
#include <string.h>

#include "base/util.h"
#include "ptx/parser.h"
#include "support/test.h"
#include "text.h"

static const struct {
    const char *text, *place, *cause;
} faults[] = {
    /* The header */
    {"", "1:1", "expected '.version', but the text ends"},
    {".version eight", "1:10", "a version such as 8.0"},
    {".version 8.0 .target gfx90", "1:22", "a target such as sm_80"},
    {".version 8.0 .target debug", "1:14", "must name an architecture"},
    {".version 8.0 .target sm_80 .address_size 32", "1:28", "only 64-bit PTX"},

    /* Tokens */
    {HEADER "/* open", "2:1", "this comment never ends"},
    {HEADER ".pragma \"open", "2:9", "this string never ends"},
    {HEADER "#include <x>", "2:1", "cannot occur in PTX"},
    {KERNEL("mov.b32 %r0, 0f3f80;"), "3:14", "0f takes 8 hexadecimal digits"},
    {KERNEL("mov.b32 %r0, 09;"), "3:14", "a digit that it cannot have"},
    {KERNEL("mov.b64 %d0, 18446744073709551616;"), "3:14", "at most 64 bits"},
    {KERNEL("mov.b32 %r0, 1 / 0;"), "3:16", "division by zero"},
    {KERNEL("mov.b32 %r0, 1.5 << 2;"), "3:18", "'<<' takes integers"},

    /* Opcodes */
    {KERNEL("tcgen05.fence::before_thread_sync;"), "3:1", "sync' is not an instruction"},
    {KERNEL("add.sat.u32 %r0, %r1, %r2;"), "3:1", "'add.sat.u32' is not a form"},
    {KERNEL("mul.u32 %r0, %r1, %r2;"), "3:1", "'mul.u32' is not a form"},
    {KERNEL("add.rn.rz.f32 %r0, %r1, %r2;"), "3:1", "'add.rn.rz.f32' is not a form"},
    {KERNEL("cvt.rn.s32.f32 %r0, %r1;"), "3:1", "'cvt.rn.s32.f32' is not a form"},
    {KERNEL("  elect.sync %r0|%p0, -1;"), "3:3", "'elect.sync' needs sm_90"},

    /* Operands */
    {KERNEL("add.u32 %r0, %r1;"), "3:17", "'add.u32' has too few operands"},
    {KERNEL("not.b32 %r0, %r1, %r2;"), "3:19", "'not.b32' has too many operands"},
    {KERNEL("add.u32 %r0, %r1, %d0;"), "3:19", "operand 3 of 'add.u32' must be a 32-bit value"},
    {KERNEL("add.u32 1, %r1, %r2;"), "3:9", "operand 1 of 'add.u32' must be a 32-bit register"},
    {KERNEL("add.u32 %r0, %r1, %r4;"), "3:19", "'%r4' is not declared"},
    {KERNEL("add.u32 %r0, %r1, %r01;"), "3:19", "'%r01' is not declared"},
    {KERNEL("add.u32 %r0, %r1, %r2 ret;"), "3:23", "expected ',' or ';', not 'ret'"},
    {KERNEL("ld.u32 %r0, %d0;"), "3:13", "must be an address in brackets"},
    {KERNEL("ld.v4.u32 {%r0, %r1}, [%d0];"), "3:11", "a vector of 4 32-bit registers"},
    {KERNEL("lop3.b32 %r0, %r1, %r2, %r3, %r0;"), "3:30", "must be an integer constant"},
    {KERNEL("@%r0 ret;"), "3:2", "a guard must be a predicate"},
    {KERNEL("mov.b32 %r0, {%h0, %h1, %h2};"), "3:1", "32 bits cannot be moved as 3 pieces"},
    {KERNEL("setp.eq.and.u32 %p0, %r0, %r1;"), "3:1", "a last predicate goes with"},
    {KERNEL("bar.sync 16;"), "3:1", "barriers are numbered from 0 to 15"},
    {KERNEL("bar.sync 1, 48;"), "3:1", "a multiple of 32"},
    {KERNEL("cp.async.cg.shared.global [%r0], [%d0], 8;"), "3:1", "a copy has 16 bytes"},
    {KERNEL("ldmatrix.sync.aligned.m8n8.x4.b16 {%r0, %r1}, [%d0];"), "3:1", "a vector of 4"},

    /* Names and scopes */
    {KERNEL("bra nowhere;"), "3:5", "there is no label 'nowhere'"},
    {KERNEL("{ inner: } bra inner;"), "3:16", "there is no label 'inner'"},
    {KERNEL("{ .reg .b32 x; } mov.b32 x, 1;"), "3:26", "'x' is not declared"},
    {KERNEL("twice:\ntwice:"), "4:1", "'twice' is already declared, on line 3"},
    {HEADER ".func f() {}\n.func f() {}", "3:7", "'f' is already defined, on line 2"},
    {HEADER ".entry k() {", "2:13", "expected '}', but the text ends"},

    /* Variables */
    {HEADER ".global .align 3 .b8 v;", "2:16", "a power of two"},
    {HEADER ".global .u32 v[2] = {1, 2, 3};", "2:28", "more values than elements"},
    {HEADER ".shared .u32 v = 1;", "2:14", "only a .global or .const definition"},
    {HEADER ".global .u32 v; .global .u32 p = v;", "2:34", "an address needs a 64-bit element"},
    {HEADER ".local .u32 v;", "2:1", ".local is only allowed in a function"},
    {HEADER ".global .texref t;", "2:9", "'.texref' is not supported"},
    {KERNEL(".shared .u32 v;\nld.global.u32 %r0, [v];"), "4:1", "'v' is in .shared memory"},

    /* Functions */
    {HEADER ".extern .func f();\n.entry k() {\ncall f; }", "4:1",
     "'f' is declared but not defined"},
    {HEADER ".func f(.reg .b32 x) {}\n.entry k() {\ncall f; }", "4:1", "do not match those of 'f'"},
    {HEADER ".entry k() {\ncall k; }", "3:1", "must be a device function"},
    {HEADER ".entry k(.param .b32 x) {\nst.param.b32 [x], 1; }", "3:1", "read-only"},
    {HEADER ".entry k() .reqnblocks 2 {}", "2:12", "'.reqnblocks' is not a directive"},
};

TEST(each_fault_is_placed_and_named)
{
    for (size_t i = 0; i < ARRAY_LEN(faults); i++) {
        Arena arena = {0};
        test_context(t, "%s", faults[i].cause);
        Reading reading = read_ptx(&arena, faults[i].text);
        CHECK(!reading.module);
        CHECK_CONTAINS(reading.messages, arena_printf(&arena, "t.ptx:%s: error:", faults[i].place));
        CHECK_CONTAINS(reading.messages, faults[i].cause);
        const char *first = strstr(reading.messages, "error:");
        CHECK(first && !strstr(first + 1, "error:"));
        arena_free(&arena);
    }
}

TEST(a_newer_instruction_names_the_option)
{
    Arena arena = {0};
    CHECK_CONTAINS(read_ptx(&arena, KERNEL("elect.sync %r0|%p0, -1;")).messages,
                   "help: compile with -arch=sm_90 or newer");
    arena_free(&arena);
}

TEST(every_truncation_of_a_function_is_refused)
{
    static const char whole[] = KERNEL(".loc 1 2 3\n"
                                       ".const .u8 s[3] = {1, 0xFF(2 + 3), 07}; /* note */\n"
                                       "top: @!%p0 ld.const.v2.u8 {%h0, %h1}, [s+0];\n"
                                       "mov.f32 %r0, -1.5e3; .pragma \"nounroll\"; bra top;");
    Arena arena = {0};
    CHECK_STR(read_ptx(&arena, whole).messages, "");
    for (size_t size = sizeof HEADER; size < sizeof whole - 1; size++) {
        test_context(t, "%zu bytes", size);
        Diag diag = {.text.arena = &arena};
        CHECK(!ptx_parse(&arena, &diag, "t.ptx", whole, size));
        CHECK_EQ(diag.errors, 1);
    }
    arena_free(&arena);
}
