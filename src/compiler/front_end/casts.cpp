/* For nvcc, `*(float4 *)&tile[i]` is aligned as a float4 is, and is one access of 16 bytes. Clang
 * looks through the cast, finds the array of floats, and promises only 4. It does not look through
 * a unary plus. */
#include "compiler/front_end/unit.h"

namespace heddle
{

/* A local or a parameter usually ends in registers, and nothing would align it if it did not. */
static bool is_in_device_memory(const Expr *object)
{
    for (;;) {
        object = object->IgnoreParenImpCasts();
        const auto *member = dyn_cast<MemberExpr>(object);
        const auto *element = dyn_cast<ArraySubscriptExpr>(object);
        if (member && !member->isArrow())
            object = member->getBase();
        else if (element && element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
            object = element->getBase();
        else if (element)
            return true;
        else
            break;
    }
    const auto *name = dyn_cast<DeclRefExpr>(object);
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    return variable && variable->hasGlobalStorage();
}

/* The object whose address `pointer` spells out, or null. */
static const Expr *addressed_object(const Expr *pointer)
{
    pointer = pointer->IgnoreParenImpCasts();
    if (const auto *sum = dyn_cast<BinaryOperator>(pointer); sum && sum->isAdditiveOp())
        return addressed_object(sum->getLHS());
    if (const auto *unary = dyn_cast<UnaryOperator>(pointer))
        return unary->getOpcode() == UO_AddrOf ? unary->getSubExpr() : nullptr;
    return pointer->getType()->isArrayType() ? pointer : nullptr;
}

namespace
{

struct CastAligner : DynamicRecursiveASTVisitor {
    explicit CastAligner(ASTContext &context) : context(context)
    {
        ShouldVisitLambdaBody = false;
    }

    Expr *apply(UnaryOperatorKind opcode, Expr *operand, QualType type) const
    {
        return UnaryOperator::Create(context, operand, opcode, type,
                                     opcode == UO_Deref ? VK_LValue : VK_PRValue, OK_Ordinary,
                                     operand->getExprLoc(), false, FPOptionsOverride());
    }

    void align_pointer(ExplicitCastExpr *cast) const
    {
        Expr *pointer = cast->getSubExpr();
        const Expr *object = addressed_object(pointer);
        if (object && is_in_device_memory(object))
            cast->setSubExpr(apply(UO_Plus, pointer, pointer->getType()));
    }

    /* `(T &)x` becomes `(T &)*+(T *)&x`. */
    void align_reference(ExplicitCastExpr *cast) const
    {
        Expr *object = cast->getSubExpr();
        if (!object->isLValue() || !object->isOrdinaryOrBitFieldObject() ||
            !is_in_device_memory(object))
            return;
        QualType from = context.getPointerType(object->getType());
        QualType to = context.getPointerType(cast->getType());
        Expr *address =
            ImplicitCastExpr::Create(context, to, CK_BitCast, apply(UO_AddrOf, object, from),
                                     nullptr, VK_PRValue, FPOptionsOverride());
        cast->setSubExpr(apply(UO_Deref, apply(UO_Plus, address, to), cast->getType()));
    }

    bool VisitExplicitCastExpr(ExplicitCastExpr *cast) override
    {
        if (cast->isInstantiationDependent())
            return true;
        if (cast->getCastKind() == CK_BitCast && cast->getType()->isPointerType())
            align_pointer(cast);
        else if (cast->getCastKind() == CK_LValueBitCast && cast->getType()->isObjectType())
            align_reference(cast);
        return true;
    }

    ASTContext &context;
};

} // namespace

void trust_cast_alignment(Unit &unit)
{
    if (!unit.is_device())
        return;
    CastAligner aligner(unit.sema.Context);
    for (const Decl *decl : unit.reached)
        aligner.TraverseStmt(decl->getBody());
}

} // namespace heddle
