/* The whole source after preprocessing, which is edited before the parser sees it. Edits to tokens
 * serve macros and headers alike, and leave every line and column as it was. */
#pragma once

#include "compiler/front_end/clang.h"

namespace heddle
{

class Tokens
{
  public:
    explicit Tokens(Preprocessor &preprocessor);

    /* Preprocesses the rest of the source. `on_token` hears of each token as it comes. */
    void read(llvm::function_ref<void(const Token &)> on_token);
    void give_to_parser();

    /* An end-of-file token stands before the first and after the last, to stop any search. */
    const Token *begin() const
    {
        return all.data() + MARGIN;
    }
    const Token *end() const
    {
        return all.data() + all.size() - MARGIN;
    }
    /* Null if no token starts there. */
    const Token *at(SourceLocation place);
    std::string spelling(const Token *token) const;
    size_t count(const IdentifierInfo *name) const;

    /* Edits wait for `commit`. `text` is not searched for macros. Each returns true. */
    bool insert(const Token *before, const Twine &text);
    bool replace(const Token *token, const Twine &text);
    bool remove(const Token *first, const Token *last);
    bool is_edited(const Token *token) const
    {
        return edits.contains(token);
    }
    void commit();
    void discard();

  private:
    static constexpr size_t MARGIN = 16;
    struct Edit {
        std::string inserted;
        bool removes = false;
    };
    void lex(const std::string &text, SourceLocation place, std::vector<Token> &into);

    Preprocessor &preprocessor;
    std::vector<Token> all;
    std::map<const Token *, Edit> edits;
    DenseMap<SourceLocation, const Token *> by_place;
};

bool is_word(const Token *token, StringRef word);
bool is_opening(const Token *token);
bool ends_statement(const Token *token);
/* The bracket that pairs with this one, in either direction; or the end of the file. */
const Token *partner(const Token *bracket);
const Token *statement_start(const Token *inner);

/* Whether __attribute__((NAME)) starts here, which is what CUDA's qualifiers expand to. */
bool is_attribute(const Token *token, StringRef name);
const Token *attribute_end(const Token *keyword);
/* The first such attribute from `first` to just before `end`, or null. */
const Token *find_attribute(const Token *first, const Token *end, StringRef name);

} // namespace heddle
