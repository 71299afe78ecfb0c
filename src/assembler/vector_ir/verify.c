#include "assembler/vector_ir/verify.h"

#include "assembler/ir/matrix.h"
#include "format/cubin/check_hooks.h"
#include "format/cubin/images.h"

/* What an instruction is inside. */
enum { IN_REGION = 1, IN_BLOCK = 2, IN_GROUP = 4, IN_LANE = 8 };
enum { IN_THREADS = IN_REGION | IN_BLOCK | IN_GROUP };

enum { WIDEST_STRIDE = 128 };

typedef struct Verifier {
    const VirKernel *kernel;
    Arena scratch;
    bool *is_in_scope;       /* by VirInst.id */
    bool *is_label_in_scope; /* by VirBlock.id */
} Verifier;

static bool is_uniform_of(const Verifier *v, const VirInst *value, IrType type)
{
    return value->type == type && vir_is_uniform(v->kernel, value);
}

/* ---- Shapes, slots and blocks ---- */

static bool is_possible(const Verifier *v, Shape shape, IrType type)
{
    uint32_t lanes = v->kernel->geometry->lanes;
    if (shape_is_varying(shape))
        return !shape.stride && !shape.jump;
    bool fits_group = is_power_of_two(shape.segment) && shape.segment <= lanes &&
                      lanes / shape.segment <= VIR_MOST_PARTS;
    return fits_group && (!shape.jump || type == IR_I64) && (!shape.stride || type > IR_I1);
}

static bool is_in_frame(const Verifier *v, uint64_t offset, uint64_t bytes)
{
    return offset + bytes <= v->kernel->frame_bytes;
}

static const char *find_slot_fault(const Verifier *v, const VirSlot *slot)
{
    if (!slot->type || !is_possible(v, slot->shape, slot->type) ||
        !is_possible(v, slot->likely, slot->type))
        return "this slot has an impossible type or shape";
    if ((slot->is_masked || slot->home == VIR_IN_COLUMN) && !shape_is_varying(slot->shape))
        return "a masked slot, or a column, must be varying";
    uint64_t scalars =
        v->kernel->geometry->lanes / slot->shape.segment * (slot->shape.jump ? 2 : 1);
    uint64_t bytes = scalars * ir_type_bytes(slot->type);
    if (slot->home == VIR_IN_TILES && slot->offset + bytes > v->kernel->tile_bytes)
        return "this slot lies beyond the tiles' memory";
    bool overflows = !is_in_frame(v, slot->offset, bytes);
    return slot->home == VIR_IN_FRAME && overflows ? "this slot lies beyond the frame" : NULL;
}

static const char *find_slot_use_fault(const Verifier *v, const VirInst *inst)
{
    const VirSlot *slot = inst->slot;
    const VirInst *value = inst->arg_count ? inst->args[0] : inst;
    const char *message = find_slot_fault(v, slot);
    if (message || inst->op == VIR_FORGET)
        return message || slot->home == VIR_IN_REGISTERS ? message : "only registers are forgotten";
    if (inst->op == VIR_ADDRESS)
        return vir_is_in_memory(slot) ? NULL : "only a slot in memory has an address";
    if (value->type != slot->type)
        return "this value and its slot have different types";
    if (inst->op == VIR_LANE_GET || inst->op == VIR_LANE_SET)
        return slot->home == VIR_IN_COLUMN ? NULL : "a lane can index only a column";
    if (inst->op == VIR_GET)
        return shape_equal(inst->shape, slot->shape) ? NULL : "a slot is read in its own shape";
    if (slot->is_masked != (inst->mask != NULL))
        return "a slot is set under a mask just if it is masked";
    return value->shape.segment >= slot->shape.segment ? NULL
                                                       : "this value varies more than its slot";
}

static bool waits_as_flag(const VirBlock *block)
{
    return block->kind == VIR_BLOCK_UNIFORM || block->kind == VIR_REGION_WHOLE;
}

static bool suits_block(const Verifier *v, const VirInst *inst, const VirBlock *block)
{
    bool is_plain = block->kind == VIR_BLOCK_UNIFORM || block->kind == VIR_BLOCK_MASKED;
    bool gives_mask = block->kind != VIR_BLOCK_UNIFORM;
    bool has_right_result = gives_mask
                                ? inst->type == IR_I1 && shape_is_varying(inst->shape)
                                : inst->type == IR_VOID && !(inst->bodies && inst->bodies[1].first);
    switch (inst->op) {
    case VIR_REGION: return vir_is_region(block);
    case VIR_SEND:
        if (waits_as_flag(block))
            return !inst->mask && inst->arg_count == 1 && is_uniform_of(v, inst->args[0], IR_I1);
        return block->kind != VIR_BLOCK_LABEL && inst->mask && !inst->arg_count;
    case VIR_ENTER: return block->kind != VIR_BLOCK_LABEL && has_right_result;
    case VIR_LOOP: return is_plain && has_right_result;
    case VIR_ARRIVED: return block->kind == VIR_BLOCK_MASKED && has_right_result;
    case VIR_CLEAR: return is_plain;
    case VIR_LABEL: return block->kind == VIR_BLOCK_LABEL && inst->body->owner->op == VIR_FOR_LANES;
    default: return block->kind == VIR_BLOCK_LABEL && v->is_label_in_scope[block->id];
    }
}

static const char *find_block_fault(const Verifier *v, const VirInst *inst)
{
    const VirKernel *kernel = v->kernel;
    const VirBlock *block = inst->blocks[0];
    if (!block || !suits_block(v, inst, block))
        return "this instruction does not suit its block";
    if (!vir_is_region(block))
        return NULL;
    if (block->number >= kernel->regions.count || kernel->regions.items[block->number] != block)
        return "this region has no code";
    if ((block->kind == VIR_REGION_INDEPENDENT) != kernel->plan->is_independent)
        return "this region's schedule is not the plan's";
    bool overflows = !is_in_frame(v, block->offset, kernel->geometry->lanes / 8);
    return block->kind == VIR_REGION_PENDING && overflows ? "this mask lies beyond the frame"
                                                          : NULL;
}

/* ---- Operands ---- */

static const char *find_operand_fault(const Verifier *v, const VirInst *inst)
{
    int wanted = vir_op_info(inst->op).args;
    if (wanted != VIR_ANY_ARGS && (uint32_t)wanted != inst->arg_count)
        return "this instruction has the wrong number of operands";
    for (uint32_t i = 0; i < vir_operand_count(inst); i++) {
        const VirInst *value = *vir_operand((VirInst *)inst, i);
        if (!value && i < VIR_ROLE_COUNT)
            continue;
        if (!value || !(vir_is_constant(value) || v->is_in_scope[value->id]))
            return "an operand is not defined earlier in this body, or one around it";
        if ((value->type == IR_VOID) != (inst->op == IR_RESULT && i >= VIR_ROLE_COUNT))
            return "an operand of this instruction has the wrong type";
    }
    return NULL;
}

static bool needs_mask(const VirInst *inst, unsigned place)
{
    if (inst->op >= IR_OP_COUNT)
        return (vir_op_info(inst->op).names & HAS_MASK) ||
               (inst->op == VIR_CHECK_ALIGNMENT && !(place & IN_LANE));
    return !vir_is_pure(inst) && inst->op != IR_RESULT && inst->form != VIR_FORM_ONE_LANE;
}

static const char *find_role_fault(const Verifier *v, const VirInst *inst, unsigned place)
{
    if (inst->mask ? inst->mask->type != IR_I1 : needs_mask(inst, place))
        return "this instruction needs a mask, of type i1";
    const VirInst *distances[] = {inst->base, inst->ahead, inst->per_block, inst->per_trip};
    for (size_t i = 0; i < ARRAY_LEN(distances); i++)
        if (distances[i] && !is_uniform_of(v, distances[i], IR_I64))
            return "a base or a distance must be a uniform i64";
    if (inst->twist && !is_uniform_of(v, inst->twist, IR_I32))
        return "a twist must be a uniform i32";
    bool is_bad_witness = inst->witness && shape_is_varying(inst->witness->shape);
    return is_bad_witness ? "a witness cannot be varying" : NULL;
}

/* ---- The thread IR's operations ---- */

static const char *find_thread_type_fault(Verifier *v, const VirInst *inst)
{
    IrInst operation = vir_thread_operation(inst);
    IrInst types[IR_I64 + 1] = {0}, *few[IR_MOST_PURE_ARGS];
    operation.arg_count = inst->arg_count;
    operation.args = inst->arg_count <= ARRAY_LEN(few)
                         ? few
                         : ARENA_ARRAY(&v->scratch, IrInst *, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        operation.args[i] = &types[inst->args[i]->type];
        operation.args[i]->type = inst->args[i]->type;
    }
    return ir_find_operation_fault(v->kernel->plan->fn, &operation);
}

static bool form_suits_address(const Verifier *v, const VirInst *access, unsigned place)
{
    Shape shape = access->args[0]->shape;
    int64_t bytes = ir_access_bytes(access->access);
    bool is_atomic = access->op == IR_ATOMIC, is_simple = vect_is_simple_atomic(access->access);
    bool is_whole =
        access->form != VIR_FORM_ONE_LANE && vir_is_full(access->mask) && access->access.count == 1;
    switch (access->form) {
    case VIR_FORM_CALL: return true;
    case VIR_FORM_SCALAR:
        return !is_atomic && !shape_is_varying(shape) && !shape.stride &&
               (access->op == IR_LOAD || shape.segment == v->kernel->geometry->lanes);
    case VIR_FORM_VECTOR: return !is_atomic && (shape.stride == bytes || shape.stride == -bytes);
    case VIR_FORM_STRIDED:
        return !is_atomic && shape.stride > 0 && shape.stride % bytes == 0 &&
               shape.stride <= vir_widest_stride(access);
    case VIR_FORM_GATHER: return !is_atomic;
    case VIR_FORM_RECORDS:
        return access->op == IR_LOAD || (!is_atomic && vir_is_full(access->mask));
    case VIR_FORM_VECTOR_RUNS:
        return !is_atomic && is_whole && access->base && 1 << access->shift == bytes;
    case VIR_FORM_SCALAR_RUNS: return access->op == IR_LOAD && is_whole;
    case VIR_FORM_BY_LANE: return !is_atomic || is_simple;
    case VIR_FORM_COMBINED: return is_atomic && is_simple;
    case VIR_FORM_PACKED: return is_atomic && is_simple && vir_can_pack(v->kernel, access, shape);
    case VIR_FORM_LOCKED:
        return is_atomic && is_simple && vir_can_pack(v->kernel, access, shape) &&
               (v->kernel->traits & CUBIN_KERNEL_LOCKS_LINES);
    default: return (place & IN_LANE) && (!is_atomic || is_simple);
    }
}

/* The longest segments that its code can give. */
static uint32_t segment_of_loaded(const VirInst *access)
{
    Shape address = access->args[0]->shape;
    bool keeps_segments = access->form == VIR_FORM_CALL || access->form == VIR_FORM_SCALAR;
    if (access->form == VIR_FORM_ONE_LANE)
        return address.segment;
    return access->op == IR_LOAD && keeps_segments && !address.stride ? address.segment : 1;
}

static const char *find_access_fault(const Verifier *v, const VirInst *access, unsigned place)
{
    if (!form_suits_address(v, access, place))
        return "this form does not suit the access or its address";
    if (!vir_is_irregular(access->form) && (access->base || access->shift))
        return "only an access with an address for each lane has a base";
    if (access->twist && access->args[0]->shape.segment < v->kernel->native_lanes)
        return "a twisted access needs whole native vectors";
    bool is_too_flat = access->shape.stride || access->shape.segment > segment_of_loaded(access);
    return is_too_flat ? "this access cannot give a value of this shape" : NULL;
}

static const char *find_result_fault(const Verifier *v, const VirInst *result)
{
    const VirInst *source = result->args[0];
    if (result->imm >= vir_result_count(source))
        return "the operand has no result of this number";
    IrInst operation = vir_thread_operation(source);
    MatrixMove tile;
    if (matrix_gives_tile(&operation, &tile) &&
        !matrix_has_register(tile, result->imm, result->type))
        return "the tile has no such register";
    uint32_t longest = source->op == IR_LOAD ? segment_of_loaded(source) : 1;
    if (source->op == VIR_FIND_TEXELS)
        return is_uniform_of(v, result, result->imm == CUBIN_TEXELS_START ? IR_I64 : IR_I32)
                   ? NULL
                   : "this result has another type or shape";
    return result->shape.segment > longest ? "this result cannot have this shape" : NULL;
}

static bool describes_possible_access(const VirInst *hook)
{
    HookAccess how = {hook->imm};
    uint32_t stored = how.kind == CUBIN_STORE ? how.count : 0;
    bool has_known_size = is_power_of_two(how.count) && is_power_of_two(how.element_bytes);
    if (!has_known_size || hook->count > HOOK_MOST_VALUES || hook->arg_count < HOOK_DATA + stored)
        return false;
    for (uint32_t i = 0; i < HOOK_DATA + stored; i++)
        if (hook->args[i]->type !=
            (i < HOOK_DATA ? IR_I64 : ir_type_of_bits(8 * how.element_bytes)))
            return false;
    return true;
}

static const char *find_warp_fault(const Verifier *v, const VirInst *inst)
{
    if (inst->op == IR_SERVICE && vect_is_lanewise_service((CubinServiceId)inst->service))
        return NULL;
    if (v->kernel->geometry->lanes != WARP_SIZE)
        return "this operation needs a group of one warp";
    if (inst->op != IR_SERVICE)
        return NULL;
    switch (inst->service) {
    case CUBIN_SERVICE_CHECK_ACCESS:
        return describes_possible_access(inst) ? NULL : "this hook describes no possible access";
    case CUBIN_SERVICE_CHECK_USE:
    case CUBIN_SERVICE_PROBE_ACCESS:
    case CUBIN_SERVICE_PROFILE_SPLIT:
    case CUBIN_SERVICE_PROFILE_ACCESS: return inst->arg_count ? NULL : "this hook lacks an operand";
    default: return NULL;
    }
}

static bool is_leaf(const VirInst *inst)
{
    if (inst->op == IR_LOAD)
        return inst->access.space == IR_SPACE_PARAM && inst->args[0]->op == IR_CONST &&
               inst->type != IR_VOID;
    if (inst->op == IR_SPECIAL)
        return inst->imm > IR_TID_Z && inst->imm != IR_STATIC_SHARED_BYTES;
    return inst->op == IR_SYMBOL || inst->op == IR_WINDOW;
}

static const char *find_thread_op_fault(Verifier *v, const VirInst *inst, unsigned place)
{
    unsigned effects = vir_op_info(inst->op).effects;
    const char *message = find_thread_type_fault(v, inst);
    if (message)
        return message;
    if (vir_is_access(inst))
        return find_access_fault(v, inst, place);
    if (inst->op == IR_RESULT)
        return find_result_fault(v, inst);
    if ((effects & FX_WARP) || inst->op == IR_PUBLISH || inst->op == IR_PUBLISHED)
        return find_warp_fault(v, inst);
    if (vir_is_arithmetic(inst)) {
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (inst->args[i]->shape.segment < inst->shape.segment)
                return "an operand varies more than the result";
        return NULL;
    }
    if (is_leaf(inst))
        return inst->shape.segment == v->kernel->geometry->lanes && !inst->shape.jump
                   ? NULL
                   : "this value has one segment";
    bool is_statement = inst->op == IR_FENCE || inst->op == IR_PAUSE || inst->op == IR_BARRIER ||
                        inst->op == IR_ARRIVE;
    if (inst->op == IR_HAS_LEFT || inst->op == IR_HAD_LEFT)
        return is_uniform_of(v, inst, IR_I1) ? NULL : "this value has one segment";
    if (inst->op == IR_HAND_OVER) {
        uint64_t bytes = (uint64_t)WARP_SIZE * ir_type_bytes(inst->args[0]->type);
        uint32_t frame = v->kernel->plan->fallback_frame_bytes;
        return bytes <= frame && inst->imm <= frame - bytes
                   ? NULL
                   : "this value lies beyond the fallback's frame";
    }
    return is_statement ? NULL : "the vector IR does not have this operation";
}

/* ---- The vector IR's own operations ---- */

static bool yields_agree(const VirInst *guard)
{
    const VirInst *ends[] = {guard->bodies[0].last, guard->bodies[1].last};
    uint32_t counts[2];
    for (unsigned i = 0; i < 2; i++)
        counts[i] = ends[i] && ends[i]->op == VIR_YIELD ? ends[i]->arg_count : 0;
    if (counts[0] != counts[1] || (guard->type != IR_VOID && counts[0] != 1) || guard->shape.jump)
        return false;
    for (uint32_t i = 0; i < counts[0]; i++) {
        const VirInst *x = ends[0]->args[i], *y = ends[1]->args[i];
        bool is_flat_enough = min_u32(x->shape.segment, y->shape.segment) >= guard->shape.segment;
        if (x->type != y->type || !is_flat_enough || (guard->type && guard->type != x->type))
            return false;
    }
    return true;
}

static bool serves_possible_access(const VirInst *inst)
{
    return inst->args[0]->type == IR_I64 && inst->access.element >= IR_I8 && inst->access.count;
}

static bool tile_operands_agree(const Verifier *v, const VirInst *inst)
{
    MatrixMove move = {inst->imm};
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!is_uniform_of(v, inst->args[i], IR_I64))
            return false;
    if (inst->op == VIR_MULTIPLY_PANELS)
        return matrix_product_is_inline((TileProduct){inst->imm});
    if (!matrix_move_is_possible(move))
        return false;
    for (unsigned i = 0; i < MAX_FRAGMENT_REGISTERS; i++)
        if (matrix_source_of(move, i) > matrix_fragment(move).registers)
            return false;
    if (inst->op == VIR_LOAD_PANEL)
        return matrix_can_load_panel(move, matrix_factor_of(move));
    bool is_factor = !move.matrices && move.role != TILE_C;
    return inst->op != VIR_PACK_TILE ||
           (is_factor && inst->arg_count == 1 + matrix_fragment(move).registers);
}

static bool own_types_agree(const Verifier *v, const VirInst *inst)
{
    const VirKernel *kernel = v->kernel;
    const VirInst *x = inst->arg_count ? inst->args[0] : inst;
    bool is_test = is_uniform_of(v, inst, IR_I1), is_void = inst->type == IR_VOID;
    switch (inst->op) {
    case VIR_LANES: return false;
    case VIR_RESTRIDE:
        return inst->type == x->type && !shape_is_varying(inst->shape) && !inst->shape.jump &&
               (shape_is_varying(x->shape) || x->shape.segment >= inst->shape.segment);
    case VIR_WRAPS: return is_test;
    case VIR_ANY:
    case VIR_ALL: return is_test && x->type == IR_I1;
    case VIR_REPEAT:
        return inst->type == x->type && shape_is_varying(inst->shape) &&
               is_power_of_two(inst->imm) && inst->imm >= kernel->native_lanes;
    case VIR_LOOK_UP:
        return inst->type == IR_I32 && x->type == IR_I32 && inst->args[1]->type == IR_I32 &&
               shape_is_varying(inst->shape);
    case VIR_LOAD_TILE:
    case VIR_LOAD_PANEL:
    case VIR_STORE_TILE:
    case VIR_PACK_TILE:
    case VIR_MULTIPLY_PANELS: return is_void && tile_operands_agree(v, inst);
    case VIR_ADDRESS:
    case VIR_BIAS: return is_uniform_of(v, inst, IR_I64);
    case VIR_LANE_THREAD: return is_uniform_of(v, inst, IR_I32);
    case VIR_OVERRUNS:
        return is_test && serves_possible_access(inst) && x->shape.stride &&
               x->shape.stride >= -WIDEST_STRIDE && x->shape.stride <= WIDEST_STRIDE;
    case VIR_CHECK_ALIGNMENT: return is_void && serves_possible_access(inst);
    case VIR_ASK_CHECKER:
        return is_test && x->type == IR_I64 && is_uniform_of(v, inst->args[HOOK_ROOT], IR_I64);
    case VIR_HAS_PERMITS: return is_test;
    case VIR_PERMIT: return is_uniform_of(v, inst, IR_I64);
    case VIR_FIND_TEXELS: return is_void && is_uniform_of(v, x, IR_I64);
    case VIR_FOR_GROUPS:
        return is_void && (inst->count != 0) == vect_is_specialised(kernel->plan) &&
               inst->imm <= UINT16_MAX &&
               (inst->imm + inst->count) * kernel->geometry->lanes <= kernel->geometry->threads;
    case VIR_FORK: return is_void && x->type == IR_I1;
    case VIR_IF: return is_uniform_of(v, x, IR_I1);
    case VIR_YIELD: return is_void && !inst->next && inst->body->owner->op == VIR_IF;
    case VIR_FOCUS: return is_void && kernel->plan->fn->module->options.debug;
    case VIR_GET:
    case VIR_LANE_GET:
    case VIR_ENTER:
    case VIR_LOOP:
    case VIR_ARRIVED: return true;
    default: return is_void;
    }
}

static const char *find_own_op_fault(const Verifier *v, const VirInst *inst)
{
    unsigned names = vir_op_info(inst->op).names;
    if (!own_types_agree(v, inst))
        return "this operation does not take these types or shapes";
    if (names & HAS_SLOT)
        return find_slot_use_fault(v, inst);
    return names & HAS_BLOCK ? find_block_fault(v, inst) : NULL;
}

/* ---- Nesting ---- */

static bool belongs_in_lane(const VirInst *inst)
{
    return inst->op == VIR_LANE_THREAD || inst->op == VIR_LANE_GET || inst->op == VIR_LANE_SET ||
           inst->op == VIR_LABEL || inst->op == VIR_GOTO;
}

static bool is_well_placed(const Verifier *v, const VirInst *inst, unsigned place)
{
    switch (inst->op) {
    case VIR_REGION: return place == 0;
    case VIR_FOR_BLOCKS: return (place & IN_REGION) && !(place & IN_BLOCK);
    case VIR_FOR_GROUPS: return (place & IN_REGION) && !(place & IN_GROUP);
    default: break;
    }
    if (place & IN_LANE)
        return !inst->mask && (inst->type == IR_VOID || vir_is_uniform(v->kernel, inst));
    bool reads_registers = inst->op == VIR_GET && inst->slot->home == VIR_IN_REGISTERS;
    return reads_registers ? place != 0 : place == IN_THREADS && !belongs_in_lane(inst);
}

static unsigned place_within(const VirInst *inst, unsigned body, unsigned place)
{
    switch (inst->op) {
    case VIR_REGION:
        return body ? 0 : inst->blocks[0]->kind == VIR_REGION_INDEPENDENT ? IN_THREADS : IN_REGION;
    case VIR_FOR_BLOCKS: return place | IN_BLOCK;
    case VIR_FOR_GROUPS: return place | IN_GROUP;
    case VIR_FOR_LANES: return place | IN_LANE;
    default: return place;
    }
}

static const char *find_inst_fault(Verifier *v, const VirInst *inst, unsigned place)
{
    if (inst->site >= v->kernel->plan->fn->module->sites.count)
        return "this instruction's site does not exist";
    if (!is_well_placed(v, inst, place))
        return "this instruction does not belong in this body";
    if (!is_possible(v, inst->shape, inst->type))
        return "this shape is impossible";
    const char *message = find_operand_fault(v, inst);
    message = message ? message : find_role_fault(v, inst, place);
    if (message)
        return message;
    return inst->op < IR_OP_COUNT ? find_thread_op_fault(v, inst, place)
                                  : find_own_op_fault(v, inst);
}

static void note_labels(const Verifier *v, const VirBody *body, bool is_in_scope)
{
    for (const VirInst *inst = body->first; inst; inst = inst->next)
        if (inst->op == VIR_LABEL && inst->blocks[0])
            v->is_label_in_scope[inst->blocks[0]->id] = is_in_scope;
}

static VirFault verify_body(Verifier *v, const VirBody *body, unsigned place);

static VirFault verify_bodies(Verifier *v, const VirInst *inst, unsigned place)
{
    bool gives_mask = inst->op == VIR_ENTER || inst->op == VIR_LOOP;
    for (unsigned i = 0; i < vir_op_info(inst->op).bodies; i++) {
        v->is_in_scope[inst->id] = gives_mask && i == 0;
        VirFault fault = verify_body(v, &inst->bodies[i], place_within(inst, i, place));
        if (fault.message)
            return fault;
    }
    v->is_in_scope[inst->id] = !gives_mask && !(inst->flags & VIR_UNUSED);
    if (inst->op == VIR_IF && !yields_agree(inst))
        return (VirFault){"the bodies of this guard do not yield what it gives", inst};
    return (VirFault){0};
}

static VirFault verify_body(Verifier *v, const VirBody *body, unsigned place)
{
    note_labels(v, body, true);
    for (const VirInst *inst = body->first; inst; inst = inst->next) {
        VirFault fault = {inst->body == body ? find_inst_fault(v, inst, place)
                                             : "this instruction belongs to another body",
                          inst};
        if (!fault.message)
            fault = verify_bodies(v, inst, place);
        if (fault.message)
            return fault;
    }
    note_labels(v, body, false);
    for (const VirInst *inst = body->first; inst; inst = inst->next)
        v->is_in_scope[inst->id] = false;
    return (VirFault){0};
}

static const char *find_kernel_fault(const VirKernel *kernel)
{
    const VectKernel *plan = kernel->plan;
    if (plan->stage < STAGE_VECTOR || plan->fn->blocks.count)
        return "a kernel has either blocks or vector code, as its stage says";
    if (!vect_geometry_is_possible(plan) || kernel->native_lanes != vir_native_lanes(plan))
        return "the lanes of a group, or of a native vector, do not suit this kernel and CPU";
    if (plan->is_independent && !plan->has_region_functions)
        return "an independent kernel has a function for each region";
    bool has_mode =
        plan->options.cpu == CUBIN_CPU_X86_64_V3 || plan->options.cpu == CUBIN_CPU_X86_64_V4;
    if (plan->zeroes_subnormals && !has_mode)
        return "this CPU is not used in a mode that zeroes subnormals";
    uint32_t entries = 0;
    for (uint32_t i = 0; i < kernel->regions.count; i++) {
        if (kernel->regions.items[i]->number != i)
            return "a region has code in two places";
        entries += kernel->regions.items[i]->is_entry;
    }
    return entries == 1 ? NULL : "one region must be the entry";
}

VirFault vir_verify(const VirKernel *kernel)
{
    VirFault fault = {find_kernel_fault(kernel), NULL};
    if (fault.message)
        return fault;
    Verifier v = {.kernel = kernel};
    v.is_in_scope = ARENA_ARRAY(&v.scratch, bool, kernel->inst_count);
    v.is_label_in_scope = ARENA_ARRAY(&v.scratch, bool, kernel->blocks.count);
    fault = verify_body(&v, &kernel->body, 0);
    arena_free(&v.scratch);
    return fault;
}
