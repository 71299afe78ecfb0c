#include "compiler/front_end/tokens.h"

namespace heddle
{

Tokens::Tokens(Preprocessor &preprocessor) : preprocessor(preprocessor)
{
}

void Tokens::read(llvm::function_ref<void(const Token &)> on_token)
{
    Token token;
    all.resize(MARGIN);
    for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) {
        on_token(token);
        all.push_back(token);
    }
    std::fill_n(all.begin(), MARGIN, token);
    all.insert(all.end(), MARGIN, token);
}

void Tokens::give_to_parser()
{
    preprocessor.EnterTokenStream(ArrayRef(all).drop_front(MARGIN), /*DisableMacroExpansion=*/true,
                                  /*IsReinject=*/false);
}

const Token *Tokens::at(SourceLocation place)
{
    if (by_place.empty()) {
        for (const Token &token : *this)
            by_place[token.getLocation()] = &token;
    }
    return place.isValid() ? by_place.lookup(place) : nullptr;
}

std::string Tokens::spelling(const Token *token) const
{
    return token->isAnnotation() ? "" : preprocessor.getSpelling(*token);
}

size_t Tokens::count(const IdentifierInfo *name) const
{
    return llvm::count_if(*this, [&](const Token &token) {
        return token.is(tok::identifier) && token.getIdentifierInfo() == name;
    });
}

bool Tokens::insert(const Token *before, const Twine &text)
{
    edits[before].inserted += (text + " ").str();
    return true;
}

bool Tokens::replace(const Token *token, const Twine &text)
{
    edits[token].removes = true;
    return insert(token, text);
}

bool Tokens::remove(const Token *first, const Token *last)
{
    for (; first <= last; first++)
        edits[first].removes = true;
    return true;
}

/* The parser tells tokens apart by location, so each new one gets its own, as if from a macro. */
void Tokens::lex(const std::string &text, SourceLocation place, std::vector<Token> &into)
{
    Lexer lexer({}, preprocessor.getLangOpts(), text.data(), text.data(),
                text.data() + text.size());
    Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
        StringRef spelled(lexer.getBufferLocation() - token.getLength(), token.getLength());
        preprocessor.CreateString(spelled, token, place, place);
        if (token.is(tok::raw_identifier))
            preprocessor.LookUpIdentifierInfo(token);
        into.push_back(token);
    }
}

void Tokens::commit()
{
    if (edits.empty())
        return;
    std::vector<Token> edited;
    edited.reserve(all.size() + MARGIN * edits.size());
    const Token *next = all.data();
    for (const auto &[token, edit] : edits) {
        edited.insert(edited.end(), next, token);
        lex(edit.inserted, token->getLocation(), edited);
        next = token + edit.removes;
    }
    edited.insert(edited.end(), next, end() + MARGIN);
    all = std::move(edited);
    by_place.clear();
    discard();
}

void Tokens::discard()
{
    edits.clear();
}

bool is_word(const Token *token, StringRef word)
{
    return token->is(tok::identifier) && token->getIdentifierInfo()->getName() == word;
}

bool is_opening(const Token *token)
{
    return token->isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
}

bool ends_statement(const Token *token)
{
    return token->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof) || token->isAnnotation();
}

const Token *partner(const Token *bracket)
{
    int step = is_opening(bracket) ? 1 : -1, depth = 0;
    for (const Token *token = bracket;; token += step) {
        depth += is_opening(token) - token->isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
        if (depth == 0 || token->is(tok::eof))
            return token;
    }
}

const Token *statement_start(const Token *inner)
{
    while (!ends_statement(inner - 1))
        inner--;
    return inner;
}

bool is_attribute(const Token *token, StringRef name)
{
    if (token->isNot(tok::kw___attribute) || token[3].isNot(tok::identifier))
        return false;
    return token[3].getIdentifierInfo()->getName().trim('_') == name && token[4].is(tok::r_paren);
}

const Token *attribute_end(const Token *keyword)
{
    return partner(keyword + 1);
}

const Token *find_attribute(const Token *first, const Token *end, StringRef name)
{
    for (; first < end; first++) {
        if (is_attribute(first, name))
            return first;
    }
    return nullptr;
}

} // namespace heddle
