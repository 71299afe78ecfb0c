/* The step on Clang's IR, between its front end and LLVM's optimiser. It gives a program the
 * meaning that nvcc gives it, and for the device goes on to PTX. */
#pragma once

#include <llvm-c/Core.h>

#include "base/diag.h"
#include "base/vec.h"

typedef enum {
    BUILD_OPTIMISED,
    BUILD_CHECK, /* every access stays, and each local array is a variable of its own */
    BUILD_DEBUG, /* as for checking, with scalars in memory too and no inlining of user code */
} DeviceBuild;

typedef struct {
    const char *target; /* "sm_80" */
    DeviceBuild build;
    bool relocatable;
    bool has_no_host;       /* so a program will look its variables up by name */
    bool has_variables;     /* the module has full debug information */
    unsigned max_registers; /* 0 for no limit */
    unsigned least_ptx_version;
} DeviceOptions;

typedef struct {
    Arena *arena;
    Diag *diag;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
} Unit;

typedef VEC(LLVMValueRef) Values;

enum { NEWEST_PTX_VERSION = 90, ADDRESS_SPACE_SHARED = 3 };

/* Makes the module what `heddle cc` compiles to a host object. `id` names a relocatable module. */
void host_prepare(Unit *unit, const char *id);

bool device_optimise(Unit *unit, const DeviceOptions *options);
bool device_write_ptx(Unit *unit, const DeviceOptions *options, const char *path);

/* Sends the host's uses of __managed__ variables through pointers that the runtime fills.
 * Returns a constructor that finishes the constants that held their addresses, or NULL. */
LLVMValueRef managed_rewrite_host(Unit *unit);
void managed_mark_device(Unit *unit);

/* Makes `int best = INFINITY` saturate, as it does with nvcc and GCC. In device code it runs after
 * the optimiser, which finds more constants. */
void conversions_saturate_constants(Unit *unit);

/* Makes the address of a kernel, in device code, that of its name: the runtime launches by name. */
void handles_name_kernels(Unit *unit);
/* Makes each texture or surface reference a variable that holds an object. */
void handles_lower_references(Unit *unit);

/* Turns uses of threadIdx, blockIdx, blockDim and gridDim into reads of special registers. */
void coordinates_lower(Unit *unit);
/* Reports their use in host code. */
bool coordinates_check_host(Unit *unit);

/* Answers the questions that lowered_names.h describes. */
bool lowered_names_answer(Unit *unit);

/* Gives static variables their names in the source, as nvcc does. */
void statics_name_plainly(Unit *unit);
/* Mends the two names that Clang gives a static variable under -rdc. */
void statics_reunite(Unit *unit);

/* Keeps each access's alignment and line for the checker. */
void checked_prepare_accesses(Unit *unit);

/* Makes device functions take classes by address, so that a parameter is one object. */
void arguments_keep_identity(Unit *unit);

/* Turns short copies of 16-byte aligned structures into 16-byte loads and stores. */
void copies_keep_wide(Unit *unit);

/* Spares loops with bounds from a table a second loop for the remainder. */
void ragged_loops_keep_rolled(Unit *unit);

/* Makes one branch of `if (c ? x : y)`. simplifycfg must follow. */
void choices_merge(Unit *unit);

/* Makes `a[i + k]` into `(a + i)[k]` where k counts a loop's turns. Needs SSA form. */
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
/* NULL unless it is a structure passed by value. */
LLVMTypeRef argument_byval_type(LLVMValueRef argument);
/* The name of the function that `value` calls directly, or "". */
const char *callee_name(LLVMValueRef value);
/* Of a pointer that a call passes; 1 if it does not say. */
uint64_t argument_alignment(LLVMValueRef call, unsigned index);
SrcLoc value_location(Arena *arena, LLVMValueRef value);
