/* When each warp takes a row of a matrix, they all load the same vector, shuffle it into lanes and
 * convert it. The first to do so keeps the result for the others, in a direct-mapped table. */
#include <assert.h>
#include <stdlib.h>

#include "assembler/vector_opt/passes.h"

enum { MOST_MEMO_BYTES = 128 << 10, MOST_ENTRIES = 32, FEWEST_ENTRIES = 4, LOOKUP_COST = 8 };

/* A load, and the values that follow from it and from constants alone. */
typedef struct Slice {
    VirInst *load;
    VirInsts derived; /* in order, beginning with the load */
    VirInsts kept;    /* those of them that other code uses */
    uint32_t entry_bytes;
} Slice;

static bool is_candidate(const VirInst *inst)
{
    return (inst->flags & VIR_COMMON) && inst->op == IR_LOAD && inst->access.count > 1 &&
           inst->mask && vir_is_full(inst->mask) && !inst->twist && !inst->base &&
           inst->args[0]->shape.stride && !(inst->body->owner->flags & VIR_SPECULATES);
}

static bool follows_from(const VirInst *inst, const VirInst *const *load_of, const VirInst *load)
{
    bool is_operation = inst->op == IR_RESULT || vir_is_arithmetic(inst);
    if (!is_operation || inst->type == IR_I1 || !shape_is_varying(inst->shape))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (inst->args[i]->op != IR_CONST && load_of[inst->args[i]->id] != load)
            return false;
    return true;
}

static uint32_t vector_bytes(const VirKernel *kernel, const VirInst *value)
{
    return kernel->geometry->lanes * ir_type_bytes(value->type);
}

static Slice find_slice(VirKernel *kernel, VirInst *load)
{
    Arena scratch = {0};
    const VirInst **load_of = ARENA_ARRAY(&scratch, const VirInst *, kernel->inst_count);
    bool *is_kept = ARENA_ARRAY(&scratch, bool, kernel->inst_count);
    Slice slice = {.load = load};
    assert(load);
    for (VirInst *inst = load; inst; inst = vir_next(inst, load->body)) {
        if (inst == load || (inst->body == load->body && follows_from(inst, load_of, load))) {
            load_of[inst->id] = load;
            VEC_PUSH(kernel->arena, &slice.derived, inst);
            continue;
        }
        for (uint32_t i = 0; i < vir_operand_count(inst); i++) {
            VirInst *used = *vir_operand(inst, i);
            if (used && load_of[used->id] && !is_kept[used->id]) {
                is_kept[used->id] = true;
                VEC_PUSH(kernel->arena, &slice.kept, used);
                slice.entry_bytes += vector_bytes(kernel, used);
            }
        }
    }
    slice.kept.count = is_kept[load->id] ? 0 : slice.kept.count;
    arena_free(&scratch);
    return slice;
}

/* In instructions for each native vector. */
static bool is_worth_keeping(const VirKernel *kernel, const Slice *slice)
{
    const VirInst *load = slice->load;
    uint32_t cost = slice->derived.count + load->access.count;
    cost += vir_is_irregular(load->form) ? kernel->native_lanes : 0;
    return slice->kept.count && cost >= 2 * slice->kept.count + LOOKUP_COST &&
           load->args[0]->shape.segment == kernel->geometry->lanes;
}

/* ---- The table ---- */

/* Makes `inst` an access to the memo, of one value for the group or of one for each lane. */
static void access_memo(VirKernel *kernel, VirInst *inst, VirInst *address, uint32_t offset,
                        IrType type)
{
    inst->args[0] = address;
    inst->imm = offset;
    inst->access = (IrAccess){.space = IR_SPACE_MEMO, .element = (uint8_t)type, .count = 1};
    inst->form = address->shape.stride ? VIR_FORM_VECTOR : VIR_FORM_SCALAR;
    inst->mask = vir_bool(kernel, true);
    inst->flags = VIR_ALIGNED;
}

static void store_in_memo(const VirBuilder *b, VirInst *address, uint32_t offset, VirInst *value)
{
    VirInst *store = vir_emit(b, IR_STORE, IR_VOID, VIR_VARYING, 2, (VirInst *[]){address, value});
    access_memo(b->kernel, store, address, offset, value->type);
}

static VirInst *lanes_of_entry(const VirBuilder *b, VirInst *entry, const VirInst *value)
{
    return vir_restride(b, entry, b->kernel->geometry->lanes, ir_type_bytes(value->type));
}

/* A tag is the complement of the first lane's address. Zero matches nothing, and so serves for
 * addresses that wrap. */
static void memoise(VirKernel *kernel, const Slice *slice, uint32_t entries, uint32_t tags)
{
    VirBuilder b = vir_before(kernel, slice->load);
    VirInst *address = slice->load->args[0], *first = vir_firsts(&b, address);
    VirInst *is_whole = vir_not(&b, vir_wraps(&b, address));
    uint64_t span = (uint64_t)llabs(address->shape.stride) * kernel->geometry->lanes;
    VirInst *number =
        vir_binary_imm(&b, IR_AND, vir_binary_imm(&b, IR_UDIV, first, span), entries - 1);
    VirInst *entry = vir_binary_imm(&b, IR_MUL, number, slice->entry_bytes);
    VirInst *place = vir_binary_imm(&b, IR_MUL, number, sizeof(uint64_t));
    VirInst *tag = vir_select(&b, is_whole, vir_binary_imm(&b, IR_XOR, first, UINT64_MAX),
                              vir_const(kernel, IR_I64, 0));
    VirInst *found = vir_emit(&b, IR_LOAD, IR_I64, vir_uniform(kernel), 1, &place);
    access_memo(kernel, found, place, tags, IR_I64);
    VirInst *guard =
        vir_statement(&b, VIR_IF, vir_and(&b, is_whole, vir_binary(&b, IR_EQ, found, tag)));
    guard->flags = VIR_RARE;

    VirBuilder miss = vir_within(kernel, guard, 1);
    VEC_FOR_EACH (each, &slice->derived) {
        VirInst *copy = (*each)->copy = vir_place(&miss, vir_clone_inst(kernel, *each));
        for (uint32_t i = 0; *each != slice->load && i < copy->arg_count; i++)
            copy->args[i] = copy->args[i]->op == IR_CONST ? copy->args[i] : copy->args[i]->copy;
        copy->flags &= ~(unsigned)VIR_COMMON;
    }
    store_in_memo(&miss, place, tags, tag);
    uint32_t offset = kernel->memo_bytes;
    VEC_FOR_EACH (each, &slice->kept) {
        VirInst *value = *each;
        store_in_memo(&miss, lanes_of_entry(&miss, entry, value), offset, value->copy);
        b = vir_before(kernel, value);
        VirInst *lanes = lanes_of_entry(&b, entry, value);
        vir_reset_inst(kernel, value, IR_LOAD, 1);
        access_memo(kernel, value, lanes, offset, value->type);
        offset += vector_bytes(kernel, value);
    }
    VEC_FOR_EACH (each, &slice->derived)
        if ((*each)->access.space != IR_SPACE_MEMO)
            vir_remove(*each);
    kernel->memo_bytes += entries * slice->entry_bytes;
}

bool vopt_memoise(VirKernel *kernel)
{
    /* The memo lasts as long as the call that runs a batch of blocks. */
    if (kernel->plan->has_region_functions || kernel->memo_bytes)
        return false;
    VirInsts loads = vir_find_all(kernel, is_candidate);
    VEC(Slice) slices = {0};
    uint32_t bytes = 0, entries = MOST_ENTRIES;
    VEC_FOR_EACH (load, &loads) {
        Slice slice = find_slice(kernel, *load);
        if (!is_worth_keeping(kernel, &slice) ||
            (bytes + slice.entry_bytes) * FEWEST_ENTRIES > MOST_MEMO_BYTES)
            continue;
        VEC_PUSH(kernel->arena, &slices, slice);
        bytes += slice.entry_bytes;
    }
    while (entries * bytes > MOST_MEMO_BYTES)
        entries /= 2;
    uint32_t table_bytes = entries * sizeof(uint64_t);
    kernel->memo_bytes = kernel->memo_tag_bytes =
        (uint32_t)align_up((size_t)slices.count * table_bytes, VECT_LINE_BYTES);
    for (uint32_t i = 0; i < slices.count; i++)
        memoise(kernel, &slices.items[i], entries, i * table_bytes);
    return slices.count != 0;
}
