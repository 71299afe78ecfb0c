/* nvcc copies a structure into printf's buffer as it is, and Clang refuses it. So a half, or a
 * structure that wraps one number, is passed as an integer with the same bytes. */
#include "compiler/front_end/unit.h"

namespace heddle
{
namespace
{

struct PrintfArgumentCaster : DynamicRecursiveASTVisitor {
    explicit PrintfArgumentCaster(Sema &sema) : sema(sema)
    {
        ShouldVisitLambdaBody = false;
    }

    bool VisitCallExpr(CallExpr *call) override
    {
        const FunctionDecl *callee = call->getDirectCallee();
        if (!callee || callee->getBuiltinID() != Builtin::BIprintf)
            return true;
        for (unsigned i = 1; i < call->getNumArgs(); i++)
            call->setArg(i, as_integer(call->getArg(i)));
        return true;
    }

    Expr *as_integer(Expr *argument) const
    {
        ASTContext &context = sema.Context;
        QualType type = argument->getType();
        if (!type->isRecordType() || !type.isTriviallyCopyableType(context))
            return argument;
        QualType integer = context.getIntTypeForBitwidth(context.getTypeSize(type), false);
        if (integer.isNull() || context.getTypeAlign(integer) != context.getTypeAlign(type))
            return argument;
        return sema
            .BuildBuiltinBitCastExpr(argument->getBeginLoc(),
                                     context.getTrivialTypeSourceInfo(integer), argument,
                                     argument->getEndLoc())
            .get();
    }

    Sema &sema;
};

} // namespace

void cast_printf_arguments(Unit &unit)
{
    const IdentifierInfo *name = unit.sema.getPreprocessor().getIdentifierInfo("printf");
    if (!unit.is_device() || !unit.tokens.count(name))
        return;
    PrintfArgumentCaster caster(unit.sema);
    for (const Decl *decl : unit.reached) {
        if (!unit.is_in_system_header(decl))
            caster.TraverseStmt(decl->getBody());
    }
}

} // namespace heddle
