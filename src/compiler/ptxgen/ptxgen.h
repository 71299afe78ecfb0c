/* LLVM fix-ups and PTX generation. The fix-ups give Clang's IR the meaning that nvcc gives the
 * program. Device code then goes through LLVM's optimiser to PTX. */
#pragma once

#include <llvm-c/Core.h>

#include "base/diag.h"
#include "base/vec.h"

typedef enum {
    BUILD_OPTIMISED,
    BUILD_CHECK, /* every access stays, and each local array is a variable of its own */
    BUILD_DEBUG, /* as for checking, with scalars in memory too and no inlining of user code */
} DeviceBuild;

typedef enum { DEVICE_GPU, DEVICE_CPU } DeviceKind;

typedef struct {
    const char *target; /* "sm_80" */
    DeviceBuild build;
    bool relocatable;
    bool has_no_host;       /* so a program will look its variables up by name */
    bool has_variables;     /* the module has full debug information */
    unsigned max_registers; /* 0 for no limit */
    bool wants_newest_ptx;
} DeviceOptions;

typedef struct {
    Arena *arena;
    Diag *diag;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
} Unit;

typedef VEC(LLVMValueRef) Values;

enum { NEWEST_PTX_VERSION = 90 };
enum {
    ADDRESS_SPACE_GENERIC,
    ADDRESS_SPACE_GLOBAL,
    ADDRESS_SPACE_SHARED = 3,
    ADDRESS_SPACE_CONSTANT
};

/* Makes the module what `heddle cc` compiles to a host object. `id` names a relocatable module. */
void host_prepare(Unit *unit, const char *id);

/* A line "KERNEL:X,Y,Z" for each constant block shape that is worth specialising for. This spoils
 * the host's module, so it must have been written. */
Text launches_list_shapes(Unit *unit);

void stubs_make_templates_static(Unit *unit);

/* The work that all kinds of device share, and then that for one of them. */
bool device_optimise(Unit *unit, const DeviceOptions *options);
bool device_tune(Unit *unit, const DeviceOptions *options, DeviceKind kind);
/* Whether the CPU is to have PTX of its own, or the GPU's. */
bool device_tunes_for_cpu(const Unit *unit, const DeviceOptions *options);
bool device_write_ptx(Unit *unit, const DeviceOptions *options, const char *path);

/* Sends the host's uses of __managed__ variables through pointers that the runtime fills.
 * Returns a constructor that finishes the constants that held their addresses, or NULL. */
LLVMValueRef managed_rewrite_host(Unit *unit);
void managed_mark_device(Unit *unit);

/* Makes `int best = INFINITY` saturate, as it does with nvcc and GCC. In device code it runs after
 * the optimiser, which finds more constants. */
void conversions_saturate_constants(Unit *unit);

/* Converts a float to an 8- or 16-bit integer as nvcc does: to 32 bits, of which the low are kept.
 */
void conversions_narrow_through_int(Unit *unit);
/* LLVM folds a NaN to 0. PTX gives the top bit if either type has 64 bits. */
void conversions_fold_nan(Unit *unit);

/* Where C++ leaves a result undefined, these make it the hardware's. */
void assumptions_withdraw(Unit *unit);
void assumptions_withdraw_in_ssa(Unit *unit);
void bools_pass_as_bytes(Unit *unit); /* before the next */
void bools_read_as_bytes(Unit *unit);
/* Whether it is a byte that Clang has cut to a bool. */
bool is_byte_as_bool(LLVMValueRef value);
LLVMValueRef byte_as_bool(Unit *unit, LLVMValueRef byte);
void shifts_guard(Unit *unit);
void shifts_unguard(Unit *unit);
void divisions_guard(Unit *unit);
/* No optimisation may follow. */
void divisions_unguard(Unit *unit);

typedef enum {
    ZERO_VALUE,   /* revealed before the last optimisations */
    ZERO_DIVISOR, /* never revealed to LLVM */
} OpaqueZero;

/* Of an integer type, at the builder's place. */
LLVMValueRef opaque_zero_build(Unit *unit, OpaqueZero kind, LLVMTypeRef type);
bool is_opaque_zero(LLVMValueRef value, OpaqueZero kind);
Values opaque_zero_calls(Unit *unit, OpaqueZero kind);
/* Replaces each ZERO_VALUE with the constant. */
void opaque_zeros_reveal(Unit *unit);

void long_double_lower(Unit *unit);

/* Honours __maxnreg__ and __constant__. `max_registers` is for kernels with no limit or launch
 * bounds of their own; 0 for none. */
void annotations_apply(Unit *unit, unsigned max_registers);

/* Makes the address of a kernel, in device code, that of its name: the runtime launches by name. */
void handles_name_kernels(Unit *unit);
/* Makes each texture or surface reference a variable that holds an object. */
void handles_lower_references(Unit *unit);

/* Turns uses of threadIdx, blockIdx, blockDim and gridDim into reads of special registers. The
 * first leaves the uses that take an address, until inlining has shown where it goes. The second
 * lowers those, and returns whether it made stack slots for them. */
void coordinates_lower_reads(Unit *unit);
bool coordinates_lower_addresses(Unit *unit);
/* Between those two. An address that is kept must outlive the function that took it, so this marks
 * that function and its callers to be inlined. Returns whether it marked any. */
bool coordinates_share_kernel_frames(Unit *unit, bool through_calls);
/* Reports their use in host code. */
void coordinates_check_host(Unit *unit);

/* Answers the questions that lowered_names.h describes. */
bool lowered_names_answer(Unit *unit);

/* Gives static variables their names in the source, as nvcc does. */
void statics_name_plainly(Unit *unit);
/* Joins the two names that Clang gives a static variable under -rdc. */
void statics_reunite(Unit *unit);

/* Keeps each access's alignment and line for the checker. */
void checked_prepare_accesses(Unit *unit);

/* Makes device functions take classes by address, so that a parameter is one object. */
void arguments_keep_identity(Unit *unit);
/* Lets the back end see each way in which the address of a kernel's parameter escapes. Run it last.
 */
void arguments_expose_addresses(Unit *unit);

/* Makes copies and fills move as many bytes at a time as their alignment allows. Returns whether
 * it has added calls, which must then be inlined. */
bool copies_keep_wide(Unit *unit);

/* Tells LLVM which calls do not depend on the other threads of a warp. */
void convergence_relax(Unit *unit);

/* Where registers are short, computes cheap values again after a barrier. No pass may follow that
 * moves code. */
void remat_across_barriers(Unit *unit);

/* Takes jumps past the clean-up blocks that are empty. Needs variables in memory still. */
void cleanups_bypass(Unit *unit);

/* Makes one phi of the two that hold the halves of a half2. instcombine must follow. */
void pairs_carry_packed(Unit *unit);

/* Replaces each phi of two equal computations of an index with one such computation. */
void phis_dissolve_equivalent(Unit *unit);

/* Gives a pointer its address space where LLVM would not: in a wmma load or store, which a GPU
 * otherwise makes word by word, and as the parameter of a function that is not inlined. No
 * optimisation may follow. */
void objects_name_spaces(Unit *unit);
/* Aligns each variable that is copied to or from as a vector type, as programs expect. */
void objects_align_for_copies(Unit *unit);

/* Spares loops with bounds from a table a second loop for the remainder; and takes that back. */
void ragged_loops_keep_rolled(Unit *unit);
void ragged_loops_release(Unit *unit);

/* Makes one branch of `if (c ? x : y)`. simplifycfg must follow. */
void choices_merge(Unit *unit);

/* Makes `a[i + k]` into `(a + i)[k]` where k counts a loop's iterations. Needs SSA form. */
void counters_add_last(Unit *unit);

/* Makes each loop's test ask whether to go on, which is the form that a GPU's assembler unrolls. */
void latches_repeat_if_true(Unit *unit);

/* Keeps the back end from taking a narrow index for one that cannot wrap. */
void indices_keep_wrapping(Unit *unit);

/* For a module with full debug information. The first makes a new module, for which the back end
 * writes only lines; the second names each variable's slot as cubin/debug_names.h says. */
bool debug_keep_only_lines(Unit *unit);
void debug_describe_variables(Unit *unit);

/* Gives uninitialised scalars one fixed value, as a register has. */
void locals_define_uninitialised(Unit *unit);
/* Pads the other locals, fills them with opaque zeros, and keeps each alive to its function's end.
 * The second takes the padding and the fill from those that the optimiser has left in memory. */
void locals_fill_aggregates(Unit *unit);
void locals_drop_fills(Unit *unit);

typedef enum { LOCALS_ARRAYS, LOCALS_ALL } LocalsToName;

/* Turns the user's stack slots into PTX variables named __local_NUMBER_NAME. */
void locals_name(Unit *unit, LocalsToName which);

/* Unless the source asks for more, only instructions that the CPU runs too are chosen. */
const char *ptx_target_to_select_for(const Unit *unit, const char *target);
/* The lowest PTX version, times ten, that has the target and all that the module uses. */
unsigned ptx_version_needed(const Unit *unit, const char *target);

/* What LLVM's C API leaves out. */

#define FOR_EACH_FUNCTION(function, module)                              \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
#define FOR_EACH_BLOCK(block, function)                                     \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_GLOBAL(global, module)                            \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; \
         global = LLVMGetNextGlobal(global))

const char *value_name(LLVMValueRef value);
void value_rename(LLVMValueRef value, const char *name);
bool function_has_attribute(LLVMValueRef function, const char *name);
/* Whether it is defined here or elsewhere. */
bool is_kernel(LLVMValueRef function);
/* A copy of the list, so that the caller may add and erase as it goes. */
Values function_instructions(Arena *arena, LLVMValueRef function);
Values module_instructions(const Unit *unit);
/* Likewise a copy, with each user once. */
Values value_users(Arena *arena, LLVMValueRef value);
/* Erases the instruction too. */
void instruction_replace(LLVMValueRef instruction, LLVMValueRef value);
/* Replaces a variable with its like in this address space, of the initialiser's type if it has one.
 */
LLVMValueRef global_remake(Unit *unit, LLVMValueRef global, unsigned space,
                           LLVMValueRef initialiser);
LLVMValueRef global_move(Unit *unit, LLVMValueRef global, unsigned space);
bool has_opcode(LLVMValueRef value, LLVMOpcode opcode);
/* Whether it is an integer of 32 or 64 bits. */
bool has_register_width(LLVMValueRef value);
/* Whether it is `source`, after casts and at most one binary operation. */
bool is_computed_from(LLVMValueRef value, LLVMValueRef source);
unsigned attribute_kind(const char *name);
/* An attribute of LLVM's own, with the value 0. */
LLVMAttributeRef attribute_flag(const Unit *unit, const char *name);
void function_add_flag(const Unit *unit, LLVMValueRef function, const char *name);
unsigned intrinsic_id(const char *name);
/* At the builder's place. `overload` is NULL if the intrinsic has only one type. */
LLVMValueRef intrinsic_call(Unit *unit, const char *name, LLVMTypeRef overload,
                            LLVMValueRef *arguments, unsigned count);
/* NULL unless it is a structure passed by value. */
LLVMTypeRef argument_byval_type(LLVMValueRef argument);
LLVMValueRef function_of(LLVMValueRef instruction);
/* The name of the function that `value` calls directly, or "". */
const char *callee_name(LLVMValueRef value);
/* Of a pointer that a call passes; 1 if it does not say. */
uint64_t argument_alignment(LLVMValueRef call, unsigned index);
SrcLoc value_location(Arena *arena, LLVMValueRef value);
