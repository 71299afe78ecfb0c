/* Where nvcc's layouts and symbols differ from Clang's. */
#include "compiler/front_end/unit.h"

namespace heddle
{
namespace
{

/* Names the members that TargetInfo keeps for its subclasses. */
struct TargetAccess : TargetInfo {
    static void widen_long_double(TargetInfo &target, const TargetInfo &host)
    {
        target.*&TargetAccess::LongDoubleWidth = host.getLongDoubleWidth();
        target.*&TargetAccess::LongDoubleAlign = host.getLongDoubleAlign();
        target.*&TargetAccess::LongDoubleFormat = &llvm::APFloat::IEEEquad();
        target.*&TargetAccess::HasFloat128 = true;
        target.*&TargetAccess::SuitableAlign = host.getSuitableAlign();
    }
};

} // namespace

/* ptxgen computes with the wider type as a double. */
void match_host_layouts(CompilerInstance &compiler)
{
    const TargetInfo *host = compiler.getAuxTarget();
    if (compiler.getLangOpts().CUDAIsDevice && host && host->getLongDoubleWidth() == 128)
        TargetAccess::widen_long_double(compiler.getTarget(), *host);
}

template <class Attribute> static bool is_written(const Decl *decl)
{
    const auto *attribute = decl->getAttr<Attribute>();
    return attribute && !attribute->isImplicit();
}

static bool is_device_entity(const Decl *decl)
{
    if (isa<FunctionDecl>(decl))
        return decl->hasAttr<CUDAGlobalAttr>();
    return is_written<CUDADeviceAttr>(decl) || is_written<CUDAConstantAttr>(decl);
}

/* By an attribute or a pragma, on the declaration or on a namespace or class around it. */
static bool has_stated_visibility(const Decl *decl)
{
    for (; !isa<TranslationUnitDecl>(decl); decl = cast<Decl>(decl->getDeclContext())) {
        const auto *named = dyn_cast<NamedDecl>(decl);
        if (named && named->getExplicitVisibility(NamedDecl::VisibilityForValue))
            return true;
    }
    return false;
}

/* The runtime knows a kernel or a variable by its address on the host. If two libraries exported
 * one name, the loader would give both the first one's. */
void hide_device_entities(CodeGenerator &generator)
{
    for (llvm::GlobalValue &symbol : generator.GetModule()->global_values()) {
        const Decl *decl =
            symbol.hasLocalLinkage() ? nullptr : generator.GetDeclForMangledName(symbol.getName());
        if (decl && is_device_entity(decl) && !has_stated_visibility(decl))
            symbol.setVisibility(llvm::GlobalValue::HiddenVisibility);
    }
}

} // namespace heddle
