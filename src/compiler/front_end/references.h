/* What a function's body refers to, in so many words or by the rules of C++. */
#pragma once

#include "compiler/front_end/clang.h"

namespace heddle
{

struct Reference {
    enum Kind {
        CALL,
        LAUNCH,
        ADDRESS,
        VIRTUAL, /* through the vtable that a constructor installs */
    };
    Kind kind;
    const FunctionDecl *function;
    SourceLocation place;
    bool is_folded; /* in a constant expression, which leaves no call behind */
};

struct References {
    std::vector<Reference> functions;
    /* Global constants that are arrays, or scalars whose address is needed. */
    std::vector<const DeclRefExpr *> constants_in_memory;
};

/* Leaves out operands that are never evaluated, and the bodies of lambdas and local classes. */
References references_in(const FunctionDecl *definition);

} // namespace heddle
