#include "compiler/front_end/spaces.h"

namespace heddle
{

/* An attribute that the source holds has a place. Those that we or Clang add have none. */
Space written_space(const FunctionDecl *function)
{
    if (function->hasAttr<CUDAGlobalAttr>())
        return KERNEL;
    if (function->getFirstDecl()->isDefaulted())
        return UNSPECIFIED;
    unsigned space = UNSPECIFIED;
    for (const Attr *attribute : function->attrs()) {
        if (attribute->getLocation().isValid())
            space |= isa<CUDAHostAttr>(attribute) * HOST | isa<CUDADeviceAttr>(attribute) * DEVICE;
    }
    return Space(space);
}

const FunctionDecl *enclosing_function(const Decl *decl)
{
    return dyn_cast_or_null<FunctionDecl>(decl->getParentFunctionOrMethod());
}

Space space_of(const FunctionDecl *function)
{
    if (Space written = written_space(function))
        return written;
    if (isLambdaCallOperator(function)) {
        const FunctionDecl *around = enclosing_function(function);
        Space space = around ? space_of(around) : HOST;
        return space == KERNEL ? DEVICE : space;
    }
    bool is_for_both = function->hasAttr<CUDADeviceAttr>() || !function->isUserProvided() ||
                       function->isImplicit();
    return is_for_both ? UNSPECIFIED : HOST;
}

const char *space_name(Space space)
{
    switch (space) {
    case KERNEL: return "__global__";
    case DEVICE: return "__device__";
    case HOST_DEVICE: return "__host__ __device__";
    default: return "__host__";
    }
}

bool is_device_only(const FunctionDecl *function)
{
    Space space = space_of(function);
    return space == DEVICE || space == KERNEL;
}

/* All are implicit, since Clang matches a specialisation to its template by the explicit ones. */
void show_space(FunctionDecl *function, Space space)
{
    ASTContext &context = function->getASTContext();
    SourceRange written = function->getLocation();
    function->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
    if (space & DEVICE)
        function->addAttr(CUDADeviceAttr::CreateImplicit(context, written));
    if (space & HOST_DEVICE)
        function->addAttr(
            CUDAHostAttr::CreateImplicit(context, space & HOST ? written : SourceRange()));
}

static void show_space_everywhere(FunctionDecl *function, Space space)
{
    for (FunctionDecl *declaration : function->redecls())
        show_space(declaration, space);
}

static void hide_from_host(FunctionDecl *function)
{
    for (FunctionDecl *declaration : function->redecls())
        declaration->dropAttr<CUDAHostAttr>();
}

void drop_body(FunctionDecl *function)
{
    FunctionDecl *definition = function->getDefinition();
    if (!definition || !definition->doesThisDeclarationHaveABody() ||
        definition->isDependentContext())
        return;
    definition->setBody(nullptr);
    definition->setHasSkippedBody();
}

bool Spaces::is_written_for_clang(const Decl *decl) const
{
    return unit.is_in_system_header(decl) && unit.settings.is_written_for_clang(unit.file_of(decl));
}

/* The declaration that nvcc would take for the same function; one of the program's own if any. */
FunctionDecl *Spaces::find_earlier(FunctionDecl *function) const
{
    DeclContext *scope = function->getDeclContext()->getRedeclContext();
    FunctionDecl *found = nullptr;
    if (!scope->isFileContext() && !function->isOutOfLine())
        return nullptr;
    for (NamedDecl *decl : scope->lookup(function->getDeclName())) {
        FunctionDecl *earlier = decl->getAsFunction();
        if (!earlier || earlier->isImplicit() ||
            earlier->getNumParams() != function->getNumParams() ||
            unit.sema.IsOverload(function, earlier, false, /*ConsiderCudaAttrs=*/false))
            continue;
        if (!found || !unit.is_in_system_header(earlier))
            found = earlier;
    }
    return found;
}

bool Spaces::specialises_template(const FunctionDecl *function) const
{
    unsigned lists = function->getNumTemplateParameterLists();
    if (!lists || function->getDescribedFunctionTemplate() ||
        !function->getTemplateParameterList(lists - 1)->empty())
        return false;
    auto named = function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName());
    return llvm::any_of(named, llvm::IsaPred<FunctionTemplateDecl>);
}

/* A plain redeclaration takes the earlier one's space, and different spaces add up. */
void Spaces::merge(FunctionDecl *function, FunctionDecl *earlier)
{
    Space space = written_space(function), before = space_of(earlier);
    if (before == KERNEL && !space) {
        function->addAttr(CUDAGlobalAttr::CreateImplicit(unit.sema.Context));
        unit.diagnostics.warn_nvcc_refuses(function->getLocation(),
                                           "this declaration of a kernel lacks __global__");
    }
    bool is_plain = !space && !written_space(earlier);
    if (before == KERNEL || space == KERNEL || is_plain)
        return;
    space = Space(space | (before || !space ? before : HOST));
    show_space(function, space);
    show_space_everywhere(earlier, space);
}

void Spaces::declare(FunctionDecl *function)
{
    finish_declaration();
    unit.functions.push_back(function);
    if (is_written_for_clang(function) || isa<CXXDeductionGuideDecl>(function))
        return;
    Space space = written_space(function);
    if (const auto *method = dyn_cast<CXXMethodDecl>(function);
        method && method->isStatic() && space == KERNEL)
        unit.diagnostics.warn_nvcc_refuses(function->getLocation(),
                                           "this kernel is a member of a class");
    bool is_in_library = unit.is_in_system_header(function);
    if (!space && unit.settings.default_device && !is_in_library)
        space = DEVICE;

    FunctionDecl *earlier = isLambdaCallOperator(function) ? nullptr : find_earlier(function);
    /* A program may have its own abs() or strlen() for the device, beside the library's. */
    if (earlier && unit.is_in_system_header(earlier) &&
        (is_written_for_clang(earlier) || (!is_in_library && !written_space(earlier))))
        return;
    if (earlier && is_in_library && !space && !unit.is_in_system_header(earlier)) {
        if (written_space(earlier) == DEVICE)
            hide_from_host(earlier);
        return;
    }
    if (space != KERNEL)
        show_space(function, space);
    bool is_member = earlier && isa<CXXMethodDecl>(function);
    if (specialises_template(function) && !is_member) {
        /* Clang gives it the template's space, in place of which it then gets its own. */
        specialisation = space & HOST_DEVICE ? function : nullptr;
        specialised_space = space;
        show_space(function, UNSPECIFIED);
    } else if (earlier) {
        merge(function, earlier);
    }
}

void Spaces::finish_declaration()
{
    if (specialisation && !specialisation->hasAttr<CUDAGlobalAttr>())
        show_space_everywhere(specialisation, specialised_space);
    specialisation = nullptr;
}

/* Heddle's own __device__ functions are hidden from the host, unless decltype or its kin name them.
 */
void Spaces::show_to_host(const IdentifierInfo *name)
{
    auto named = unit.sema.Context.getTranslationUnitDecl()->lookup(name);
    for (NamedDecl *decl : named) {
        FunctionDecl *function = decl->getAsFunction();
        if (!function || written_space(function) != DEVICE || function->hasAttr<CUDAHostAttr>())
            continue;
        bool has_host_twin = llvm::any_of(named, [&](NamedDecl *other) {
            FunctionDecl *twin = other->getUnderlyingDecl()->getAsFunction();
            return twin && written_space(twin) != DEVICE &&
                   !unit.sema.IsOverload(function, twin, false, /*ConsiderCudaAttrs=*/false);
        });
        if (has_host_twin)
            continue;
        show_space_everywhere(function, DEVICE);
        unit.functions.push_back(function);
        if (const FunctionTemplateDecl *pattern = function->getDescribedFunctionTemplate()) {
            for (FunctionDecl *instance : pattern->specializations()) {
                show_space_everywhere(instance, DEVICE);
                unit.functions.push_back(instance);
            }
        }
    }
}

/* Where the spaces differ, Clang may see a new function, which a virtual call would never reach. */
void Spaces::check_override(CXXMethodDecl *method, const CXXRecordDecl *base)
{
    for (NamedDecl *decl : base->lookup(method->getDeclName())) {
        auto *inherited = dyn_cast<CXXMethodDecl>(decl);
        if (!inherited || !inherited->isVirtual() || !space_of(inherited) ||
            space_of(inherited) == space_of(method) ||
            unit.sema.IsOverload(method, inherited, false, /*ConsiderCudaAttrs=*/false))
            continue;
        std::string text = ("the " + Twine(space_name(space_of(method))) + " function '" +
                            method->getNameAsString() + "' overrides a " +
                            space_name(space_of(inherited)) + " one")
                               .str();
        if (method->size_overridden_methods())
            unit.diagnostics.warn_nvcc_refuses(method->getLocation(), text);
        else
            unit.diagnostics.error(method->getLocation(), text);
        unit.diagnostics.note(inherited->getLocation(), "both must have the same execution space");
    }
}

void Spaces::finish_class(CXXRecordDecl *record)
{
    if (record->isDependentContext() || record->isInvalidDecl() || !record->isPolymorphic())
        return;
    std::vector<CXXMethodDecl *> of_device;
    for (CXXMethodDecl *method : record->methods()) {
        if (written_space(method) == DEVICE && method->hasAttr<CUDAHostAttr>())
            of_device.push_back(method);
        if (!space_of(method) || unit.is_in_system_header(method))
            continue;
        record->forallBases([&](const CXXRecordDecl *base) {
            check_override(method, base);
            return true;
        });
    }
    /* Clang picks once the function whose file holds the vtable. It must be one of this side. */
    llvm::for_each(of_device, hide_from_host);
    unit.sema.Context.getCurrentKeyFunction(record);
    for (CXXMethodDecl *method : of_device)
        show_space_everywhere(method, DEVICE);
}

/* Whether a variable needs code to start or end depends on its constructor's and destructor's. */
bool Spaces::skips_body(const FunctionDecl *function) const
{
    return !unit.is_device() && function && written_space(function) && is_device_only(function) &&
           !isa<CXXConstructorDecl, CXXDestructorDecl>(function) && !is_written_for_clang(function);
}

void Spaces::restore()
{
    if (unit.is_device())
        return;
    for_each_function(unit, [](FunctionDecl *function) {
        Space space = written_space(function);
        bool serves_host = function->isConstexpr() && !isLambdaCallOperator(function);
        if (space == DEVICE && !serves_host) {
            hide_from_host(function);
            drop_body(function);
        }
        /* The host's stand-in for a kernel is made from its definition. */
        if (space == KERNEL && function->hasSkippedBody()) {
            SourceLocation place = function->getLocation();
            function->setHasSkippedBody(false);
            function->setBody(
                CompoundStmt::Create(function->getASTContext(), {}, {}, place, place));
        }
    });
}

static void visit_within(FunctionDecl *function, llvm::function_ref<void(FunctionDecl *)> visit)
{
    visit(function);
    for (Decl *decl : function->decls()) {
        const auto *record = dyn_cast<CXXRecordDecl>(decl);
        for (Decl *member : record ? record->decls() : DeclContext::decl_range({}, {})) {
            if (FunctionDecl *inner = member->getAsFunction())
                visit_within(inner, visit);
        }
    }
}

void for_each_function(const Unit &unit, llvm::function_ref<void(FunctionDecl *)> visit)
{
    DenseSet<const FunctionDecl *> seen;
    /* A visit may instantiate more. */
    for (FunctionDecl *outer : std::vector(unit.functions)) {
        visit_within(outer, [&](FunctionDecl *function) {
            if (seen.insert(function).second)
                visit(function);
        });
    }
}

} // namespace heddle
