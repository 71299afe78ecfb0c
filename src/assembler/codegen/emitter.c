#include "assembler/codegen/emitter.h"

#include <assert.h>
#include <string.h>

enum { LONGEST_VECTOR = 1024, MOST_CALL_ARGS = 8, SCRATCH_ALIGNMENT = 64 };

unsigned vector_length(Ref value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

LLVMTypeRef type_like(Ref like, LLVMTypeRef element)
{
    return vector_length(like) ? LLVMVectorType(element, vector_length(like)) : element;
}

Ref ramp(LLVMTypeRef element, unsigned lanes, uint64_t first, uint64_t step)
{
    Ref items[LONGEST_VECTOR];
    assert(lanes <= LONGEST_VECTOR);
    for (unsigned i = 0; i < lanes; i++)
        items[i] =
            i && !step
                ? items[0]
                : LLVMConstInt(element, (first + i * step) & low_bits(LLVMGetIntTypeWidth(element)),
                               false);
    return LLVMConstVector(items, lanes);
}

Ref const_like(Ref like, uint64_t value)
{
    LLVMTypeRef type = LLVMTypeOf(like);
    if (vector_length(like))
        return ramp(LLVMGetElementType(type), vector_length(like), value, 0);
    return LLVMConstInt(type, value & low_bits(LLVMGetIntTypeWidth(type)), false);
}

Ref binary(const Emitter *e, LLVMOpcode op, Ref x, Ref y)
{
    /* Masks that stay constant let whole stretches of code be left out. */
    for (unsigned side = 0; (op == LLVMAnd || op == LLVMOr) && side < 2; side++) {
        Ref one = side ? y : x, other = side ? x : y;
        if (LLVMIsNull(one) || is_all_on(one))
            return LLVMIsNull(one) == (op == LLVMAnd) ? one : other;
    }
    return LLVMBuildBinOp(e->builder, op, x, y, "");
}

Ref binary_imm(const Emitter *e, LLVMOpcode op, Ref x, uint64_t y)
{
    return op == LLVMAdd && y == 0 ? x : binary(e, op, x, const_like(x, y));
}

Ref resize(const Emitter *e, Ref value, unsigned bits, bool is_signed)
{
    return LLVMBuildIntCast2(e->builder, value, type_like(value, int_type(e, bits)), is_signed, "");
}

Ref splat(const Emitter *e, Ref scalar, unsigned lanes)
{
    Ref empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    Ref first = LLVMBuildInsertElement(e->builder, empty, scalar, const_i32(e, 0), "");
    return LLVMBuildShuffleVector(e->builder, first, empty,
                                  LLVMConstNull(LLVMVectorType(e->i32, lanes)), "");
}

Ref shuffle(const Emitter *e, Ref x, Ref y, const unsigned *indices, unsigned count)
{
    Ref items[LONGEST_VECTOR];
    bool is_identity = count == vector_length(x);
    assert(count <= LONGEST_VECTOR);
    for (unsigned i = 0; i < count; i++) {
        items[i] = const_i32(e, indices[i]);
        is_identity &= indices[i] == i;
    }
    if (is_identity)
        return x;
    return LLVMBuildShuffleVector(e->builder, x, y ? y : LLVMConstNull(LLVMTypeOf(x)),
                                  LLVMConstVector(items, count), "");
}

Ref subvector(const Emitter *e, Ref vector, unsigned first, unsigned count)
{
    if (count == vector_length(vector))
        return vector;
    return LLVMBuildShuffleVector(e->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  ramp(e->i32, count, first, 1), "");
}

Ref concatenate(const Emitter *e, const Ref *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    Ref low = concatenate(e, vectors, count / 2),
        high = concatenate(e, vectors + count / 2, count / 2);
    return LLVMBuildShuffleVector(e->builder, low, high, ramp(e->i32, 2 * vector_length(low), 0, 1),
                                  "");
}

Ref intrinsic(const Emitter *e, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
              Ref *args, unsigned arg_count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id != 0);
    Ref function = LLVMGetIntrinsicDeclaration(e->module, id, overloads, overload_count);
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, args, arg_count,
                          "");
}

Ref simple_intrinsic(const Emitter *e, const char *name, Ref *args, unsigned arg_count)
{
    return intrinsic(e, name, (LLVMTypeRef[]){LLVMTypeOf(args[0])}, 1, args, arg_count);
}

Ref call(const Emitter *e, Ref function, Ref *args, unsigned arg_count)
{
    LLVMTypeRef types[MOST_CALL_ARGS];
    for (unsigned i = 0; i < arg_count; i++)
        types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->llvm), types, arg_count, false);
    return LLVMBuildCall2(e->builder, type, function, args, arg_count, "");
}

void add_attribute(const Emitter *e, Ref function, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(e->llvm, kind, 0));
}

Ref offset_by(const Emitter *e, Ref pointer, Ref bytes)
{
    return LLVMBuildGEP2(e->builder, e->i8, pointer, &bytes, 1, "");
}

Ref field(const Emitter *e, Ref pointer, size_t offset)
{
    return offset ? offset_by(e, pointer, const_i64(e, offset)) : pointer;
}

static void set_metadata(const Emitter *e, Ref inst, const char *kind, Ref node)
{
    LLVMSetMetadata(inst, LLVMGetMDKindIDInContext(e->llvm, kind, (unsigned)strlen(kind)), node);
}

Ref tag(const Emitter *e, Ref access, Memory memory)
{
    set_metadata(e, access, "tbaa", e->alias_tags[memory]);
    return access;
}

Ref load(const Emitter *e, LLVMTypeRef type, Ref pointer, Memory memory)
{
    Ref access = LLVMBuildLoad2(e->builder, type, pointer, "");
    LLVMSetAlignment(access, 1);
    return tag(e, access, memory);
}

Ref store(const Emitter *e, Ref value, Ref pointer, Memory memory)
{
    Ref access = LLVMBuildStore(e->builder, value, pointer);
    LLVMSetAlignment(access, 1);
    return tag(e, access, memory);
}

typedef struct Cursor {
    Label label;
    LLVMMetadataRef location;
} Cursor;

static Cursor visit_prologue(const Emitter *e)
{
    Cursor cursor = {LLVMGetInsertBlock(e->builder), LLVMGetCurrentDebugLocation2(e->builder)};
    LLVMPositionBuilderBefore(e->builder, e->fn.prologue_end);
    return cursor;
}

static void leave_prologue(const Emitter *e, Cursor cursor)
{
    LLVMPositionBuilderAtEnd(e->builder, cursor.label);
    LLVMSetCurrentDebugLocation2(e->builder, cursor.location);
}

Ref load_constant(const Emitter *e, LLVMTypeRef type, Ref pointer, size_t offset)
{
    Cursor cursor = visit_prologue(e);
    Ref value = load(e, type, field(e, pointer, offset), MEMORY_OURS);
    set_metadata(e, value, "invariant.load",
                 LLVMMetadataAsValue(e->llvm, LLVMMDNodeInContext2(e->llvm, NULL, 0)));
    leave_prologue(e, cursor);
    return value;
}

Ref new_cell(const Emitter *e, LLVMTypeRef type)
{
    Cursor cursor = visit_prologue(e);
    Ref cell = LLVMBuildAlloca(e->builder, type, "");
    write_cell(e, cell, LLVMConstNull(type));
    leave_prologue(e, cursor);
    return cell;
}

Ref read_cell(const Emitter *e, Ref cell)
{
    return LLVMBuildLoad2(e->builder, LLVMGetAllocatedType(cell), cell, "");
}

void write_cell(const Emitter *e, Ref cell, Ref value)
{
    LLVMBuildStore(e->builder, value, cell);
}

Ref stack_memory(const Emitter *e, uint32_t bytes)
{
    Cursor cursor = visit_prologue(e);
    Ref memory = LLVMBuildArrayAlloca(e->builder, e->i8, const_i32(e, bytes), "");
    LLVMSetAlignment(memory, SCRATCH_ALIGNMENT);
    leave_prologue(e, cursor);
    return memory;
}

Ref scratch_memory(Emitter *e, uint32_t bytes)
{
    if (!e->fn.scratch)
        e->fn.scratch = stack_memory(e, bytes);
    e->fn.scratch_bytes = max_u32(e->fn.scratch_bytes, bytes);
    LLVMSetOperand(e->fn.scratch, 0, const_i32(e, e->fn.scratch_bytes));
    return e->fn.scratch;
}

Label new_label(const Emitter *e, const char *name)
{
    return LLVMCreateBasicBlockInContext(e->llvm, name);
}

void place_label(const Emitter *e, Label label)
{
    LLVMAppendExistingBasicBlock(e->fn.self, label);
    LLVMPositionBuilderAtEnd(e->builder, label);
}

void jump_to(const Emitter *e, Label label)
{
    LLVMBuildBr(e->builder, label);
}

void branch_rarely(const Emitter *e, Ref condition, Label rare, Label usual)
{
    enum { ODDS = 1 << 20 };
    static const char kind[] = "branch_weights";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(e->llvm, kind, strlen(kind)),
                                 LLVMValueAsMetadata(const_i32(e, 1)),
                                 LLVMValueAsMetadata(const_i32(e, ODDS))};
    set_metadata(
        e, LLVMBuildCondBr(e->builder, condition, rare, usual), "prof",
        LLVMMetadataAsValue(e->llvm, LLVMMDNodeInContext2(e->llvm, weights, ARRAY_LEN(weights))));
}

void leave_if(const Emitter *e, Ref condition, Label target)
{
    Label next = new_label(e, "");
    LLVMBuildCondBr(e->builder, condition, target, next);
    place_label(e, next);
}

void leave_unless(const Emitter *e, Ref condition, Label target)
{
    Label next = new_label(e, "");
    LLVMBuildCondBr(e->builder, condition, next, target);
    place_label(e, next);
}

Label begin_if(const Emitter *e, Ref condition, const char *name)
{
    Label then = new_label(e, name), end = new_label(e, "end");
    LLVMBuildCondBr(e->builder, condition, then, end);
    place_label(e, then);
    return end;
}

void end_if(const Emitter *e, Label end)
{
    jump_to(e, end);
    place_label(e, end);
}

static void add_text_attribute(const Emitter *e, const char *name, const char *value)
{
    LLVMAddTargetDependentFunctionAttr(e->fn.self, name, value);
}

void begin_function(Emitter *e, const char *name, LLVMTypeRef *params, unsigned param_count)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->llvm), params, param_count, false);
    e->fn = (Function){.self = LLVMAddFunction(e->module, name, type)};
    e->at = (Position){0};
    LLVMSetLinkage(e->fn.self, LLVMInternalLinkage);
    add_attribute(e, e->fn.self, "nounwind");
    add_text_attribute(e, "prefer-vector-width", "512");
    add_text_attribute(e, "min-legal-vector-width", "512");
    add_text_attribute(e, "no-builtins", "");
    add_text_attribute(e, "probe-stack", "inline-asm");
    e->fn.context = LLVMGetParam(e->fn.self, 0);
    LLVMSetCurrentDebugLocation2(e->builder, NULL);
    Label body = new_label(e, "body");
    place_label(e, new_label(e, "prologue"));
    e->fn.prologue_end = LLVMBuildBr(e->builder, body);
    place_label(e, body);
    e->fn.launch = load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, launch));
}
