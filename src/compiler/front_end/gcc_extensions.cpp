#include "compiler/front_end/gcc_extensions.h"

namespace heddle
{

struct TargetPragmas::Handler : PragmaHandler {
    Handler(StringRef name, TargetPragmas &pragmas) : PragmaHandler(name), pragmas(pragmas)
    {
    }
    void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer start, Token &token) override
    {
        std::string arguments;
        for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token)) {
            if (token.is(tok::string_literal))
                arguments += "," + StringRef(preprocessor.getSpelling(token)).trim('"').str();
        }
        pragmas.hear(getName(), start.Loc, arguments);
    }
    TargetPragmas &pragmas;
};

TargetPragmas::TargetPragmas(Unit &unit) : unit(unit)
{
    for (StringRef name : {"target", "push_options", "pop_options", "reset_options"})
        unit.sema.getPreprocessor().AddPragmaHandler("GCC", new Handler(name, *this));
}

void TargetPragmas::hear(StringRef pragma, SourceLocation place, const std::string &arguments)
{
    if (pragma == "target")
        stack.back() += arguments;
    else if (pragma == "push_options")
        stack.push_back(stack.back());
    else if (pragma == "reset_options")
        stack.back().clear();
    else if (stack.size() > 1)
        stack.pop_back();
    changes.emplace_back(place, stack.back());
}

void TargetPragmas::apply() const
{
    if (changes.empty() || unit.is_device())
        return;
    const SourceManager &sources = unit.sema.getSourceManager();
    for_each_function(unit, [&](FunctionDecl *function) {
        if (!function->doesThisDeclarationHaveABody() || function->hasAttr<TargetAttr>() ||
            unit.is_in_system_header(function))
            return;
        StringRef features;
        for (const auto &[place, in_force] : changes) {
            if (sources.isBeforeInTranslationUnit(place, function->getEndLoc()))
                features = in_force;
        }
        if (!features.empty())
            function->getMostRecentDecl()->addAttr(
                TargetAttr::CreateImplicit(unit.sema.Context, features.drop_front()));
    });
}

void AttributeQuestions::find()
{
    Tokens &tokens = unit.tokens;
    const IdentifierInfo *builtin =
        unit.sema.getPreprocessor().getIdentifierInfo("__builtin_has_attribute");
    for (const Token &keyword : tokens) {
        if (keyword.isNot(tok::identifier) || keyword.getIdentifierInfo() != builtin)
            continue;
        Question question;
        const Token *open = &keyword + 1, *token = open + 1;
        for (; token->isOneOf(tok::identifier, tok::coloncolon); token++) {
            if (token->is(tok::identifier))
                question.path.push_back(token->getIdentifierInfo());
        }
        bool is_plain = !question.path.empty() && token->is(tok::comma) &&
                        token[2].is(tok::r_paren) && token[1].getIdentifierInfo();
        if (!is_plain)
            continue;
        question.attribute = token[1].getIdentifierInfo()->getName().trim('_');
        questions[open->getLocation()] = question;
        tokens.remove(&keyword, &keyword);
        tokens.remove(open + 1, token + 1);
        tokens.insert(open + 1, "false");
    }
    tokens.commit();
}

const NamedDecl *AttributeQuestions::look_up(const Question &question, SourceLocation place) const
{
    Sema &sema = unit.sema;
    NamedDecl *found = sema.LookupSingleName(sema.getCurScope(), question.path[0], place,
                                             Sema::LookupOrdinaryName);
    for (IdentifierInfo *name : llvm::drop_begin(question.path)) {
        const auto *scope = dyn_cast_or_null<DeclContext>(found);
        found = scope ? scope->lookup(name).find_first<NamedDecl>() : nullptr;
    }
    return found;
}

void AttributeQuestions::answer_at(const Token &token)
{
    auto found = questions.find(token.getLocation());
    if (found == questions.end())
        return;
    const NamedDecl *decl = look_up(found->second, token.getLocation());
    if (!decl || decl->isTemplateParameter())
        return unit.diagnostics.error(token.getLocation(),
                                      "Heddle's __builtin_has_attribute needs the name of one "
                                      "function, variable or type, and no template's parameter");
    bool has_it = llvm::any_of(decl->getMostRecentDecl()->attrs(), [&](const Attr *attribute) {
        return StringRef(attribute->getSpelling()).trim('_') == found->second.attribute;
    });
    Token &answer = const_cast<Token *>(unit.tokens.at(token.getLocation()))[1];
    answer.setIdentifierInfo(
        unit.sema.getPreprocessor().getIdentifierInfo(has_it ? "true" : "false"));
}

} // namespace heddle
