#include "compiler/front_end/references.h"

namespace heddle
{
namespace
{

class ReferenceFinder : public ConstDynamicRecursiveASTVisitor
{
  public:
    explicit ReferenceFinder(const ASTContext &context) : context(context)
    {
        ShouldVisitImplicitCode = true;
        ShouldWalkTypesOfTypeLocs = false;
    }

    void add(Reference::Kind kind, const Decl *decl, SourceLocation place)
    {
        const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
        if (function && !function->isTrivial())
            found.functions.push_back({kind, function, place, is_folded});
    }

    bool is_global_constant(const DeclRefExpr *name) const
    {
        const auto *variable = dyn_cast<VarDecl>(name->getDecl());
        return variable && variable->isFileVarDecl() && variable->getType().isConstant(context);
    }

    void add_constant(const DeclRefExpr *name)
    {
        if (is_global_constant(name) && !is_folded)
            found.constants_in_memory.push_back(name);
    }

    void note_value(const Expr *read)
    {
        if (const auto *choice = dyn_cast<ConditionalOperator>(read->IgnoreParenImpCasts())) {
            note_value(choice->getTrueExpr());
            note_value(choice->getFalseExpr());
        } else if (const auto *name = dyn_cast<DeclRefExpr>(read->IgnoreParenImpCasts())) {
            if (is_global_constant(name))
                values.insert(name);
        }
    }

    void add_destructor(QualType type, SourceLocation place)
    {
        const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
        if (record && record->hasDefinition() && !record->isDependentContext())
            add(Reference::CALL, record->getDestructor(), place);
    }

    bool TraverseStmt(const Stmt *statement) override
    {
        const auto *type_id = dyn_cast_or_null<CXXTypeidExpr>(statement);
        if (isa_and_nonnull<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr>(statement) ||
            (type_id && !type_id->isPotentiallyEvaluated()))
            return true;
        llvm::SaveAndRestore folded(is_folded,
                                    is_folded || isa_and_nonnull<ConstantExpr>(statement));
        return ConstDynamicRecursiveASTVisitor::TraverseStmt(statement);
    }

    bool TraverseIfStmt(const IfStmt *statement) override
    {
        std::optional<const Stmt *> kept = statement->getNondiscardedCase(context);
        if (!kept)
            return ConstDynamicRecursiveASTVisitor::TraverseIfStmt(statement);
        TraverseStmt(statement->getInit());
        TraverseStmt(*kept);
        llvm::SaveAndRestore folded(is_folded, true);
        return TraverseStmt(statement->getCond());
    }

    bool TraverseLambdaExpr(const LambdaExpr *lambda) override
    {
        for (const Expr *captured : lambda->capture_inits())
            TraverseStmt(captured);
        return true;
    }

    bool TraverseDecl(const Decl *decl) override
    {
        if (!isa_and_nonnull<VarDecl, TypedefNameDecl, StaticAssertDecl>(decl))
            return true;
        const auto *variable = dyn_cast<VarDecl>(decl);
        /* nvcc runs no constructor for shared memory, and others of static storage are empty. */
        if (variable &&
            (variable->hasAttr<CUDASharedAttr>() || variable->hasAttr<CUDADeviceAttr>()))
            return true;
        bool is_constant = !variable || variable->isConstexpr() ||
                           variable->isUsableInConstantExpressions(context);
        if (!is_constant && !isa<ParmVarDecl>(variable))
            add_destructor(variable->getType(), variable->getLocation());
        llvm::SaveAndRestore folded(is_folded, is_folded || is_constant);
        return ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
    }

    bool TraverseTypeLoc(TypeLoc type, bool with_qualifier) override
    {
        if (type.isNull() || type.getAs<DecltypeTypeLoc>() || type.getAs<TypeOfExprTypeLoc>())
            return true;
        llvm::SaveAndRestore folded(is_folded, !type.getType()->isVariablyModifiedType());
        return ConstDynamicRecursiveASTVisitor::TraverseTypeLoc(type, with_qualifier);
    }

    bool TraverseType(QualType, bool) override
    {
        return true;
    }

    bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument) override
    {
        llvm::SaveAndRestore folded(is_folded, true);
        return ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
    }

    /* What it stands for was written, and is checked, where the template was named. */
    bool TraverseSubstNonTypeTemplateParmExpr(const SubstNonTypeTemplateParmExpr *use) override
    {
        if (const auto *name = dyn_cast<DeclRefExpr>(use->getReplacement()->IgnoreParenImpCasts()))
            VisitDeclRefExpr(name);
        return true;
    }

    bool VisitCallExpr(const CallExpr *call) override
    {
        const Expr *callee = call->getCallee()->IgnoreParenImpCasts();
        callees[callee] = isa<CUDAKernelCallExpr>(call) ? Reference::LAUNCH : Reference::CALL;
        for (const Expr *argument : call->arguments()) {
            const auto *name = dyn_cast<DeclRefExpr>(argument);
            if (name && is_global_constant(name) && !call->isInstantiationDependent() &&
                call->isEvaluatable(context))
                values.insert(name);
        }
        return true;
    }

    bool VisitImplicitCastExpr(const ImplicitCastExpr *cast) override
    {
        if (cast->getCastKind() == CK_LValueToRValue)
            note_value(cast->getSubExpr());
        return true;
    }

    bool VisitDeclRefExpr(const DeclRefExpr *name) override
    {
        add(callees.lookup_or(name, Reference::ADDRESS), name->getDecl(), name->getLocation());
        if (name->getType()->isScalarType() && !name->isNonOdrUse() && !values.contains(name))
            add_constant(name);
        return true;
    }

    bool VisitArraySubscriptExpr(const ArraySubscriptExpr *element) override
    {
        const auto *array = dyn_cast<DeclRefExpr>(element->getBase()->IgnoreParenImpCasts());
        if (array && array->getType()->isArrayType())
            add_constant(array);
        return true;
    }

    bool VisitMemberExpr(const MemberExpr *member) override
    {
        /* An implicit conversion has no name in the source. */
        SourceLocation name = member->getExprLoc();
        add(Reference::CALL, member->getMemberDecl(),
            name.isValid() ? name : member->getBeginLoc());
        return true;
    }

    bool VisitCXXConstructExpr(const CXXConstructExpr *construction) override
    {
        add(Reference::CALL, construction->getConstructor(), construction->getLocation());
        return true;
    }

    bool VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *construction) override
    {
        add(Reference::CALL, construction->getConstructor(), construction->getLocation());
        return true;
    }

    bool VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *temporary) override
    {
        add(Reference::CALL, temporary->getTemporary()->getDestructor(), temporary->getExprLoc());
        return true;
    }

    bool VisitCXXNewExpr(const CXXNewExpr *allocation) override
    {
        /* Placement new is no call at all. */
        const FunctionDecl *allocator = allocation->getOperatorNew();
        if (allocator && !allocator->isReservedGlobalPlacementOperator())
            add(Reference::CALL, allocator, allocation->getBeginLoc());
        return true;
    }

    bool VisitCXXDeleteExpr(const CXXDeleteExpr *deletion) override
    {
        add(Reference::CALL, deletion->getOperatorDelete(), deletion->getBeginLoc());
        if (!deletion->isTypeDependent() && !deletion->getArgument()->isTypeDependent())
            add_destructor(deletion->getDestroyedType(), deletion->getBeginLoc());
        return true;
    }

    References found;

  private:
    const ASTContext &context;
    bool is_folded = false;
    DenseMap<const Expr *, Reference::Kind> callees;
    DenseSet<const Expr *> values; /* constants whose value is all that is needed */
};

} // namespace

static void find_in_constructor(ReferenceFinder &finder, const CXXConstructorDecl *constructor)
{
    for (const CXXCtorInitializer *initialiser : constructor->inits())
        finder.TraverseStmt(initialiser->getInit());
    for (const CXXMethodDecl *method : constructor->getParent()->methods()) {
        if (method->isVirtual())
            finder.add(Reference::VIRTUAL, method, constructor->getLocation());
    }
}

static void find_in_destructor(ReferenceFinder &finder, const CXXDestructorDecl *destructor)
{
    const CXXRecordDecl *record = destructor->getParent();
    if (record->isUnion())
        return;
    for (const FieldDecl *field : record->fields())
        finder.add_destructor(field->getType(), destructor->getLocation());
    for (const CXXBaseSpecifier &base : record->bases())
        finder.add_destructor(base.getType(), destructor->getLocation());
}

References references_in(const FunctionDecl *definition)
{
    ReferenceFinder finder(definition->getASTContext());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
        find_in_constructor(finder, constructor);
    if (const auto *destructor = dyn_cast<CXXDestructorDecl>(definition))
        find_in_destructor(finder, destructor);
    /* The function that a lambda converts to has no body of its own. */
    const auto *method = dyn_cast<CXXMethodDecl>(definition);
    if (method && method->isLambdaStaticInvoker())
        finder.add(Reference::CALL, method->getParent()->getLambdaCallOperator(),
                   method->getLocation());
    finder.TraverseStmt(definition->getBody());
    return std::move(finder.found);
}

} // namespace heddle
