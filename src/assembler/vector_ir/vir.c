#include "assembler/vector_ir/vir.h"

#include <string.h>

#include "assembler/ir/matrix.h"
#include "assembler/opt/fold.h"
#include "format/cubin/images.h"

enum { NARROWEST_NATIVE_VECTOR = 8, WIDEST_GAP = 4 };

VirOpInfo vir_op_info(VirOp op)
{
#define AS_INFO(id, text, args, bodies, effects, names) {text, args, bodies, effects, names},
    static const VirOpInfo own[] = {VIR_OPS(AS_INFO)};
    if (op >= IR_OP_COUNT)
        return own[op - IR_OP_COUNT];
    const IrOpInfo *info = &ir_op_info[op];
    return (VirOpInfo){info->text, VIR_ANY_ARGS, 0, info->effects, 0};
}

VirKernel *vir_new_kernel(VectKernel *plan)
{
    VirKernel *kernel = ARENA_NEW(plan->arena, VirKernel);
    *kernel = (VirKernel){.arena = plan->arena, .plan = plan, .geometry = &plan->geometry};
    return kernel;
}

uint32_t vir_native_lanes(const VectKernel *plan)
{
    /* Generic code is assembled for every kernel, so it is kept small: LLVM splits its vectors. */
    return vect_is_specialised(plan) ? max_u32(plan->options.vector_lanes, NARROWEST_NATIVE_VECTOR)
                                     : WARP_SIZE;
}

VirBlock *vir_new_block(VirKernel *kernel, VirBlockKind kind, const char *name)
{
    VirBlock *block = ARENA_NEW(kernel->arena, VirBlock);
    *block = (VirBlock){.id = kernel->blocks.count, .name = name, .kind = kind};
    VEC_PUSH(kernel->arena, &kernel->blocks, block);
    return block;
}

void vir_add_region(VirKernel *kernel, VirBlock *head)
{
    head->number = kernel->regions.count;
    VEC_PUSH(kernel->arena, &kernel->regions, head);
}

static Shape without_known_bits(Shape shape)
{
    return (Shape){.stride = shape.stride, .jump = shape.jump, .segment = shape.segment};
}

VirSlot *vir_new_slot(VirKernel *kernel, IrType type, Shape shape, VirHome home)
{
    VirSlot *slot = ARENA_NEW(kernel->arena, VirSlot);
    *slot =
        (VirSlot){kernel->slots.count, type, without_known_bits(shape), VIR_VARYING, .home = home};
    VEC_PUSH(kernel->arena, &kernel->slots, slot);
    return slot;
}

static void make_room(VirKernel *kernel, VirInst *inst)
{
    unsigned bodies = vir_op_info(inst->op).bodies;
    inst->args = inst->arg_count ? ARENA_ARRAY(kernel->arena, VirInst *, inst->arg_count) : NULL;
    inst->bodies = bodies ? ARENA_ARRAY(kernel->arena, VirBody, bodies) : NULL;
    for (unsigned i = 0; i < bodies; i++)
        inst->bodies[i].owner = inst;
}

VirInst *vir_new_inst(VirKernel *kernel, VirOp op, IrType type, Shape shape, uint32_t arg_count)
{
    VirInst *inst = ARENA_NEW(kernel->arena, VirInst);
    inst->op = op;
    inst->type = type;
    inst->shape = type == IR_VOID ? VIR_VARYING : without_known_bits(shape);
    inst->id = inst->origin = kernel->inst_count++;
    inst->arg_count = arg_count;
    make_room(kernel, inst);
    return inst;
}

VirInst *vir_from_thread_operation(VirKernel *kernel, const IrInst *inst, Shape shape)
{
    VirInst *converted = vir_new_inst(kernel, inst->op, inst->type, shape, inst->arg_count);
    converted->name = inst->name;
    converted->imm = inst->imm;
    converted->access = inst->access;
    converted->service = inst->service;
    return converted;
}

IrInst vir_thread_operation(const VirInst *inst)
{
    return (IrInst){.op = (IrOp)inst->op,
                    .type = inst->type,
                    .imm = inst->imm,
                    .access = inst->access,
                    .service = inst->service};
}

VirInst *vir_clone_inst(VirKernel *kernel, const VirInst *inst)
{
    VirInst *clone = arena_copy(kernel->arena, inst, sizeof *inst);
    clone->id = kernel->inst_count++;
    clone->body = NULL;
    clone->copy_stamp = 0;
    make_room(kernel, clone);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        clone->args[i] = inst->args[i];
    return clone;
}

void vir_reset_inst(VirKernel *kernel, VirInst *inst, VirOp op, uint32_t arg_count)
{
    *inst = (VirInst){op,
                      inst->type,
                      inst->shape,
                      inst->id,
                      inst->name,
                      inst->site,
                      inst->origin,
                      .arg_count = arg_count,
                      .body = inst->body,
                      .prev = inst->prev,
                      .next = inst->next};
    make_room(kernel, inst);
}

void vir_insert(VirBody *body, VirInst *before, VirInst *inst)
{
    inst->body = body;
    inst->next = before;
    inst->prev = before ? before->prev : body->last;
    *(inst->prev ? &inst->prev->next : &body->first) = inst;
    *(before ? &before->prev : &body->last) = inst;
}

void vir_remove(VirInst *inst)
{
    *(inst->prev ? &inst->prev->next : &inst->body->first) = inst->next;
    *(inst->next ? &inst->next->prev : &inst->body->last) = inst->prev;
    inst->body = NULL;
}

void vir_move_all(VirBody *from, VirBody *to, VirInst *before)
{
    while (from->first) {
        VirInst *inst = from->first;
        vir_remove(inst);
        vir_insert(to, before, inst);
    }
}

/* The first instruction in the owner's bodies from number `index` on; or NULL. */
static VirInst *first_within(const VirInst *owner, size_t index)
{
    for (; owner->bodies && index < vir_op_info(owner->op).bodies; index++)
        if (owner->bodies[index].first)
            return owner->bodies[index].first;
    return NULL;
}

VirInst *vir_skip(const VirInst *inst, const VirBody *root)
{
    for (; !inst->next && inst->body != root; inst = inst->body->owner) {
        const VirInst *owner = inst->body->owner;
        VirInst *in_later_body = first_within(owner, (size_t)(inst->body - owner->bodies) + 1);
        if (in_later_body)
            return in_later_body;
    }
    return inst->next;
}

VirInst *vir_next(const VirInst *inst, const VirBody *root)
{
    VirInst *inner = first_within(inst, 0);
    return inner ? inner : vir_skip(inst, root);
}

VirInsts vir_find_all(const VirKernel *kernel, bool (*is_wanted)(const VirInst *))
{
    VirInsts found = {0};
    VIR_FOR_EACH (inst, &kernel->body)
        if (is_wanted(inst))
            VEC_PUSH(kernel->arena, &found, inst);
    return found;
}

unsigned vir_effects(const VirInst *inst)
{
    if (inst->op == IR_LOAD && inst->access.order != IR_PLAIN)
        return FX_READ | FX_WRITE;
    /* The load of a parameter is the only one that needs no lanes. */
    if (inst->op == IR_LOAD && !inst->mask && inst->form != VIR_FORM_ONE_LANE)
        return FX_NONE;
    if (inst->op == IR_SERVICE && (cubin_service_info[inst->service].flags & SERVICE_PURE))
        return FX_PINNED;
    return vir_op_info(inst->op).effects;
}

bool vir_is_pure(const VirInst *inst)
{
    return !(vir_effects(inst) & ~(unsigned)(FX_COMMUTES | FX_FLOAT));
}

bool vir_is_arithmetic(const VirInst *inst)
{
    return inst->op < IR_OP_COUNT && inst->op != IR_LOAD && inst->arg_count && vir_is_pure(inst);
}

bool vir_is_access(const VirInst *inst)
{
    return (inst->op == IR_LOAD && !vir_is_pure(inst)) || inst->op == IR_STORE ||
           inst->op == IR_ATOMIC;
}

bool vir_evaluate(const VirInst *inst, const uint64_t *args, uint64_t *result)
{
    if (!vir_is_arithmetic(inst))
        return false;
    IrInst first = {.type = inst->args[0]->type};
    IrInst operation = vir_thread_operation(inst);
    operation.arg_count = inst->arg_count;
    operation.args = (IrInst *[]){&first};
    return opt_evaluate(&operation, args, result);
}

uint32_t vir_result_count(const VirInst *inst)
{
    const VirInst *last = inst->op == VIR_IF ? inst->bodies[0].last : NULL;
    if (inst->type != IR_VOID)
        return 0;
    if (inst->op == VIR_FIND_TEXELS)
        return CUBIN_TEXELS_WORDS;
    if (inst->op == IR_MATRIX_LOAD)
        return matrix_fragment((MatrixMove){inst->imm}).registers;
    if (last)
        return last->op == VIR_YIELD ? last->arg_count : 0;
    return inst->op == IR_LOAD ? inst->access.count : inst->op == IR_SERVICE ? inst->count : 0;
}

bool vir_is_same_mask(const VirInst *x, const VirInst *y)
{
    if (x->op == VIR_LANES && y->op == VIR_LANES)
        return memcmp(x->lanes, y->lanes, VIR_MASK_WORDS * sizeof *x->lanes) == 0;
    return x == y || (x->op == IR_CONST && vir_is_const(y, x->imm));
}

uint32_t vir_size(const VirBody *body, uint32_t limit)
{
    uint32_t size = 0;
    for (const VirInst *inst = body->first; inst && size <= limit;) {
        bool is_one_step = inst->op == VIR_FORK || inst->op == VIR_FOR_LANES;
        size += is_one_step || (inst->op < IR_OP_COUNT && inst->arg_count);
        inst = is_one_step ? vir_skip(inst, body) : vir_next(inst, body);
    }
    return size;
}

int64_t vir_widest_stride(const VirInst *access)
{
    return max_u32(WIDEST_GAP * ir_type_bytes((IrType)access->access.element),
                   2 * ir_access_bytes(access->access));
}

bool vir_has_masked_moves(const VirKernel *kernel, const VirInst *access)
{
    CubinCpu cpu = kernel->plan->options.cpu;
    return cpu == CUBIN_CPU_X86_64_V4 ||
           (cpu == CUBIN_CPU_X86_64_V3 && access->access.element >= IR_I32);
}

bool vir_can_pack(const VirKernel *kernel, const VirInst *atomic, Shape address)
{
    CubinCpu cpu = kernel->plan->options.cpu;
    bool has_instruction =
        cpu == CUBIN_CPU_X86_64_V2 || cpu == CUBIN_CPU_X86_64_V3 || cpu == CUBIN_CPU_X86_64_V4;
    uint32_t bytes = ir_access_bytes(atomic->access);
    return has_instruction && address.stride == bytes &&
           min_u32(address.segment, kernel->native_lanes) * bytes >= VIR_PACK_BYTES;
}
