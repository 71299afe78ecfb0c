/* Copies and fills in pieces as wide as their alignment allows.
 *
 * LLVM splits a short copy into 8-byte moves, and cannot join them again as each store may alias
 * the next load. So `out[i] = in[i]` on float4 would touch every sector twice. A long copy or
 * fill, or one of unknown length, it makes a byte at a time. */
#include "compiler/ptxgen/ptxgen.h"

enum { VECTOR_BYTES = 16, MOST_VECTORS = 8, SHORTEST_LOOP_BYTES = 128 };

/* 0 unless it is a short, plain copy of whole aligned vectors. */
static unsigned vectors_copied(LLVMValueRef call)
{
    if (!starts_with(callee_name(call), "llvm.memcpy.p") ||
        !LLVMIsAConstantInt(LLVMGetOperand(call, 2)) || !LLVMIsNull(LLVMGetOperand(call, 3)) ||
        min_u64(argument_alignment(call, 0), argument_alignment(call, 1)) < VECTOR_BYTES)
        return 0;
    uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    return bytes % VECTOR_BYTES || bytes > MOST_VECTORS * VECTOR_BYTES ? 0 : bytes / VECTOR_BYTES;
}

static void copy_as_vectors(Unit *unit, LLVMValueRef call, unsigned count)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(unit->context), vector = LLVMVectorType(word, 4);
    LLVMPositionBuilderBefore(unit->builder, call);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = LLVMConstInt(word, i, false), places[2];
        for (unsigned end = 0; end < 2; end++)
            places[end] = LLVMBuildInBoundsGEP2(unit->builder, vector, LLVMGetOperand(call, end),
                                                &index, 1, "");
        LLVMValueRef value = LLVMBuildLoad2(unit->builder, vector, places[1], "");
        LLVMSetAlignment(value, VECTOR_BYTES);
        LLVMSetAlignment(LLVMBuildStore(unit->builder, value, places[0]), VECTOR_BYTES);
    }
    LLVMInstructionEraseFromParent(call);
}

static bool is_fill(LLVMValueRef call)
{
    return starts_with(callee_name(call), "llvm.memset.p");
}

/* The bytes that each trip can move, if LLVM would make a loop over bytes; else 0. */
static unsigned loop_width(LLVMValueRef call)
{
    if (!is_fill(call) && !starts_with(callee_name(call), "llvm.memcpy.p"))
        return 0;
    LLVMValueRef size = LLVMGetOperand(call, 2);
    bool is_volatile = !LLVMIsNull(LLVMGetOperand(call, 3));
    if (is_volatile ||
        (LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) < SHORTEST_LOOP_BYTES))
        return 0;
    uint64_t width = min_u64(argument_alignment(call, 0), VECTOR_BYTES);
    if (!is_fill(call))
        width = min_u64(width, argument_alignment(call, 1));
    return width > 1 ? (unsigned)width : 0;
}

static LLVMValueRef offset_by(Unit *unit, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), pointer,
                                 &bytes, 1, "");
}

/* Does what `call` does, to `size` bytes at an offset from the ends given. */
static LLVMValueRef build_like(Unit *unit, LLVMValueRef call, const LLVMValueRef ends[2],
                               LLVMValueRef offset, LLVMValueRef size, unsigned alignment)
{
    LLVMValueRef target = offset_by(unit, ends[0], offset);
    if (is_fill(call))
        return LLVMBuildMemSet(unit->builder, target, ends[1], size, alignment);
    return LLVMBuildMemCpy(unit->builder, target, alignment, offset_by(unit, ends[1], offset),
                           alignment, size);
}

/* A function of the call's first three operands, since the C API cannot split a block. The size
 * must be a multiple of `width`. */
static LLVMValueRef define_loop(Unit *unit, LLVMValueRef call, unsigned width)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef types[3];
    for (unsigned i = 0; i < ARRAY_LEN(types); i++)
        types[i] = LLVMTypeOf(LLVMGetOperand(call, i));
    LLVMValueRef function = LLVMAddFunction(
        unit->module, "heddle.copy",
        LLVMFunctionType(LLVMVoidTypeInContext(unit->context), types, ARRAY_LEN(types), false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    function_add_flag(unit, function, "alwaysinline");
    LLVMValueRef ends[] = {LLVMGetParam(function, 0), LLVMGetParam(function, 1)};
    LLVMValueRef size = LLVMGetParam(function, 2), zero = LLVMConstNull(types[2]);
    LLVMValueRef step = LLVMConstInt(types[2], width, false);
    LLVMBasicBlockRef blocks[3];
    for (unsigned i = 0; i < ARRAY_LEN(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(unit->context, function, "");

    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, blocks[0]);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, size, ""), blocks[2], blocks[1]);
    LLVMPositionBuilderAtEnd(builder, blocks[1]);
    LLVMValueRef offset = LLVMBuildPhi(builder, types[2], "");
    LLVMValueRef piece = build_like(unit, call, ends, offset, step, width);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, offset, step, "");
    LLVMAddIncoming(offset, (LLVMValueRef[]){zero, next}, blocks, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, size, ""), blocks[1],
                    blocks[2]);
    LLVMPositionBuilderAtEnd(builder, blocks[2]);
    LLVMBuildRetVoid(builder);
    if (vectors_copied(piece))
        copy_as_vectors(unit, piece, 1);
    return function;
}

static void move_in_loop(Unit *unit, LLVMValueRef call, unsigned width)
{
    LLVMValueRef loop = define_loop(unit, call, width), size = LLVMGetOperand(call, 2);
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMValueRef rest =
        LLVMBuildAnd(unit->builder, size, LLVMConstInt(LLVMTypeOf(size), width - 1, false), "");
    LLVMValueRef whole = LLVMBuildSub(unit->builder, size, rest, "");
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), whole};
    LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(loop), loop, operands, ARRAY_LEN(operands),
                   "");
    build_like(unit, call, operands, whole, rest, width);
    LLVMInstructionEraseFromParent(call);
}

bool copies_keep_wide(Unit *unit)
{
    bool has_loops = false;
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        unsigned count = vectors_copied(*each), width = count ? 0 : loop_width(*each);
        if (count)
            copy_as_vectors(unit, *each, count);
        if (width)
            move_in_loop(unit, *each, width);
        has_loops |= width > 0;
    }
    return has_loops;
}
