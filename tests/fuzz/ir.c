/* A text is either refused with a message, or prints, reads back the same, and survives the passes.
 */
#include <string.h>

#include "assembler/pipeline/pipeline.h"
#include "fuzzer.h"

static Program *read_program(Diag *diag, const Text *text)
{
    Program *program = program_read(diag, "f.ir", text, (IrOptions){0});
    if (!program)
        return NULL;
    VectOptions options = {
        .block = program->module->options.block, .vector_lanes = 16, .vector_registers = 32};
    return program_configure(diag, program, options) ? program : NULL;
}

static void check_round_trip(Diag *diag, const Program *program)
{
    Text first = {.arena = program->module->arena}, second = first;
    program_print(&first, program);
    const Program *again = read_program(diag, &first);
    assert(again);
    program_print(&second, again);
    assert(strcmp(text_string(&first), text_string(&second)) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diag diag = {.text.arena = &arena};
    Text text = {.arena = &arena};
    text_append(&text, data, size);
    Program *program = read_program(&diag, &text);
    assert(!program == (diag.errors > 0));
    if (program) {
        check_round_trip(&diag, program);
        if (pipeline_run(&diag, program, &(PipelineOptions){.verifies_each = true}))
            check_round_trip(&diag, program);
        assert(!strstr(text_string(&diag.text), "error: internal"));
    }
    arena_free(&arena);
    return 0;
}
