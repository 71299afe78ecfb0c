#include <inttypes.h>

#include "assembler/ir/ir.h"

static const char *const type_names[] = {"void", "i1", "i8", "i16", "i32", "i64"};
static const char *const space_names[] = {"generic", "global", "const", "shared",
                                          "local",   "param",  "tally"};
static const char *const order_names[] = {"",         ".volatile", ".relaxed", ".acquire",
                                          ".release", ".acq_rel",  ".seq_cst"};
static const char *const scope_names[] = {".block", ".device", ".system"};
static const char *const atomic_names[] = {"add",  "and",      "or",   "xor",  "umin", "umax",
                                           "smin", "smax",     "inc",  "dec",  "exch", "cas",
                                           "fadd", "fadd.ftz", "hadd", "bfadd"};
static const char *const special_names[IR_SPECIAL_COUNT] = {"tid.x",
                                                            "tid.y",
                                                            "tid.z",
                                                            "ntid.x",
                                                            "ntid.y",
                                                            "ntid.z",
                                                            "ctaid.x",
                                                            "ctaid.y",
                                                            "ctaid.z",
                                                            "nctaid.x",
                                                            "nctaid.y",
                                                            "nctaid.z",
                                                            "thread",
                                                            "sm_id",
                                                            "sm_count",
                                                            "grid_id",
                                                            "env1",
                                                            "env2",
                                                            "static_shared_bytes",
                                                            "dynamic_shared_bytes",
                                                            "local_bytes"};
static const char *const wait_names[] = {"", " after poll", " after warp", " after barrier",
                                         " after arrive"};

static void print_access(Text *out, const IrInst *inst)
{
    IrAccess access = inst->access;
    if (inst->op == IR_ATOMIC)
        text_printf(out, ".%s", atomic_names[access.atomic]);
    text_printf(out, "%s%s", order_names[access.order],
                access.order > IR_VOLATILE ? scope_names[access.scope] : "");
    if (inst->op == IR_FENCE)
        return;
    text_printf(out, ".%s", space_names[access.space]);
    if (access.count > 1)
        text_printf(out, ".v%u.%s", access.count, type_names[access.element]);
    if (inst->imm)
        text_printf(out, " %+" PRId64, (int64_t)inst->imm);
}

static void print_details(Text *out, const IrModule *module, const IrInst *inst)
{
    switch (inst->op) {
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
    case IR_FENCE: print_access(out, inst); break;
    case IR_CONST:
        text_printf(out, inst->imm < 0x10000 ? " %" PRIu64 : " 0x%" PRIx64, inst->imm);
        break;
    case IR_SPECIAL: text_printf(out, " %s", special_names[inst->imm]); break;
    case IR_SYMBOL: text_printf(out, " %s", module->variables.items[inst->imm].name); break;
    case IR_WINDOW: text_printf(out, " %s", space_names[inst->imm]); break;
    case IR_FUNCTION:
    case IR_CALL: text_printf(out, " %s", module->funcs.items[inst->imm]->name); break;
    case IR_REDUCE: text_printf(out, ".%s", ir_op_info[inst->imm].text); break;
    case IR_SERVICE:
        text_printf(out, " %s #%" PRIu64, cubin_service_info[inst->service].text, inst->imm);
        break;
    case IR_LOCAL:
    case IR_FROUND:
    case IR_FCMP:
    case IR_RESULT:
    case IR_ARG:
    case IR_VAR_GET:
    case IR_VAR_SET: text_printf(out, " #%" PRIu64, inst->imm); break;
    default: break;
    }
}

void ir_print_inst(Text *out, const IrModule *module, const IrInst *inst)
{
    text_printf(out, "    %%%u = %s %s", inst->id, type_names[inst->type],
                ir_op_info[inst->op].text);
    print_details(out, module, inst);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        text_printf(out, "%s %%%u", i ? "," : "", inst->args[i]->id);
    for (uint32_t i = 0; inst == inst->block->last && i < inst->block->succ_count; i++)
        text_printf(out, " b%u", inst->block->succs[i]->id);
}

void ir_print_label(Text *out, const IrBlock *block)
{
    text_printf(out, "b%u:%s%s", block->id, block->starts_region ? " region" : "",
                wait_names[block->wait]);
    VEC_FOR_EACH (pred, &block->preds)
        text_printf(out, "%s b%u", pred == block->preds.items ? " from" : "", (*pred)->id);
}

void ir_print_func(Text *out, const IrFunc *fn)
{
    text_printf(out, "%s %s\n", fn->is_kernel ? "kernel" : "function", fn->name);
    IR_FOR_EACH_BLOCK (block, fn) {
        ir_print_label(out, block);
        text_puts(out, "\n");
        IR_FOR_EACH_INST (inst, block) {
            ir_print_inst(out, fn->module, inst);
            text_puts(out, "\n");
        }
    }
}

void ir_print_module(Text *out, const IrModule *module)
{
    VEC_FOR_EACH (variable, &module->variables)
        text_printf(out, "%s %s, %" PRIu64 " bytes\n", space_names[variable->space], variable->name,
                    variable->size);
    VEC_FOR_EACH (fn, &module->funcs)
        ir_print_func(out, *fn);
}
