/* threadIdx and its kin are real uint3 and dim3 variables to C++, so that they copy, bind and
 * choose overloads as nvcc's do. They have no storage: here their uses become special registers. */
#include <llvm-c/Target.h>
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

enum { AXES = 3, AXIS_BYTES = 4 };

#define SHARES_FRAME "heddle-shares-frame"

typedef struct {
    const char *name;
    const char *special_register;
} Coordinates;

static const Coordinates all_coordinates[] = {
    {"threadIdx", "tid"},
    {"blockIdx", "ctaid"},
    {"blockDim", "ntid"},
    {"gridDim", "nctaid"},
};

/* An instruction that has a constant address within one of the variables as an operand. */
typedef struct {
    LLVMValueRef inst, address;
    uint64_t offset;
} Use;

typedef VEC(Use) Uses;

/* <device_launch_parameters.h> gives them these symbols. */
static LLVMValueRef variable_of(Unit *unit, const Coordinates *coordinates)
{
    return LLVMGetNamedGlobal(unit->module,
                              arena_printf(unit->arena, "__heddle_%s", coordinates->name));
}

/* How far a constant cast or getelementptr moves its pointer. */
static uint64_t displacement(const Unit *unit, LLVMValueRef expression)
{
    if (LLVMGetConstOpcode(expression) != LLVMGetElementPtr)
        return 0;
    uint64_t total = 0, step = LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module),
                                                 LLVMGetGEPSourceElementType(expression));
    for (int i = 1; i < LLVMGetNumOperands(expression); i++, step = AXIS_BYTES)
        total += step * LLVMConstIntGetSExtValue(LLVMGetOperand(expression, i));
    return total;
}

static void find_uses(Unit *unit, LLVMValueRef address, uint64_t offset, Uses *uses)
{
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            VEC_PUSH(unit->arena, uses, ((Use){user, address, offset}));
        else if (LLVMIsAConstantExpr(user) &&
                 LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind)
            find_uses(unit, user, offset + displacement(unit, user), uses);
    }
}

static LLVMValueRef read_axis(Unit *unit, const Coordinates *coordinates, uint64_t axis)
{
    const char *name = arena_printf(unit->arena, "llvm.nvvm.read.ptx.sreg.%s.%c",
                                    coordinates->special_register, "xyz"[axis]);
    return intrinsic_call(unit, name, NULL, NULL, 0);
}

static LLVMValueRef at_offset(Unit *unit, LLVMValueRef base, uint64_t offset)
{
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    return LLVMBuildGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), base, &index, 1, "");
}

/* For a use that needs the variable's address. The optimiser nearly always removes the copy. */
static LLVMValueRef address_in_copy(Unit *unit, const Coordinates *coordinates, LLVMValueRef user,
                                    uint64_t offset)
{
    LLVMValueRef function = function_of(user);
    LLVMPositionBuilderBefore(unit->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMTypeRef type = LLVMGlobalGetValueType(variable_of(unit, coordinates));
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, coordinates->name);
    for (uint64_t axis = 0; axis < AXES; axis++) {
        LLVMValueRef value = read_axis(unit, coordinates, axis);
        LLVMBuildStore(unit->builder, value, at_offset(unit, copy, axis * AXIS_BYTES));
    }
    return at_offset(unit, copy, offset);
}

static bool loads_an_axis(const Unit *unit, LLVMValueRef inst, uint64_t offset)
{
    return LLVMIsALoadInst(inst) && LLVMTypeOf(inst) == LLVMInt32TypeInContext(unit->context) &&
           offset % AXIS_BYTES == 0 && offset / AXIS_BYTES < AXES;
}

static void lower_use(Unit *unit, const Coordinates *coordinates, const Use *use)
{
    if (loads_an_axis(unit, use->inst, use->offset)) {
        LLVMPositionBuilderBefore(unit->builder, use->inst);
        instruction_replace(use->inst, read_axis(unit, coordinates, use->offset / AXIS_BYTES));
        return;
    }
    LLVMValueRef address = address_in_copy(unit, coordinates, use->inst, use->offset);
    for (int i = 0; i < LLVMGetNumOperands(use->inst); i++) {
        if (LLVMGetOperand(use->inst, i) == use->address)
            LLVMSetOperand(use->inst, i, address);
    }
}

static void inline_up_to_kernels(Unit *unit, LLVMValueRef function)
{
    if (is_kernel(function) || function_has_attribute(function, SHARES_FRAME))
        return;
    LLVMAddTargetDependentFunctionAttr(function, SHARES_FRAME, "");
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   attribute_kind("noinline"));
    function_add_flag(unit, function, "alwaysinline");
    Values calls = value_users(unit->arena, function);
    VEC_FOR_EACH (call, &calls) {
        if (!LLVMIsACallInst(*call))
            continue;
        LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex,
                                        attribute_kind("noinline"));
        inline_up_to_kernels(unit, function_of(*call));
    }
}

bool coordinates_share_kernel_frames(Unit *unit, bool through_calls)
{
    bool found = false;
    for (size_t i = 0; i < ARRAY_LEN(all_coordinates); i++) {
        LLVMValueRef variable = variable_of(unit, &all_coordinates[i]);
        Uses uses = {0};
        if (variable)
            find_uses(unit, variable, 0, &uses);
        VEC_FOR_EACH (use, &uses) {
            bool may_keep =
                LLVMIsACallInst(use->inst) ? through_calls : !LLVMIsALoadInst(use->inst);
            if (!may_keep || is_kernel(function_of(use->inst)))
                continue;
            inline_up_to_kernels(unit, function_of(use->inst));
            found = true;
        }
    }
    return found;
}

void coordinates_lower_reads(Unit *unit)
{
    for (size_t i = 0; i < ARRAY_LEN(all_coordinates); i++) {
        LLVMValueRef variable = variable_of(unit, &all_coordinates[i]);
        if (!variable)
            continue;
        /* So that every pointer into the variable has the type of a pointer into its copy. */
        variable = global_move(unit, variable, ADDRESS_SPACE_GENERIC);
        Uses uses = {0};
        find_uses(unit, variable, 0, &uses);
        VEC_FOR_EACH (use, &uses) {
            if (LLVMIsALoadInst(use->inst) || LLVMIsAMemCpyInst(use->inst))
                lower_use(unit, &all_coordinates[i], use);
        }
    }
}

bool coordinates_lower_addresses(Unit *unit)
{
    bool found = false;
    for (size_t i = 0; i < ARRAY_LEN(all_coordinates); i++) {
        LLVMValueRef variable = variable_of(unit, &all_coordinates[i]);
        if (!variable)
            continue;
        Uses uses = {0};
        find_uses(unit, variable, 0, &uses);
        VEC_FOR_EACH (use, &uses)
            lower_use(unit, &all_coordinates[i], use);
        found |= uses.count > 0;
        LLVMReplaceAllUsesWith(variable, LLVMConstNull(LLVMTypeOf(variable)));
        LLVMDeleteGlobal(variable);
    }
    return found;
}

void coordinates_check_host(Unit *unit)
{
    for (size_t i = 0; i < ARRAY_LEN(all_coordinates); i++) {
        LLVMValueRef variable = variable_of(unit, &all_coordinates[i]);
        Uses uses = {0};
        if (variable)
            find_uses(unit, variable, 0, &uses);
        if (uses.count == 0)
            continue;
        /* LLVM lists the newest use first. */
        SrcLoc at = value_location(unit->arena, uses.items[uses.count - 1].inst);
        diag_warning(unit->diag, at, "host code cannot use '%s', so this function will not link",
                     all_coordinates[i].name);
        diag_help(unit->diag, at,
                  "mark the function __global__ or __device__, or guard the use with "
                  "#ifdef __CUDA_ARCH__");
    }
}
