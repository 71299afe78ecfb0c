#include <inttypes.h>

#include "assembler/vector_ir/text.h"

enum { DEEPEST_INDENT = 40 };

typedef struct Printer {
    IrPrinter *ir;
    Text *out;
    const VirKernel *kernel;
    const VirFault *fault;
    const char **value_names, **block_names; /* by id; NULL for what is not printed */
    uint32_t *slot_numbers;                  /* by id: 1 + its number in the text; or 0 */
    uint32_t depth;
} Printer;

/* Blocks and slots are listed in the order of their first use, and left out if they have none. */
static void name_everything(Printer *p)
{
    const VirKernel *kernel = p->kernel;
    Arena *arena = &p->ir->scratch;
    Map values = {.arena = arena}, blocks = {.arena = arena};
    uint32_t unnamed = 0, slots = 0;
    p->value_names = ARENA_ARRAY(arena, const char *, kernel->inst_count);
    p->block_names = ARENA_ARRAY(arena, const char *, kernel->blocks.count);
    p->slot_numbers = ARENA_ARRAY(arena, uint32_t, kernel->slots.count);
    VIR_FOR_EACH (inst, &kernel->body) {
        if (inst->type != IR_VOID || vir_result_count(inst))
            p->value_names[inst->id] = inst->name ? ir_unique_name(&values, inst->name)
                                                  : arena_printf(arena, "%u", unnamed++);
        if (inst->slot && !p->slot_numbers[inst->slot->id])
            p->slot_numbers[inst->slot->id] = ++slots;
        for (unsigned i = 0; i < 2; i++) {
            const VirBlock *block = inst->blocks[i];
            if (block && !p->block_names[block->id])
                p->block_names[block->id] = ir_unique_name(&blocks, block->name);
        }
    }
}

static void begin_line(const Printer *p)
{
    text_printf(p->out, "%*s", (int)(4 + 2 * min_u32(p->depth, DEEPEST_INDENT)), "");
}

static void print_shape(const Printer *p, Shape shape)
{
    if (shape_is_varying(shape))
        text_puts(p->out, "varying");
    else if (shape_is_uniform(p->kernel->geometry, shape))
        text_puts(p->out, "uniform");
    else if (shape.jump)
        text_printf(p->out, "affine(%u, %" PRId64 ", %" PRId64 ")", shape.segment, shape.stride,
                    shape.jump);
    else
        text_printf(p->out, "affine(%u, %" PRId64 ")", shape.segment, shape.stride);
}

/* ---- Declarations ---- */

static void print_slot(const Printer *p, const VirSlot *slot)
{
    begin_line(p);
    text_printf(p->out, "slot $%u ", p->slot_numbers[slot->id] - 1);
    print_shape(p, slot->shape);
    text_printf(p->out, " %s", ir_word(&ir_type_words, slot->type));
    if (!shape_is_varying(slot->likely)) {
        text_puts(p->out, " likely=");
        print_shape(p, slot->likely);
    }
    ir_print_fields(p->out, vir_slot_fields, slot);
    text_puts(p->out, "\n");
}

static void print_declarations(const Printer *p)
{
    bool *is_declared = ARENA_ARRAY(&p->ir->scratch, bool, p->kernel->blocks.count);
    uint32_t slots = 0;
    VIR_FOR_EACH (inst, &p->kernel->body) {
        if (inst->slot && p->slot_numbers[inst->slot->id] > slots) {
            print_slot(p, inst->slot);
            slots++;
        }
    }
    VIR_FOR_EACH (inst, &p->kernel->body) {
        for (unsigned i = 0; i < 2; i++) {
            const VirBlock *block = inst->blocks[i];
            if (!block || is_declared[block->id])
                continue;
            is_declared[block->id] = true;
            begin_line(p);
            text_printf(p->out, "block %s", p->block_names[block->id]);
            ir_print_fields(p->out, vir_block_fields, block);
            text_puts(p->out, "\n");
        }
    }
}

/* ---- Operands ---- */

static void print_lanes(const Printer *p, const VirInst *mask)
{
    for (uint32_t word = 0; word * 64 < p->kernel->geometry->lanes; word++)
        text_printf(p->out, "%s0x%" PRIx64, word ? ", " : "lanes(", mask->lanes[word]);
    text_puts(p->out, ")");
}

static void print_value(const Printer *p, const VirInst *value, IrType implied)
{
    if (!value || !vir_is_constant(value)) {
        const char *name = value ? p->value_names[value->id] : NULL;
        text_printf(p->out, "%%%s", name ? name : "<bad>");
    } else if (value->op == VIR_LANES) {
        print_lanes(p, value);
    } else if (value->type == IR_I1) {
        text_puts(p->out, value->imm ? "all" : "none");
    } else {
        if (value->type != implied)
            text_printf(p->out, "%s ", ir_word(&ir_type_words, value->type));
        ir_print_number(p->out, value->imm, value->type);
    }
}

static const char *block_name(const Printer *p, const VirBlock *block)
{
    return block ? p->block_names[block->id] : "exit";
}

static void print_operands(const Printer *p, const VirInst *inst)
{
    unsigned names = vir_op_info(inst->op).names;
    if (names & HAS_IMM)
        text_printf(p->out, inst->imm > UINT16_MAX ? " #0x%" PRIx64 : " #%" PRIu64, inst->imm);
    if (inst->slot)
        text_printf(p->out, " $%u", p->slot_numbers[inst->slot->id] - 1);
    if (names & HAS_BLOCK)
        text_printf(p->out, " %s", block_name(p, inst->blocks[0]));
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        bool is_address = i == 0 && vir_has_address(inst);
        text_puts(p->out, i || (names & (HAS_SLOT | HAS_BLOCK)) ? ", " : " ");
        text_puts(p->out, is_address ? "[" : "");
        print_value(p, inst->args[i], vir_implied_type(inst, i));
        if (is_address && inst->imm)
            text_printf(p->out, "%+" PRId64, (int64_t)inst->imm);
        text_puts(p->out, is_address ? "]" : "");
    }
    if (inst->op == VIR_FORK)
        text_printf(p->out, ", %s, %s", block_name(p, inst->blocks[0]),
                    block_name(p, inst->blocks[1]));
}

/* ---- Instructions ---- */

static void print_operation(const Printer *p, const VirInst *inst)
{
    if (inst->op < IR_OP_COUNT) {
        IrInst operation = vir_thread_operation(inst);
        ir_print_operation(p->ir, &operation);
        return;
    }
    text_puts(p->out, vir_op_info(inst->op).text);
    if (inst->type != IR_VOID)
        text_printf(p->out, " %s", ir_word(&ir_type_words, inst->type));
}

static void print_attributes(const Printer *p, const VirInst *inst)
{
    if (vir_is_access(inst))
        ir_print_fields(p->out, vir_form_fields, inst);
    if (vir_op_info(inst->op).names & HAS_ACCESS)
        ir_print_fields(p->out, vir_served_access_fields, inst);
    for (unsigned role = 0; role < VIR_ROLE_COUNT; role++) {
        if (!inst->roles[role])
            continue;
        text_printf(p->out, " %s=", ir_word(&vir_role_words, role));
        print_value(p, inst->roles[role], IR_I64);
    }
    ir_print_fields(p->out, vir_inst_fields, inst);
    for (unsigned bit = 0; bit < VIR_FLAG_COUNT; bit++)
        if (inst->flags >> bit & 1)
            text_printf(p->out, " %s", ir_word(&vir_flag_words, bit));
    if (inst->site != p->ir->site)
        text_printf(p->out, " !%u", inst->site);
    p->ir->site = inst->site;
}

static void print_fault(const Printer *p, const VirInst *inst)
{
    if (!p->fault || p->fault->inst != inst)
        return;
    begin_line(p);
    text_printf(p->out, "^^^ error: %s\n", p->fault->message);
}

static void print_body(Printer *p, const VirBody *body);

static void print_inst(Printer *p, const VirInst *inst)
{
    begin_line(p);
    if (p->value_names[inst->id])
        text_printf(p->out, "%%%s = ", p->value_names[inst->id]);
    if (inst->type != IR_VOID) {
        print_shape(p, inst->shape);
        text_puts(p->out, " ");
    }
    print_operation(p, inst);
    print_operands(p, inst);
    print_attributes(p, inst);
    text_puts(p->out, inst->bodies ? " {\n" : "\n");
    print_fault(p, inst);
    if (!inst->bodies)
        return;
    print_body(p, &inst->bodies[0]);
    if (vir_op_info(inst->op).bodies > 1 && inst->bodies[1].first) {
        text_printf(p->out, " %s {\n", vir_second_body_word(inst->op));
        print_body(p, &inst->bodies[1]);
    }
    text_puts(p->out, "\n");
}

/* With its closing brace. */
static void print_body(Printer *p, const VirBody *body)
{
    p->depth++;
    for (const VirInst *inst = body->first; inst; inst = inst->next)
        print_inst(p, inst);
    p->depth--;
    begin_line(p);
    text_puts(p->out, "}");
}

void vir_print(IrPrinter *printer, const VirKernel *kernel, const VirFault *fault)
{
    Printer p = {printer, printer->out, kernel, .fault = fault};
    name_everything(&p);
    begin_line(&p);
    text_puts(p.out, "vector");
    ir_print_fields(p.out, vir_kernel_fields, kernel);
    text_puts(p.out, " {\n");
    print_fault(&p, NULL);
    p.depth++;
    print_declarations(&p);
    p.depth--;
    print_body(&p, &kernel->body);
    text_puts(p.out, "\n");
}
