#include "compiler/front_end/variables.h"

#include "compiler/front_end/spaces.h"

namespace heddle
{

/* Stands for __shared__, and passes from a template to its instances. */
constexpr StringRef HIDDEN_SHARED = "heddle.shared";

static bool has_written_space(const VarDecl *variable)
{
    return llvm::any_of(variable->attrs(), [](const Attr *attribute) {
        return isa<CUDADeviceAttr, CUDAConstantAttr, CUDASharedAttr>(attribute) &&
               !attribute->isImplicit();
    });
}

static bool may_have_constructor(const VarDecl *variable)
{
    const Type *element = variable->getType()->getBaseElementTypeUnsafe();
    return element->isDependentType() || element->isRecordType();
}

/* nvcc runs no constructor for a __shared__ variable. Nor does Clang's code generator, but Sema
 * refuses one that has work to do. So Sema is shown an ordinary static variable. */
void Variables::hide_shared(VarDecl *variable)
{
    SourceRange written = variable->getAttr<CUDASharedAttr>()->getRange();
    variable->dropAttr<CUDASharedAttr>();
    variable->addAttr(AnnotateAttr::Create(unit.sema.Context, HIDDEN_SHARED, nullptr, 0, written));
    if (variable->isLocalVarDecl())
        variable->setStorageClass(SC_Static);
    else
        hidden_global = variable;
}

static const CXXConstructorDecl *unwritten_constructor(const VarDecl *variable)
{
    const Expr *value = variable->getInit();
    const auto *call = value ? dyn_cast<CXXConstructExpr>(value->IgnoreImplicit()) : nullptr;
    bool is_unwritten = call && variable->getInitStyle() == VarDecl::CallInit &&
                        call->getParenOrBraceRange().isInvalid();
    return is_unwritten ? call->getConstructor() : nullptr;
}

void Variables::reveal_shared(VarDecl *variable)
{
    if (!variable->hasAttrs())
        return;
    auto *mark = llvm::find_if(variable->getAttrs(), [](const Attr *attribute) {
        const auto *annotation = dyn_cast<AnnotateAttr>(attribute);
        return annotation && annotation->getAnnotation() == HIDDEN_SHARED;
    });
    if (mark == variable->getAttrs().end())
        return;
    *mark = CUDASharedAttr::Create(unit.sema.Context, (*mark)->getRange());
    auto *constructor = const_cast<CXXConstructorDecl *>(unwritten_constructor(variable));
    if (!constructor)
        unit.sema.CUDA().checkAllowedInitializer(variable);
    else if (variable->isFileVarDecl() &&
             !unit.sema.CUDA().isEmptyConstructor(variable->getLocation(), constructor))
        unit.diagnostics.warn_nvcc_refuses(
            variable->getLocation(),
            "this __shared__ variable outside a function has a constructor, which does not run");
}

/* In device code, nvcc takes a `const float` for a constant expression, as C++ does a `const int`.
 * The host's local ones stay as they are, or the two sides' lambdas would capture differently. */
bool Variables::may_be_folded(const VarDecl *variable) const
{
    QualType type = variable->getType();
    bool is_real_constant =
        type->isRealFloatingType() && type.isConstQualified() && !type.isVolatileQualified();
    if (!is_real_constant || !unit.is_device() || has_written_space(variable))
        return false;
    const FunctionDecl *around = enclosing_function(variable);
    return around ? is_device_only(around) : !variable->isStaticDataMember();
}

static void make_constexpr(VarDecl *constant)
{
    constant->setConstexpr(true);
    SmallVector<PartialDiagnosticAt> reasons;
    if (constant->isLocalVarDecl())
        constant->checkForConstantInitialization(reasons);
}

void Variables::check_static_local(const VarDecl *variable)
{
    const FunctionDecl *around = enclosing_function(variable);
    bool is_in_host_code = around && space_of(around) == HOST && !isLambdaCallOperator(around);
    if (!is_in_host_code || !has_written_space(variable) || variable->hasAttr<CUDASharedAttr>())
        return;
    unit.diagnostics.error(variable->getLocation(),
                           "a host function cannot declare a variable in device memory");
    unit.diagnostics.help("move the declaration out of the function");
}

void Variables::declare(VarDecl *variable)
{
    follow();
    ASTContext &context = unit.sema.Context;
    if (unit.settings.default_device && !has_written_space(variable) && variable->isFileVarDecl() &&
        !unit.is_in_system_header(variable))
        variable->addAttr(CUDADeviceAttr::Create(context, variable->getLocation()));
    if (variable->isStaticLocal())
        check_static_local(variable);
    bool is_shared = variable->hasAttr<CUDASharedAttr>() && !variable->hasExternalStorage();
    bool is_plainly_placed =
        variable->isLocalVarDecl() || (variable->isFileVarDecl() && !variable->isTemplated());
    if (is_shared && is_plainly_placed && may_have_constructor(variable))
        hide_shared(variable);
    /* A device has no exit at which to run destructors. */
    if (unit.is_device() && variable->isStaticLocal())
        variable->addAttr(NoDestroyAttr::CreateImplicit(context));
    if (may_be_folded(variable))
        real_constant = variable;
}

void Variables::follow()
{
    if (hidden_global)
        reveal_shared(std::exchange(hidden_global, nullptr));
    if (real_constant && real_constant->hasInit()) {
        VarDecl *constant = std::exchange(real_constant, nullptr);
        const Expr *value = constant->getInit();
        if (!value->isInstantiationDependent() && value->isCXX11ConstantExpr(unit.sema.Context))
            make_constexpr(constant);
    }
}

/* Clang would hide host functions from a device variable's initialiser, even from the decltype in a
 * template that it instantiates. */
void Variables::follow_instantiation()
{
    SemaCUDA::CUDATargetContext &initialiser = unit.sema.CUDA().CurCUDATargetCtx;
    if (initialiser.Target == CUDAFunctionTarget::Device)
        initialiser.Target = CUDAFunctionTarget::HostDevice;
}

void Variables::restore()
{
    follow();
    for_each_function(unit, [&](FunctionDecl *function) {
        for (Decl *decl : function->decls()) {
            if (auto *variable = dyn_cast<VarDecl>(decl))
                reveal_shared(variable);
        }
    });
}

} // namespace heddle
