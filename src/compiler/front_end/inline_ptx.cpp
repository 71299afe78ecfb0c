/* The constraint "C" of inline PTX, whose operand is a constant string. */
#include "compiler/front_end/unit.h"

namespace heddle
{

/* Replaces each %NUMBER in an asm statement's text. */
static std::string with_operand(StringRef text, unsigned number, StringRef value)
{
    std::string result;
    for (size_t sign; (sign = text.find('%')) != StringRef::npos;) {
        StringRef digits = text.substr(sign + 1).take_while(isDigit);
        StringRef mention = text.substr(sign, 1 + std::max<size_t>(digits.size(), 1));
        result += text.take_front(sign);
        if (digits == std::to_string(number))
            result += llvm::join(llvm::split(value, '%'), "%%");
        else
            result += mention;
        text = text.drop_front(sign + mention.size());
    }
    return result + text.str();
}

/* Clang reads a literal's token again to place each operand, so the literal needs a true one. */
static Expr *make_literal(Sema &sema, StringRef text, SourceLocation place)
{
    Token token;
    token.startToken();
    token.setKind(tok::string_literal);
    sema.getPreprocessor().CreateString("\"" + Lexer::Stringify(text) + "\"", token, place, place);
    return sema.ActOnStringLiteral(token).get();
}

namespace
{

struct TextOperandPaster : DynamicRecursiveASTVisitor {
    explicit TextOperandPaster(Unit &unit) : unit(unit)
    {
        ShouldVisitLambdaBody = false;
    }

    bool VisitGCCAsmStmt(GCCAsmStmt *statement) override
    {
        for (unsigned i = 0; i < statement->getNumInputs(); i++) {
            bool is_pasted = isa<IntegerLiteral>(statement->getInputExpr(i));
            if (statement->getInputConstraint(i) == TEXT_CONSTRAINT && !is_pasted)
                paste(statement, i);
        }
        return true;
    }

    void paste(GCCAsmStmt *statement, unsigned input)
    {
        ASTContext &context = unit.sema.Context;
        Expr *operand = statement->getInputExpr(input);
        std::optional<std::string> value;
        if (operand->getType()->isPointerType() && !operand->isValueDependent())
            value = operand->tryEvaluateString(context);
        if (!value && !operand->isInstantiationDependent())
            unit.diagnostics.error(operand->getExprLoc(),
                                   "the operand of the constraint \"C\" must "
                                   "be a constant array of characters");
        if (!value)
            return;
        std::string text =
            with_operand(statement->getAsmString(), statement->getNumOutputs() + input, *value);
        statement->setAsmStringExpr(make_literal(unit.sema, text, statement->getAsmLoc()));
        statement->setInputExpr(input,
                                unit.sema.ActOnIntegerConstant(operand->getExprLoc(), 0).get());
    }

    Unit &unit;
};

} // namespace

void paste_text_operands(Unit &unit)
{
    if (!unit.has_text_operands || !unit.is_device())
        return;
    TextOperandPaster paster(unit);
    for (const Decl *decl : unit.reached)
        paster.TraverseStmt(decl->getBody());
}

} // namespace heddle
