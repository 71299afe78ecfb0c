/* The state of code generation, and shorthand for the LLVM C API. */
#pragma once

#include <llvm-c/Core.h>

#include "assembler/codegen/codegen.h"
#include "assembler/vector_ir/vir.h"

typedef LLVMValueRef Ref;
typedef LLVMBasicBlockRef Label;

/* What a value of the vector IR has become. A varying one is several native vectors, each being
 * what one register holds; any other is a scalar for each segment. Floats are kept as bits. */
typedef struct Value {
    Shape shape;
    IrType type;
    Ref parts[VIR_MOST_PARTS];
    Ref wrap_lanes[VIR_MOST_PARTS]; /* I64, where the shape has a jump */
} Value;

/* Kinds of memory that cannot overlap. */
typedef enum Memory {
    MEMORY_GENERIC,
    MEMORY_GLOBAL,
    MEMORY_SHARED,
    MEMORY_LOCAL,
    MEMORY_OURS,
    MEMORY_KINDS
} Memory;

typedef struct LineTable LineTable;

/* The LLVM function that is being written. */
typedef struct Function {
    Ref self, context, launch;
    Ref prologue_end;
    Ref scratch; /* for operands passed to C */
    uint32_t scratch_bytes;
    Ref tiles;        /* see VIR_IN_TILES; NULL until it is needed */
    Ref memo;         /* see vopt_memoise; or NULL */
    Ref region_flags; /* lockstep with region functions: a byte for each, set if lanes await it */
} Function;

/* Where in the launch the code is running. A field is NULL outside the loop that gives it. */
typedef struct Position {
    Ref first_block, block_count; /* of the coarse block, along x */
    Ref sub_block, block_index[3];
    Ref group, first_thread, frame;
    Ref lane; /* I64, within FOR_LANES */
} Position;

/* What the parts of a kernel's vector IR have become, by their ids. */
typedef struct Translations {
    Value **values; /* an operation with several results has an array */
    Ref **slots;    /* a variable for each part */
    Ref **blocks;   /* variables that say which lanes wait there */
    Label *labels;
} Translations;

/* It holds no decision: those are all in the vector IR. */
typedef struct Emitter {
    Arena *arena;
    const CodegenOptions *options;
    LLVMContextRef llvm;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i32, i64, pointer;
    Ref alias_tags[MEMORY_KINDS];
    Ref report_misaligned, rare_access;
    LineTable *lines; /* or NULL */

    const VirKernel *kernel;
    const Geometry *geometry;
    uint32_t native_lanes, native_vectors;
    Translations made;
    Function fn;
    Position at;
} Emitter;

static inline Ref const_i32(const Emitter *e, uint64_t value)
{
    return LLVMConstInt(e->i32, value & UINT32_MAX, false);
}

static inline Ref const_i64(const Emitter *e, uint64_t value)
{
    return LLVMConstInt(e->i64, value, false);
}

static inline LLVMTypeRef int_type(const Emitter *e, unsigned bits)
{
    return LLVMIntTypeInContext(e->llvm, bits);
}

static inline bool is_all_on(Ref value)
{
    return value == LLVMConstAllOnes(LLVMTypeOf(value));
}

static inline Ref compare(const Emitter *e, LLVMIntPredicate how, Ref x, Ref y)
{
    return LLVMBuildICmp(e->builder, how, x, y, "");
}

static inline Ref choose(const Emitter *e, Ref condition, Ref if_true, Ref if_false)
{
    return LLVMBuildSelect(e->builder, condition, if_true, if_false, "");
}

/* 0 for a scalar. */
unsigned vector_length(Ref value);
/* `element`, in a vector if `like` is one. */
LLVMTypeRef type_like(Ref like, LLVMTypeRef element);
/* The integer `value`, of the type of `like`. */
Ref const_like(Ref like, uint64_t value);
Ref binary(const Emitter *e, LLVMOpcode op, Ref x, Ref y);
Ref binary_imm(const Emitter *e, LLVMOpcode op, Ref x, uint64_t y);
Ref resize(const Emitter *e, Ref value, unsigned bits, bool is_signed);
Ref splat(const Emitter *e, Ref scalar, unsigned lanes);
/* Element i is element indices[i] of `x` followed by `y`; a NULL `y` is all zeros. */
Ref shuffle(const Emitter *e, Ref x, Ref y, const unsigned *indices, unsigned count);
/* Element i is element sources[i]. The vectors fill whole registers, and are at most a warp. */
Ref permute(const Emitter *e, Ref values, Ref sources);
/* The same for one native vector, but only the low bits of each source count. */
Ref look_up(const Emitter *e, Ref values, Ref sources);
Ref subvector(const Emitter *e, Ref vector, unsigned first, unsigned count);
/* `count` is a power of two. */
Ref concatenate(const Emitter *e, const Ref *vectors, unsigned count);
/* The constant first, first + step, ... */
Ref ramp(LLVMTypeRef element, unsigned lanes, uint64_t first, uint64_t step);

/* `overloads` are the types that the intrinsic's name leaves open. */
Ref intrinsic(const Emitter *e, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
              Ref *args, unsigned arg_count);
/* For one that leaves open only the type of its first argument. */
Ref simple_intrinsic(const Emitter *e, const char *name, Ref *args, unsigned arg_count);
/* Calls a function that returns nothing. */
Ref call(const Emitter *e, Ref function, Ref *args, unsigned arg_count);
void add_attribute(const Emitter *e, Ref function, const char *name);

Ref offset_by(const Emitter *e, Ref pointer, Ref bytes);
Ref field(const Emitter *e, Ref pointer, size_t offset);
Ref tag(const Emitter *e, Ref access, Memory memory);
Ref load(const Emitter *e, LLVMTypeRef type, Ref pointer, Memory memory);
Ref store(const Emitter *e, Ref value, Ref pointer, Memory memory);
/* Reads, once at the start of the function, something that the launch never changes. */
Ref load_constant(const Emitter *e, LLVMTypeRef type, Ref pointer, size_t offset);
/* A variable that starts at zero. */
Ref new_cell(const Emitter *e, LLVMTypeRef type);
Ref read_cell(const Emitter *e, Ref cell);
void write_cell(const Emitter *e, Ref cell, Ref value);
Ref stack_memory(const Emitter *e, uint32_t bytes);
/* Memory that is free to use until the next call of this. */
Ref scratch_memory(Emitter *e, uint32_t bytes);

Label new_label(const Emitter *e, const char *name);
void place_label(const Emitter *e, Label label);
void jump_to(const Emitter *e, Label label);
void branch_rarely(const Emitter *e, Ref condition, Label rare, Label usual);
/* These go on in a new block if they do not leave. */
void leave_if(const Emitter *e, Ref condition, Label target);
void leave_unless(const Emitter *e, Ref condition, Label target);
/* Code emitted until end_if runs only if the condition holds. */
Label begin_if(const Emitter *e, Ref condition, const char *name);
void end_if(const Emitter *e, Label end);

/* Starts a function whose first parameter is the context. */
void begin_function(Emitter *e, const char *name, LLVMTypeRef *params, unsigned param_count);
