#include "assembler/vectorize/text.h"

#include "assembler/ir/fields.h"
#include "assembler/vectorize/addresses.h"
#include "assembler/vectorize/steps.h"

static const IrWords stages =
    IR_WORDS("a stage", "source", "placed", "lowered", "scheduled", "regions", "vector", "forms");

static const IrField plan_fields[] = {
    IR_FIELD("stage", VectKernel, stage, FIELD_WORD, .words = &stages),
    IR_FIELD("shared_bytes", VectKernel, shared_bytes, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("local_bytes", VectKernel, local_bytes, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("lanes", VectKernel, geometry.lanes, FIELD_POWER_OF_TWO, .most = UINT16_MAX),
    IR_FIELD("coarsening", VectKernel, geometry.coarsening, FIELD_NUMBER, .most = UINT16_MAX),
    IR_FIELD("max_grid_x", VectKernel, geometry.max_grid_x, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("independent", VectKernel, is_independent, FIELD_FLAG),
    IR_FIELD("polls", VectKernel, polls, FIELD_FLAG),
    IR_FIELD("waits_converge", VectKernel, waits_converge, FIELD_FLAG),
    IR_FIELD("ignores_y", VectKernel, ignores_y, FIELD_FLAG),
    IR_FIELD("ignores_z", VectKernel, ignores_z, FIELD_FLAG),
    IR_FIELD("shares_columns", VectKernel, shares_columns, FIELD_FLAG),
    IR_FIELD("zeroes_subnormals", VectKernel, zeroes_subnormals, FIELD_FLAG),
    IR_FIELD("region_functions", VectKernel, has_region_functions, FIELD_FLAG),
    IR_FIELD("fallback", VectKernel, is_fallback, FIELD_FLAG),
    IR_FIELD("cold", VectKernel, is_cold, FIELD_FLAG),
    IR_FIELD("fallback_frame_bytes", VectKernel, fallback_frame_bytes, FIELD_NUMBER,
             .most = INT32_MAX),
    {0},
};

static const IrField place_fields[] = {
    IR_FIELD("offset", CubinObject, offset, FIELD_NUMBER, .most = INT32_MAX, .shows_zero = true),
    {0},
};

/* The parameter at `offset` is a multiple of `alignment`. */
typedef struct Assumption {
    uint32_t offset, alignment;
} Assumption;

static const IrField assumption_fields[] = {
    IR_FIELD("offset", Assumption, offset, FIELD_NUMBER, .most = UINT32_MAX, .shows_zero = true),
    IR_FIELD("align", Assumption, alignment, FIELD_POWER_OF_TWO, .most = UINT8_MAX + 1),
    {0},
};

const char *vect_stage_name(VectStage stage)
{
    return ir_word(&stages, stage);
}

/* ---- Printing ---- */

static void print_line(Text *out, const char *start, const IrField *fields, const void *object)
{
    text_printf(out, "    %s", start);
    ir_print_fields(out, fields, object);
    text_puts(out, "\n");
}

static void print_place(IrPrinter *printer, const CubinObject *object)
{
    uint32_t index = 0;
    while (printer->module->variables.items[index].name != object->name)
        index++;
    print_line(printer->out,
               arena_printf(&printer->scratch, "place @%s", printer->variable_names[index]),
               place_fields, object);
}

void vect_print_plan(IrPrinter *printer, const VectKernel *kernel)
{
    if (kernel->stage != STAGE_SOURCE)
        print_line(printer->out, "plan", plan_fields, kernel);
    VEC_FOR_EACH (object, &kernel->shared_objects)
        print_place(printer, object);
    for (uint32_t offset = 0; kernel->zero_bits && offset < kernel->fn->param_bytes; offset++)
        if (kernel->zero_bits[offset])
            print_line(printer->out, "assume", assumption_fields,
                       &(Assumption){offset, kernel->zero_bits[offset] + 1U});
}

static void print_plan(IrPrinter *printer, void *state)
{
    vect_print_plan(printer, state);
}

static void print_plan_and_frame(IrPrinter *printer, void *state)
{
    const VectKernel *kernel = state;
    print_plan(printer, state);
    text_printf(printer->out, "    ; %s, with frames of %u bytes\n",
                kernel->is_independent ? "independent" : "lockstep", kernel->frame_bytes);
}

static bool is_in_frame(const SpillSlot *slot)
{
    return slot && slot->home == HOME_FRAME;
}

static void print_facts(IrPrinter *printer, void *state, const IrInst *inst)
{
    const VectKernel *kernel = state;
    const ValueFacts *facts = &kernel->values[inst->id];
    Divergence branch = (Divergence)kernel->blocks[inst->block->id].branch;
    if (inst->op == IR_BRANCH && branch >= DIVERGE_GROUPS) {
        ir_begin_comment(printer);
        text_puts(printer->out, branch == DIVERGE_LANES ? "lanes diverge" : "groups diverge");
    }
    if (inst->type != IR_VOID) {
        ir_begin_comment(printer);
        shape_print(printer->out, &kernel->geometry, facts->shape);
    }
    if (is_in_frame(facts->incoming) || is_in_frame(facts->kept) || is_in_frame(facts->held))
        text_puts(printer->out, "; spilled");
    if (!ir_is_access(inst) || ir_is_pure(inst))
        return;
    if (inst->type == IR_VOID)
        ir_begin_comment(printer);
    text_puts(printer->out, inst->type == IR_VOID ? "at " : "; at ");
    address_print(printer, kernel, inst->args[0]);
}

void vect_print(IrPrinter *printer, VectKernel *kernel, VectDetail detail, const IrFault *fault)
{
    IrAnnotations annotations = {kernel, print_plan, NULL, fault, detail == DETAIL_PLAN};
    if (detail == DETAIL_ANALYSES && vect_can_find_shapes(kernel)) {
        bool has_frame = kernel->stage >= STAGE_REGIONS;
        vect_require(kernel, ANALYSIS_ADDRESSES | (has_frame ? ANALYSIS_SPILL_SLOTS : 0));
        annotations.before_body = has_frame ? print_plan_and_frame : print_plan;
        annotations.after_inst = print_facts;
    }
    ir_print_func(printer, kernel->fn, &annotations);
}

/* ---- Reading ---- */

static void read_place(IrParser *parser, VectKernel *kernel)
{
    IrReader *reader = ir_parser_reader(parser);
    SrcLoc at = reader->token.at;
    const IrVariable *variable = ir_read_variable(parser);
    if (!variable || variable->space != IR_SPACE_SHARED) {
        ir_reader_error(reader, at, "only a shared variable is placed");
        return;
    }
    CubinObject object = vect_shared_object(variable, 0);
    ir_read_last_fields(reader, place_fields, &object);
    VEC_PUSH(kernel->arena, &kernel->shared_objects, object);
}

static void read_assumption(IrReader *reader, VectKernel *kernel)
{
    SrcLoc at = reader->token.at;
    Assumption assumption = {.alignment = 1};
    ir_read_last_fields(reader, assumption_fields, &assumption);
    if (assumption.offset >= kernel->fn->param_bytes) {
        ir_reader_error(reader, at, "this offset is beyond the parameters");
        return;
    }
    if (!kernel->zero_bits)
        kernel->zero_bits = ARENA_ARRAY(kernel->arena, uint8_t, IR_MOST_PARAM_BYTES);
    kernel->zero_bits[assumption.offset] = (uint8_t)(assumption.alignment - 1);
}

bool vect_read_line(IrParser *parser, VectKernel *kernel)
{
    IrReader *reader = ir_parser_reader(parser);
    SrcLoc at = reader->token.at;
    if (ir_accept_word(reader, "plan"))
        ir_read_last_fields(reader, plan_fields, kernel);
    else if (ir_accept_word(reader, "place"))
        read_place(parser, kernel);
    else if (ir_accept_word(reader, "assume"))
        read_assumption(reader, kernel);
    else
        return false;
    if (kernel->stage == STAGE_SOURCE)
        ir_reader_error(reader, at, "a plan must begin with 'plan stage=', and a later stage");
    return true;
}
