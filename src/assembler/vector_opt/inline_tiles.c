/* A warp's tiles are far larger than the CPU's registers, so operations on them work from memory to
 * memory. A tile stays where it is from one to the next: in a buffer, or in its slots of the frame.
 * As in Goto and van de Geijn, "Anatomy of High-Performance Matrix Multiplication", a factor is
 * packed once for all the products that it takes part in. */
#include <assert.h>
#include <string.h>

#include "assembler/ir/matrix.h"
#include "assembler/vector_opt/passes.h"
#include "assembler/vector_opt/tile_memory.h"
#include "kernel_rt/routines/routines.h"

typedef struct Inliner {
    VirKernel *kernel;
    TileMemory memory;
    Map panels;        /* the instruction that fills it, by PanelKey */
    VirSlot ***groups; /* by VirSlot.id: the slots of the frame that it has been put beside */
} Inliner;

typedef struct PanelKey {
    uint64_t factor;
    uint32_t registers[MAX_FRAGMENT_REGISTERS];
} PanelKey;

static VirInst *address_of(const VirBuilder *b, VirSlot *slot)
{
    VirInst *address = vir_emit(b, VIR_ADDRESS, IR_I64, vir_uniform(b->kernel), 0, NULL);
    address->slot = slot;
    return address;
}

static VirInst *emit_tile_op(const VirBuilder *b, VirOp op, uint64_t imm, uint32_t count,
                             VirInst *const *args)
{
    VirInst *inst = vir_emit(b, op, IR_VOID, VIR_VARYING, count, args);
    inst->imm = imm;
    return inst;
}

/* ---- Tiles in the frame ---- */

static bool is_register_in_frame(const VirSlot *slot, IrType type)
{
    return slot->home == VIR_IN_FRAME && slot->type == type && shape_is_varying(slot->shape);
}

/* Moves slots of the frame so that they lie one after another, unless they are part of another
 * tile. Two tiles are then either the same or apart. */
static bool group_in_frame(const Inliner *in, VirSlot *const *slots, uint32_t count)
{
    VirKernel *kernel = in->kernel;
    assert(count > 0);
    VirSlot **group = in->groups[slots[0]->id];
    if (group)
        return !group[count] &&
               memcmp((const void *)group, (const void *)slots, count * sizeof *slots) == 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j <= i; j++)
            if (j < i ? slots[j] == slots[i] : in->groups[slots[i]->id] != NULL)
                return false;
    group = ARENA_ARRAY(kernel->arena, VirSlot *, MAX_FRAGMENT_REGISTERS + 1);
    for (uint32_t i = 0; i < count; i++) {
        group[i] = slots[i];
        in->groups[slots[i]->id] = group;
        slots[i]->offset = kernel->frame_bytes;
        kernel->frame_bytes += register_bytes(slots[i]->type);
    }
    return true;
}

/* ---- Operands ---- */

/* The slot in memory that holds a value when the builder's place is reached; or NULL. */
static VirSlot *home_of(const VirBuilder *b, const VirInst *value)
{
    if (value->op != VIR_GET)
        return NULL;
    if (value->slot->home == VIR_IN_TILES)
        return value->slot;
    const VirInst *earlier = b->before->prev;
    for (; earlier && earlier != value; earlier = earlier->prev) {
        bool may_write_frame = earlier->op == VIR_SET ? earlier->slot->home == VIR_IN_FRAME
                                                      : earlier->op != VIR_PACK_TILE &&
                                                            (vir_effects(earlier) & FX_WRITE);
        if (may_write_frame)
            return NULL;
    }
    return earlier && is_register_in_frame(value->slot, value->type) ? value->slot : NULL;
}

/* Writes each value as soon as it has been computed, so that it takes up no register. */
static void copy_to_buffer(Inliner *in, const VirBuilder *b, VirInst *const *values, uint32_t count,
                           VirSlot **slots)
{
    IrType type = values[0]->type;
    tile_memory_reserve(&in->memory, b->body, type, count, count * register_bytes(type), slots);
    for (uint32_t i = 0; i < count; i++) {
        bool is_computed = values[i]->body == b->body && vir_is_arithmetic(values[i]) &&
                           shape_is_varying(values[i]->shape);
        VirBuilder at = is_computed ? vir_before(in->kernel, values[i]->next) : *b;
        vir_set(&at, slots[i], values[i], NULL);
    }
}

/* The first of some slots that hold these registers one after another. */
static VirSlot *tile_of(Inliner *in, const VirBuilder *b, VirInst *const *values, uint32_t count)
{
    VirSlot *slots[MAX_FRAGMENT_REGISTERS] = {0};
    bool all_in_frame = true;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = home_of(b, values[i]);
        all_in_frame &= slots[i] && slots[i]->home == VIR_IN_FRAME;
    }
    bool is_in_place = all_in_frame ? group_in_frame(in, slots, count)
                                    : tile_memory_is_buffer(&in->memory, slots, count);
    if (!is_in_place)
        copy_to_buffer(in, b, values, count, slots);
    return slots[0];
}

static VirSlot *register_of(Inliner *in, const VirBuilder *b, VirInst *value)
{
    VirSlot *slot = home_of(b, value);
    if (!slot)
        copy_to_buffer(in, b, &value, 1, &slot);
    return slot;
}

static bool is_in_scope(const VirInst *earlier, const VirBody *body)
{
    while (body != earlier->body && body->owner)
        body = body->owner->body;
    return body == earlier->body;
}

/* The load whose tile a value is a register of; or NULL. */
static VirInst *load_of(const Inliner *in, const VirInst *value, uint32_t *number)
{
    VirInst *writer = value->op == VIR_GET ? tile_memory_writer(&in->memory, value->slot) : NULL;
    if (!writer || writer->op != VIR_LOAD_TILE)
        return NULL;
    *number = value->slot->id - writer->args[0]->slot->id;
    return writer;
}

/* If the registers have all just been loaded, fills the panel from their rows. Returns the last
 * instruction that does so; or NULL. */
static VirInst *load_panel(Inliner *in, MatrixMove factor, VirInst *const *values, uint32_t count)
{
    VirInst *loads[MAX_FRAGMENT_REGISTERS] = {0}, *last = NULL;
    uint32_t numbers[MAX_FRAGMENT_REGISTERS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        loads[i] = load_of(in, values[i], &numbers[i]);
        if (!loads[i] || loads[i]->body != loads[0]->body ||
            !matrix_can_load_panel((MatrixMove){loads[i]->imm}, factor))
            return NULL;
    }
    VirSlot *panel = NULL;
    for (uint32_t i = 0; i < count; i++) {
        VirInst *load = loads[i];
        if (!load)
            continue;
        MatrixMove move = {load->imm | factor.imm};
        for (uint32_t j = i; j < count; j++) {
            move.sources |= loads[j] == load ? (numbers[j] + 1) << 4 * j : 0;
            loads[j] = loads[j] == load ? NULL : loads[j];
        }
        if (!panel)
            tile_memory_reserve(&in->memory, load->body, IR_I32, 1, matrix_panel_bytes(factor),
                                &panel);
        VirBuilder b = vir_before(in->kernel, load);
        last = emit_tile_op(&b, VIR_LOAD_PANEL, move.imm, 3,
                            (VirInst *[]){address_of(&b, panel), load->args[1], load->args[2]});
    }
    return last;
}

static VirInst *pack_panel(Inliner *in, const VirBuilder *b, MatrixMove factor,
                           VirInst *const *values, uint32_t count)
{
    VirSlot *panel = NULL;
    VirInst *args[1 + MAX_FRAGMENT_REGISTERS];
    for (uint32_t i = 0; i < count; i++)
        args[1 + i] = address_of(b, register_of(in, b, values[i]));
    tile_memory_reserve(&in->memory, b->body, IR_I32, 1, matrix_panel_bytes(factor), &panel);
    args[0] = address_of(b, panel);
    return emit_tile_op(b, VIR_PACK_TILE, factor.imm, 1 + count, args);
}

static VirSlot *panel_of(Inliner *in, const VirBuilder *b, const VirInst *product, TileRole role)
{
    MatrixMove factor = matrix_operand((TileProduct){product->imm}, role);
    VirInst *const *values =
        product->args + matrix_first_operand((TileProduct){product->imm}, role);
    uint32_t count = matrix_fragment(factor).registers;
    PanelKey key = {factor.imm, {0}};
    for (uint32_t i = 0; i < count; i++)
        key.registers[i] = values[i]->id;
    VirInst *filler = map_get(&in->panels, &key, sizeof key);
    if (!filler || !is_in_scope(filler, b->body)) {
        filler = load_panel(in, factor, values, count);
        filler = filler ? filler : pack_panel(in, b, factor, values, count);
        map_put(&in->panels, &key, sizeof key, filler);
    }
    return filler->args[0]->slot;
}

/* ---- Results ---- */

static bool is_result_of(const VirInst *inst, const VirInst *source)
{
    return inst->op == IR_RESULT && inst->args[0] == source;
}

/* Finds the writes that put each result in the frame at once. The whole warp takes part in an
 * operation on tiles, so their masks do not matter. */
static bool find_writes(const VirInst *source, IrType type, uint32_t count, VirInst **writes)
{
    uint32_t found = 0;
    for (VirInst *inst = source->next; inst; inst = inst->next) {
        bool keeps_result = inst->op == VIR_SET && is_result_of(inst->args[0], source);
        if (!keeps_result && !is_result_of(inst, source))
            break;
        if (keeps_result && is_register_in_frame(inst->slot, type) && !writes[inst->args[0]->imm]) {
            writes[inst->args[0]->imm] = inst;
            found++;
        }
    }
    return found == count;
}

static bool choose_frame(const Inliner *in, const VirInst *source, IrType type, uint32_t count,
                         VirSlot **slots)
{
    VirInst *writes[MAX_FRAGMENT_REGISTERS] = {0};
    if (!find_writes(source, type, count, writes))
        return false;
    for (uint32_t i = 0; i < count; i++)
        slots[i] = writes[i]->slot;
    if (!group_in_frame(in, slots, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        vir_remove(writes[i]);
    return true;
}

/* Chooses where an operation leaves its results, and has them read from there. */
static VirSlot *destination_of(Inliner *in, const VirInst *source, MatrixMove tile)
{
    VirSlot *slots[MAX_FRAGMENT_REGISTERS] = {0};
    IrType type = matrix_register_type(tile);
    uint32_t count = matrix_fragment(tile).registers;
    if (!choose_frame(in, source, type, count, slots))
        tile_memory_reserve(&in->memory, source->body, type, count, count * register_bytes(type),
                            slots);
    for (VirInst *inst = source->next; inst; inst = vir_next(inst, source->body)) {
        if (is_result_of(inst, source)) {
            VirSlot *slot = slots[inst->imm];
            vir_reset_inst(in->kernel, inst, VIR_GET, 0);
            inst->slot = slot;
        }
    }
    return slots[0];
}

/* ---- Operations ---- */

static void inline_product(Inliner *in, VirInst *inst)
{
    VirBuilder b = vir_before(in->kernel, inst);
    TileProduct product = {inst->imm};
    uint32_t first_sum = matrix_first_operand(product, TILE_C);
    VirSlot *slots[4];
    slots[1 + TILE_A] = panel_of(in, &b, inst, TILE_A);
    slots[1 + TILE_B] = panel_of(in, &b, inst, TILE_B);
    slots[1 + TILE_C] = tile_of(in, &b, inst->args + first_sum, inst->arg_count - first_sum);
    slots[0] = destination_of(in, inst, matrix_result(product));
    VirInst *args[ARRAY_LEN(slots)];
    for (size_t i = 0; i < ARRAY_LEN(slots); i++)
        args[i] = address_of(&b, slots[i]);
    emit_tile_op(&b, VIR_MULTIPLY_PANELS, product.imm, ARRAY_LEN(args), args);
}

static void inline_move(Inliner *in, VirInst *inst)
{
    VirBuilder b = vir_before(in->kernel, inst);
    MatrixMove move = {inst->imm};
    bool is_load = inst->op == IR_MATRIX_LOAD;
    VirSlot *tile = is_load ? destination_of(in, inst, move)
                            : tile_of(in, &b, inst->args + MATRIX_FIRST_REGISTER,
                                      inst->arg_count - MATRIX_FIRST_REGISTER);
    /* PTX asks every lane to give a wmma the same address and stride. */
    uint32_t lanes = in->kernel->geometry->lanes;
    VirInst *step = inst->args[MATRIX_STEP];
    step = move.matrices ? address_of(&b, register_of(in, &b, step))
                         : vir_restride(&b, step, lanes, 0);
    VirInst *start = vir_restride(&b, inst->args[MATRIX_ADDRESS], lanes, 0);
    VirInst *moved = emit_tile_op(&b, is_load ? VIR_LOAD_TILE : VIR_STORE_TILE, move.imm, 3,
                                  (VirInst *[]){address_of(&b, tile), start, step});
    if (is_load)
        tile_memory_set_writer(&in->memory, tile, moved);
}

/* C need only see the rows that may be misaligned. */
static void guard_row_check(VirKernel *kernel, VirInst *guard)
{
    VirInst *check = vir_clone_inst(kernel, guard);
    VirBuilder b = vir_before(kernel, guard);
    RowRule rule = {check->imm};
    VirInst *bits = vir_binary(&b, IR_OR, check->args[0], check->args[1]);
    bits =
        vir_binary_imm(&b, IR_AND, vir_resize(&b, bits, IR_I32, false), rule.shared_alignment - 1U);
    VirInst *are_aligned = vir_all(&b, vir_binary_imm(&b, IR_EQ, bits, 0));
    vir_reset_inst(kernel, guard, VIR_IF, 1);
    guard->args[0] = are_aligned;
    guard->flags = VIR_RARE;
    check->flags |= VIR_RARE;
    vir_insert(&guard->bodies[1], NULL, check);
}

static bool is_row_check(const VirInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_ALIGNED_ROWS &&
           inst->arg_count == 2 && !(inst->flags & VIR_RARE);
}

static bool is_tile_operation(const VirInst *inst)
{
    if (inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_MULTIPLY_TILES)
        return matrix_product_is_inline((TileProduct){inst->imm});
    return inst->op == IR_MATRIX_LOAD || inst->op == IR_MATRIX_STORE;
}

/* A CPU with no fused instruction would call a function for each term, unless the terms are exact
 * without one. C is quicker than that. */
static bool needs_missing_fma(const VirKernel *kernel, const VirInst *inst)
{
    TileType type = (TileProduct){inst->imm}.a;
    bool may_round = type == TILE_BF16 || type == TILE_TF32 || type == TILE_F64;
    return inst->op == IR_SERVICE && may_round && kernel->plan->options.cpu < CUBIN_CPU_X86_64_V3;
}

bool vopt_inline_tiles(VirKernel *kernel)
{
    if (!vect_is_specialised(kernel->plan) || kernel->tile_bytes)
        return false;
    VirInsts checks = vir_find_all(kernel, is_row_check);
    VEC_FOR_EACH (check, &checks)
        guard_row_check(kernel, *check);
    VirInsts operations = vir_find_all(kernel, is_tile_operation);
    if (!operations.count)
        return checks.count != 0;
    Inliner in = {kernel,
                  {.kernel = kernel},
                  {.arena = kernel->arena},
                  ARENA_ARRAY(kernel->arena, VirSlot **, kernel->slots.count)};
    VEC_FOR_EACH (each, &operations) {
        if (needs_missing_fma(kernel, *each))
            continue;
        if ((*each)->op == IR_SERVICE)
            inline_product(&in, *each);
        else
            inline_move(&in, *each);
        vir_remove(*each);
    }
    tile_memory_place(&in.memory);
    return true;
}
