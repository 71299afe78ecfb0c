/* Warns of what Clang compiles for a device, and nvcc does not. */
#include "compiler/front_end/spaces.h"

namespace heddle
{
namespace
{

/* GCC's built-in functions that nvcc has only for the host. A row is the start of a name. */
const struct {
    StringRef start, instead;
} HOST_BUILTINS[] = {
    {"__builtin_ctz", "__ffs"},
    {"__builtin_parity", "__popc"},
    {"__builtin_bswap", "__byte_perm"},
    {"__builtin_clrsb", "__clz"},
    {"__builtin_add_overflow", "a wider sum"},
    {"__builtin_trap", "__trap"},
    {"__builtin_prefetch", "PTX's prefetch"},
    {"__builtin_strlen", "a loop"},
    {"__builtin_memcmp", "a loop"},
    {"__builtin_memchr", "a loop"},
    {"__sync_", "atomicAdd and its kin"},
};

const StringRef COORDINATES[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};

const VarDecl *named_variable(const Expr *expression)
{
    const auto *name = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

class ExtensionFinder : public ConstDynamicRecursiveASTVisitor
{
  public:
    explicit ExtensionFinder(Unit &unit) : unit(unit)
    {
    }

    /* Its body is a function of its own. */
    bool TraverseLambdaExpr(const LambdaExpr *) override
    {
        return true;
    }

    bool VisitCallExpr(const CallExpr *call) override
    {
        const FunctionDecl *callee = call->getDirectCallee();
        if (!callee || !callee->getBuiltinID() || !callee->getIdentifier())
            return true;
        for (auto [start, instead] : HOST_BUILTINS) {
            if (callee->getName().starts_with(start) && !call->isEvaluatable(unit.sema.Context))
                warn(call->getExprLoc(),
                     "calls '" + callee->getName() + "' where it needs " + instead);
        }
        return true;
    }

    bool VisitAtomicExpr(const AtomicExpr *atomic) override
    {
        warn(atomic->getExprLoc(), "calls '" + atomic->getOpAsString() + "', which is the host's");
        return true;
    }

    bool VisitUnaryOperator(const UnaryOperator *operation) override
    {
        const Expr *operand = operation->getSubExpr()->IgnoreParens();
        if (operation->isIncrementDecrementOp())
            check_assignment(operand);
        if (operation->getOpcode() != UO_AddrOf)
            return true;
        const auto *member = dyn_cast<MemberExpr>(operand);
        const VarDecl *variable = named_variable(member ? member->getBase() : operand);
        if (variable && unit.is_in_system_header(variable) && variable->getIdentifier() &&
            is_contained(COORDINATES, variable->getName()))
            warn(operation->getExprLoc(), "takes the address of '" + variable->getName() + "'");
        return true;
    }

    bool VisitBinaryOperator(const BinaryOperator *operation) override
    {
        if (operation->isAssignmentOp())
            check_assignment(operation->getLHS());
        return true;
    }

    bool VisitAddrLabelExpr(const AddrLabelExpr *label) override
    {
        warn(label->getExprLoc(), "takes the address of a label");
        return true;
    }

    bool VisitVarDecl(const VarDecl *variable) override
    {
        const Expr *value = variable->getInit();
        bool is_computed = value && !isa<CXXConstructExpr>(value) &&
                           !value->isConstantInitializer(unit.sema.Context,
                                                         variable->getType()->isReferenceType());
        if (variable->getTLSKind() != VarDecl::TLS_None)
            unit.diagnostics.error(variable->getLocation(),
                                   "device code cannot use thread_local; each thread has its own "
                                   "copy of a plain local variable");
        else if (variable->isStaticLocal() && is_computed)
            warn(variable->getLocation(), "initialises a static variable at run time");
        else if (variable->getType()->isVectorType())
            warn(variable->getLocation(), "uses one of GCC's vector types");
        return true;
    }

  private:
    void check_assignment(const Expr *target)
    {
        const VarDecl *variable = named_variable(target);
        if (variable && variable->hasAttr<CUDAConstantAttr>())
            warn(target->getExprLoc(),
                 "assigns to the __constant__ variable '" + variable->getName() + "'");
    }

    void warn(SourceLocation place, const Twine &what)
    {
        const SourceManager &sources = unit.sema.getSourceManager();
        if (!sources.isInSystemMacro(place))
            unit.diagnostics.warn_nvcc_refuses(place, "device code " + what);
    }

    Unit &unit;
};

} // namespace

void warn_of_extensions(Unit &unit)
{
    ExtensionFinder finder(unit);
    for_each_function(unit, [&](FunctionDecl *function) {
        bool is_device_code =
            is_device_only(function) || unit.reached.contains(function->getCanonicalDecl());
        if (is_device_code && function->doesThisDeclarationHaveABody() &&
            !function->isDependentContext() && !unit.is_in_system_header(function))
            finder.TraverseStmt(function->getBody());
    });
}

} // namespace heddle
