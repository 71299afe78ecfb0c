/* Extensions of GCC's that Clang lacks, and that need more than a header. */
#pragma once

#include "compiler/front_end/unit.h"

namespace heddle
{

/* `#pragma GCC target`, with push_options and its kin. */
class TargetPragmas
{
  public:
    /* Before the source is preprocessed. */
    explicit TargetPragmas(Unit &unit);
    /* Gives each function the features that were in force at its definition. */
    void apply() const;

  private:
    struct Handler;
    void hear(StringRef pragma, SourceLocation place, const std::string &arguments);

    Unit &unit;
    std::vector<std::string> stack = {""};
    std::vector<std::pair<SourceLocation, std::string>> changes;
};

/* __builtin_has_attribute(NAME, ATTRIBUTE) becomes `(false)`. The answer takes the place of that
 * word when the parser reaches the parenthesis, and so knows what the name means. */
class AttributeQuestions
{
  public:
    explicit AttributeQuestions(Unit &unit) : unit(unit)
    {
    }
    void find();
    void answer_at(const Token &token);

  private:
    struct Question {
        std::vector<IdentifierInfo *> path;
        StringRef attribute;
    };
    const NamedDecl *look_up(const Question &question, SourceLocation place) const;

    Unit &unit;
    DenseMap<SourceLocation, Question> questions; /* by the opening parenthesis */
};

} // namespace heddle
