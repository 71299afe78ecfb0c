/* tex1Dfetch from a texture of 32-bit channels is a load with a test of its bounds. The format is
 * known only at run time, so the load stands under a guard, with the service behind it. */
#include "assembler/vector_opt/passes.h"
#include "format/cubin/images.h"

enum { MOST_CHANNELS = 4 };

static bool is_fetch(const VirInst *inst)
{
    bool is_texture = inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_TEXTURE;
    return is_texture && inst->imm == (CUBIN_IMAGE_1D | CUBIN_TEXTURE_INTEGER_COORDINATES) &&
           inst->arg_count > CUBIN_IMAGE_X && inst->count >= 1 && inst->count <= MOST_CHANNELS &&
           !(inst->flags & VIR_RARE);
}

static VirInst *uniform_result(const VirBuilder *b, VirInst *of, uint32_t number, IrType type)
{
    VirInst *result = vir_result(b, of, number, type);
    result->shape = vir_uniform(b->kernel);
    return result;
}

static VirInst *load_texels(const VirBuilder *b, const VirInst *fetch, VirInst *start,
                            uint32_t channels)
{
    VirInst *index = vir_resize(b, fetch->args[CUBIN_IMAGE_X], IR_I64, true);
    VirInst *offset = vir_binary_imm(b, IR_SHL, index, trailing_zeros(channels * sizeof(uint32_t)));
    VirInst *address = vir_binary(b, IR_ADD, start, offset);
    VirInst *load =
        vir_emit(b, IR_LOAD, channels == 1 ? IR_I32 : IR_VOID, VIR_VARYING, 1, &address);
    load->access =
        (IrAccess){.space = IR_SPACE_GLOBAL, .element = IR_I32, .count = (uint8_t)channels};
    load->origin = fetch->origin;
    load->mask = fetch->mask;
    load->flags = VIR_ALIGNED;
    return load;
}

static void inline_fetch(VirKernel *kernel, VirInst *guard)
{
    VirInst *fetch = vir_clone_inst(kernel, guard);
    /* A kernel mostly uses all the channels that its texture has. */
    uint32_t channels = fetch->count == 3 ? MOST_CHANNELS : fetch->count;
    VirBuilder b = vir_before(kernel, guard);
    VirInst *texels = vir_statement(&b, VIR_FIND_TEXELS, fetch->args[CUBIN_IMAGE_HANDLE]);
    texels->imm = channels;
    VirInst *start = uniform_result(&b, texels, CUBIN_TEXELS_START, IR_I64);
    VirInst *count = uniform_result(&b, texels, CUBIN_TEXELS_COUNT, IR_I32);
    VirInst *is_inside = vir_binary(&b, IR_ULT, fetch->args[CUBIN_IMAGE_X], count);
    VirInst *are_inside = vir_all(&b, vir_or(&b, is_inside, vir_not(&b, fetch->mask)));
    vir_reset_inst(kernel, guard, VIR_IF, 1);
    guard->args[0] = are_inside;
    guard->flags = VIR_RARE;

    VirBuilder sides[] = {vir_within(kernel, guard, 0), vir_within(kernel, guard, 1)};
    VirInst *sources[] = {load_texels(&sides[0], fetch, start, channels),
                          vir_place(&sides[1], fetch)};
    fetch->flags |= VIR_RARE;
    for (unsigned side = 0; side < 2; side++) {
        VirInst *results[MOST_CHANNELS] = {sources[side]};
        for (uint32_t i = 0; sources[side]->type == IR_VOID && i < fetch->count; i++)
            results[i] = vir_result(&sides[side], sources[side], i, IR_I32);
        vir_emit(&sides[side], VIR_YIELD, IR_VOID, VIR_VARYING, fetch->count, results);
    }
}

bool vopt_inline_fetches(VirKernel *kernel)
{
    if (!vect_is_specialised(kernel->plan) || kernel->plan->options.is_observed)
        return false;
    VirInsts fetches = vir_find_all(kernel, is_fetch);
    bool changed = false;
    VEC_FOR_EACH (each, &fetches) {
        const VirInst *handle = (*each)->args[CUBIN_IMAGE_HANDLE];
        bool suits = vir_is_uniform(kernel, handle) && handle->type == IR_I64 &&
                     (*each)->args[CUBIN_IMAGE_X]->type == IR_I32;
        if (suits)
            inline_fetch(kernel, *each);
        changed |= suits;
    }
    return changed;
}
