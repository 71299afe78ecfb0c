/* A driver refuses PTX newer than itself, so we claim the lowest version that serves.
 * The versions are those in the PTX manual's notes on each target and instruction. */
#include <stdlib.h>
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

/* Our headers use activemask and nanosleep on every target. */
enum { OLDEST_PTX_VERSION = 63 };

static const struct {
    unsigned arch, version;
} targets[] = {
    {80, 70},  {86, 71},  {87, 74},  {88, 90},  {89, 78},  {90, 80},
    {100, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88},
};

/* Sought in inline PTX and in the names of intrinsics. */
static const struct {
    const char *spelling;
    unsigned version;
} features[] = {
    {"mma.", 65},
    {"ldmatrix", 65},
    {"cvt.pack", 65},
    {"abs.f16", 65},
    {"tanh", 70},
    {"ex2.approx.f16", 70},
    {"bf16", 71},
    {"mbarrier", 71},
    {"mma.sp", 71},
    {".and.popc", 71},
    {"xorsign", 72},
    {"stacksave", 73},
    {"alloca", 73},
    {"::", 74},
    {"createpolicy", 74},
    {"applypriority", 74},
    {"discard", 74},
    {"cp.async", 75},
    {"szext", 76},
    {"bmsk", 76},
    {"reserved_smem", 76},
    {"cvta.param", 77},
    {"isspacep.param", 77},
    {"shared::", 78},
    {"movmatrix", 78},
    {"mbarrier.arrive.release", 80},
    {"wait.acquire", 80},
    {"parity.acquire", 80},
    {"relaxed.cta.shared", 80},
    {"satfinite.", 81},
    {"e4m3", 84},
    {"e5m2", 84},
    {"mmio", 82},
    {".b128", 84},
    {"param::", 83},
    {"tensormap", 83},
    {"async::generic", 86},
    {"k16.row.col.f32.e", 87},
    {".row.col.f16.e", 87},
    {"mma_async.sp", 82},
    {"st.async", 81},
    {"red.async", 81},
    {"multimem", 81},
    {"aggr_smem", 81},
    {"ordered_metadata", 85},
    {"fence.acquire", 86},
    {"fence.release", 86},
    {"sync_restrict", 86},
    {"cp.async.bulk", 86},
};

static unsigned version_of_target(const char *target)
{
    char *suffix;
    unsigned long arch = strtoul(target + strlen("sm_"), &suffix, 10);
    unsigned version = OLDEST_PTX_VERSION;
    for (size_t i = 0; i < ARRAY_LEN(targets) && targets[i].arch <= arch; i++)
        version = targets[i].version;
    return *suffix == 'f' ? max_u32(version, 88) : version;
}

static unsigned version_of_text(const char *text, size_t length)
{
    unsigned version = 0;
    for (size_t i = 0; i < ARRAY_LEN(features); i++) {
        if (memmem(text, length, features[i].spelling, strlen(features[i].spelling)))
            version = max_u32(version, features[i].version);
    }
    return version;
}

static unsigned version_of_instruction(LLVMValueRef inst)
{
    if (LLVMIsAAllocaInst(inst) && !LLVMIsAConstant(LLVMGetOperand(inst, 0)))
        return version_of_text("alloca", strlen("alloca"));
    if (!LLVMIsACallInst(inst) || !LLVMIsAInlineAsm(LLVMGetCalledValue(inst)))
        return 0;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(inst), &length);
    return memmem(text, length, "__local_", strlen("__local_")) ? 0 : version_of_text(text, length);
}

static bool has_grid_constant(LLVMValueRef function)
{
    const char *name = "nvvm.grid_constant";
    for (unsigned i = 1; i <= LLVMCountParams(function); i++) {
        if (LLVMGetStringAttributeAtIndex(function, i, name, strlen(name)))
            return true;
    }
    return false;
}

/* Parts of the names of intrinsics and attributes that only later targets have. */
static bool is_beyond_cpu(const char *name)
{
    static const char *const parts[] = {
        "cluster", "bulk",    "tcgen05", "wgmma",    "tensormap",   "griddep",      "elect",
        "mapa",    "ctarank", "maxnreg", "stmatrix", "fence.proxy", "redux.sync.f", "e4m3",
        "e5m2",    "e2m",     "e3m",     "ue8m0",    "xorsign",     "mbarrier.try", ".scope.",
    };
    for (size_t i = 0; i < ARRAY_LEN(parts); i++) {
        if (strstr(name, parts[i]))
            return true;
    }
    return false;
}

static bool needs_later_target(const Unit *unit, LLVMValueRef function)
{
    if (function_has_attribute(function, "nvvm.cluster_dim") ||
        function_has_attribute(function, "nvvm.maxclusterrank"))
        return true;
    Values instructions = function_instructions(unit->arena, function);
    VEC_FOR_EACH (inst, &instructions) {
        if ((LLVMIsAAtomicRMWInst(*inst) || LLVMIsAAtomicCmpXchgInst(*inst)) &&
            LLVMTypeOf(LLVMGetOperand(*inst, 1)) == LLVMInt128TypeInContext(unit->context))
            return true;
    }
    const char *name = value_name(function);
    return starts_with(name, "llvm.nvvm.") && LLVMGetFirstUse(function) && is_beyond_cpu(name);
}

const char *ptx_target_to_select_for(const Unit *unit, const char *target)
{
    if (strtoul(target + strlen("sm_"), NULL, 10) <= 80)
        return target;
    FOR_EACH_FUNCTION (function, unit->module) {
        if (needs_later_target(unit, function))
            return target;
    }
    return "sm_80";
}

unsigned ptx_version_needed(const Unit *unit, const char *target)
{
    unsigned version = version_of_target(target);
    FOR_EACH_FUNCTION (function, unit->module) {
        const char *name = value_name(function);
        if (starts_with(name, "llvm.") && LLVMGetFirstUse(function))
            version = max_u32(version, version_of_text(name, strlen(name)));
        if (function_has_attribute(function, "nvvm.blocksareclusters"))
            version = max_u32(version, 90);
        if (has_grid_constant(function))
            version = max_u32(version, 77);
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (inst, &instructions)
            version = max_u32(version, version_of_instruction(*inst));
    }
    return version;
}
