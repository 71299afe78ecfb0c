#include "assembler/ir/print.h"

#include <inttypes.h>
#include <string.h>

#include "assembler/ir/fields.h"

enum { COMMENT_COLUMN = 52, LARGEST_DECIMAL = 0xffff, IMAGE_BYTES_IN_A_LINE = 32 };

/* ---- Names ---- */

const char *ir_unique_name(Map *taken, const char *wanted)
{
    uint32_t *suffix = map_get_string(taken, wanted);
    const char *name = wanted;
    while (suffix && map_get_string(taken, name))
        name = arena_printf(taken->arena, "%s.%u", wanted, ++*suffix);
    map_put_string(taken, name, ARENA_NEW(taken->arena, uint32_t));
    return name;
}

IrPrinter ir_printer_new(Text *out, const IrModule *module)
{
    IrPrinter printer = {.out = out, .module = module};
    Map taken = {.arena = &printer.scratch};
    printer.func_names = ARENA_ARRAY(taken.arena, const char *, module->funcs.count);
    printer.variable_names = ARENA_ARRAY(taken.arena, const char *, module->variables.count);
    VEC_FOR_EACH (fn, &module->funcs)
        printer.func_names[(*fn)->index] = ir_unique_name(&taken, (*fn)->name);
    for (uint32_t i = 0; i < module->variables.count; i++)
        printer.variable_names[i] = ir_unique_name(&taken, module->variables.items[i].name);
    return printer;
}

void ir_printer_free(IrPrinter *printer)
{
    arena_free(&printer->scratch);
}

static bool *find_used(Arena *arena, const IrFunc *fn)
{
    bool *is_used = ARENA_ARRAY(arena, bool, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            for (uint32_t i = 0; i < inst->arg_count; i++)
                if (inst->args[i])
                    is_used[inst->args[i]->id] = true;
    return is_used;
}

static void name_values(IrPrinter *printer, const IrFunc *fn)
{
    Arena *arena = &printer->scratch;
    Map values = {.arena = arena}, blocks = {.arena = arena};
    const bool *is_used = find_used(arena, fn);
    uint32_t unnamed = 0;
    printer->value_names = ARENA_ARRAY(arena, const char *, fn->inst_count);
    printer->block_names = ARENA_ARRAY(arena, const char *, fn->blocks.count);
    IR_FOR_EACH_BLOCK (block, fn) {
        printer->block_names[block->id] = block->name ? ir_unique_name(&blocks, block->name)
                                                      : arena_printf(arena, "b%u", block->id);
        IR_FOR_EACH_INST (inst, block) {
            bool needs_name = inst->type != IR_VOID || is_used[inst->id];
            if (needs_name && inst->op != IR_CONST)
                printer->value_names[inst->id] = inst->name ? ir_unique_name(&values, inst->name)
                                                            : arena_printf(arena, "%u", unnamed++);
        }
    }
}

/* ---- Instructions ---- */

static const char *or_bad(const char *name)
{
    return name ? name : "<bad>";
}

static const char *name_at(const char *const *names, uint32_t count, uint64_t index)
{
    return or_bad(index < count ? names[index] : NULL);
}

static const char *block_name(const IrPrinter *printer, const IrBlock *block)
{
    return name_at(printer->block_names, printer->fn->blocks.count, block->id);
}

void ir_print_number(Text *out, uint64_t bits, IrType type)
{
    int64_t value = type > IR_I1 ? sign_extend(bits, ir_type_bits(type)) : (int64_t)bits;
    if (value >= -LARGEST_DECIMAL && value <= LARGEST_DECIMAL)
        text_printf(out, "%" PRId64, value);
    else
        text_printf(out, "0x%" PRIx64, bits);
}

/* A constant shows its type unless that is `implied`. */
static void print_value(const IrPrinter *printer, const IrInst *value, IrType implied)
{
    if (!value || value->op != IR_CONST) {
        text_printf(printer->out, "%%%s", or_bad(value ? printer->value_names[value->id] : NULL));
        return;
    }
    if (value->type != implied)
        text_printf(printer->out, "%s ", or_bad(ir_word(&ir_type_words, value->type)));
    ir_print_number(printer->out, value->imm, value->type);
}

static void print_modifier(Text *out, const IrWords *words, unsigned value, bool is_shown)
{
    if (is_shown)
        text_printf(out, ".%s", or_bad(ir_word(words, value)));
}

static void print_access(Text *out, const IrInst *inst)
{
    IrAccess access = inst->access;
    print_modifier(out, &ir_atomic_words, access.atomic, access.atomic || inst->op == IR_ATOMIC);
    print_modifier(out, &ir_order_words, access.order, access.order != IR_PLAIN);
    print_modifier(out, &ir_scope_words, access.scope, access.order > IR_VOLATILE);
    print_modifier(out, &ir_space_words, access.space, access.space != IR_SPACE_GENERIC);
    print_modifier(out, &ir_count_words, access.count, access.count > 1);
    if (access.is_hidden)
        text_puts(out, ".hidden");
}

static void print_type(Text *out, const IrInst *inst)
{
    IrType type = IR_VOID;
    if (ir_is_access(inst))
        type = (IrType)inst->access.element;
    else if (ir_fixed_type(inst, &type) && type == inst->type)
        return;
    else
        type = inst->type;
    text_printf(out, " %s", or_bad(ir_word(&ir_type_words, type)));
}

static void print_immediate(const IrPrinter *printer, const IrInst *inst)
{
    Text *out = printer->out;
    const IrModule *module = printer->module;
    IrImmediate kind = ir_op_info[inst->op].immediate;
    switch (kind) {
    case IMM_NONE:
    case IMM_CONSTANT:
    case IMM_OFFSET: break;
    case IMM_NUMBER: text_printf(out, " #%" PRIu64, inst->imm); break;
    case IMM_BITS: text_printf(out, " #0x%" PRIx64, inst->imm); break;
    case IMM_VARIABLE: text_printf(out, " $%" PRIu64, inst->imm); break;
    case IMM_SYMBOL:
        text_printf(out, " @%s",
                    name_at(printer->variable_names, module->variables.count, inst->imm));
        break;
    case IMM_FUNCTION:
        text_printf(out, " @%s", name_at(printer->func_names, module->funcs.count, inst->imm));
        break;
    case IMM_SERVICE:
        text_printf(out, " %s", or_bad(ir_word(&ir_service_words, inst->service)));
        if (inst->imm)
            text_printf(out, inst->imm > LARGEST_DECIMAL ? " #0x%" PRIx64 : " #%" PRIu64,
                        inst->imm);
        break;
    default: text_printf(out, " %s", or_bad(ir_word(ir_immediate_words(kind), inst->imm))); break;
    }
}

void ir_print_operation(const IrPrinter *printer, const IrInst *inst)
{
    text_puts(printer->out, ir_op_info[inst->op].text);
    if (ir_is_access(inst) || inst->op == IR_FENCE)
        print_access(printer->out, inst);
    print_type(printer->out, inst);
    print_immediate(printer, inst);
}

static void print_operand(const IrPrinter *printer, const IrInst *inst, uint32_t index)
{
    Text *out = printer->out;
    bool is_address = index == 0 && ir_is_access(inst);
    bool is_incoming = inst->op == IR_PHI && index < inst->block->preds.count;
    text_puts(out, is_address || is_incoming ? "[" : "");
    print_value(printer, inst->args[index], inst->args[0] ? ir_operand_type(inst, index) : IR_VOID);
    if (is_address && inst->imm)
        text_printf(out, "%+" PRId64, (int64_t)inst->imm);
    if (is_incoming)
        text_printf(out, ", %s", block_name(printer, inst->block->preds.items[index]));
    text_puts(out, is_address || is_incoming ? "]" : "");
}

static void print_inst(IrPrinter *printer, const IrInst *inst)
{
    Text *out = printer->out;
    text_puts(out, "    ");
    if (printer->value_names[inst->id])
        text_printf(out, "%%%s = ", printer->value_names[inst->id]);
    ir_print_operation(printer, inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        text_puts(out, i ? ", " : " ");
        print_operand(printer, inst, i);
    }
    for (uint32_t i = 0; inst == inst->block->last && i < inst->block->succ_count; i++)
        text_printf(out, "%s%s", i + inst->arg_count ? ", " : " ",
                    block_name(printer, inst->block->succs[i]));
    if (inst->site != printer->site)
        text_printf(out, " !%u", inst->site);
    printer->site = inst->site;
}

void ir_begin_comment(const IrPrinter *printer)
{
    Text *out = printer->out;
    size_t column = 0;
    while (column < min_u64(out->length, COMMENT_COLUMN) &&
           out->bytes[out->length - column - 1] != '\n')
        column++;
    text_printf(out, "%*s ; ", (int)(COMMENT_COLUMN - column), "");
}

/* ---- Functions ---- */

static void print_fault(Text *out, const IrFault *fault, const IrBlock *block, const IrInst *inst)
{
    if (fault && fault->block == block && fault->inst == inst)
        text_printf(out, "    ^^^ error: %s\n", fault->message);
}

static void print_block(IrPrinter *printer, const IrBlock *block, const IrAnnotations *annotations)
{
    Text *out = printer->out;
    text_printf(out, "%s:", block_name(printer, block));
    ir_print_fields(out, ir_block_fields, block);
    text_puts(out, "\n");
    print_fault(out, annotations->fault, block, NULL);
    IR_FOR_EACH_INST (inst, block) {
        if (inst->op != IR_CONST) {
            print_inst(printer, inst);
            if (annotations->after_inst)
                annotations->after_inst(printer, annotations->state, inst);
            text_puts(out, "\n");
        }
        print_fault(out, annotations->fault, block, inst);
    }
}

static void print_objects(const IrPrinter *printer, const IrFunc *fn)
{
    Text *out = printer->out;
    VEC_FOR_EACH (param, &fn->params) {
        text_puts(out, "    param");
        ir_print_fields(out, ir_param_fields, param);
        ir_begin_comment(printer);
        text_printf(out, "at offset %u\n", param->offset);
    }
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        text_printf(out, "    local #%u", i);
        ir_print_fields(out, ir_local_fields, &fn->locals.items[i]);
        text_puts(out, "\n");
    }
    VEC_FOR_EACH (term, &fn->terms) {
        text_puts(out, "    term");
        ir_print_fields(out, ir_term_fields, term);
        text_puts(out, "\n");
    }
}

void ir_print_func(IrPrinter *printer, const IrFunc *fn, const IrAnnotations *annotations)
{
    Text *out = printer->out;
    text_printf(out, "\n%s @%s", fn->is_kernel ? "kernel" : "function",
                printer->func_names[fn->index]);
    ir_print_fields(out, fn->is_kernel ? ir_kernel_fields : ir_function_fields, fn);
    if (!fn->is_kernel && !fn->blocks.count) {
        text_puts(out, "\n");
        return;
    }
    text_puts(out, " {\n");
    printer->fn = fn;
    printer->site = fn->site;
    name_values(printer, fn);
    print_objects(printer, fn);
    if (annotations->before_body)
        annotations->before_body(printer, annotations->state);
    print_fault(out, annotations->fault, NULL, NULL);
    for (uint32_t id = 0; !annotations->omits_body && id < fn->blocks.count; id++)
        print_block(printer, fn->blocks.items[id], annotations);
    text_puts(out, "}\n");
}

/* ---- The module ---- */

static void print_variable(const IrPrinter *printer, uint32_t index)
{
    Text *out = printer->out;
    const IrVariable *variable = &printer->module->variables.items[index];
    text_printf(out, "%s @%s", ir_word(&ir_space_words, variable->space),
                printer->variable_names[index]);
    ir_print_fields(out, ir_variable_fields, variable);
    for (uint64_t i = 0; i < variable->image_size; i++) {
        bool ends_line = (i + 1) % IMAGE_BYTES_IN_A_LINE == 0 || i + 1 == variable->image_size;
        text_printf(out, "%s%02x%s", i % IMAGE_BYTES_IN_A_LINE ? "" : "\n    bytes \"",
                    variable->image[i], ends_line ? "\"" : "");
    }
    VEC_FOR_EACH (relocation, &variable->relocations) {
        const char **names =
            relocation->is_function ? printer->func_names : printer->variable_names;
        text_printf(out, "\n    relocation @%s", names[relocation->target]);
        ir_print_fields(out, ir_relocation_fields, relocation);
    }
    text_puts(out, "\n");
}

void ir_print_head(IrPrinter *printer)
{
    const IrModule *module = printer->module;
    text_puts(printer->out, "module ");
    ir_print_string(printer->out, module->files.items[0]);
    ir_print_fields(printer->out, ir_module_fields, module);
    text_puts(printer->out, module->variables.count ? "\n\n" : "\n");
    for (uint32_t i = 0; i < module->variables.count; i++)
        print_variable(printer, i);
}

void ir_print_sites(IrPrinter *printer)
{
    Text *out = printer->out;
    const IrModule *module = printer->module;
    if (module->files.count > 1 || module->sites.count > 1)
        text_puts(out, "\n");
    for (uint32_t file = 1; file < module->files.count; file++) {
        text_printf(out, "file %u ", file);
        ir_print_string(out, module->files.items[file]);
        text_puts(out, "\n");
    }
    for (uint32_t site = 1; site < module->sites.count; site++) {
        const IrFunc *callee = map_get(&module->callees, &site, sizeof site);
        text_printf(out, "site !%u", site);
        if (callee)
            text_printf(out, " calls @%s", printer->func_names[callee->index]);
        ir_print_fields(out, ir_site_fields, &module->sites.items[site]);
        text_puts(out, "\n");
    }
}
