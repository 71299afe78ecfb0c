/* Names that come unasked with nvcc 13.0's headers. Ours leave each free until it is wanted. */
#include "compiler/front_end/unit.h"

namespace heddle
{

struct ImpliedHeader {
    StringRef scope;
    std::vector<StringRef> names;
    const char *header;
};

static const ImpliedHeader implied_headers[] = {
    {"",
     {"isalnum", "isalpha", "isblank", "iscntrl", "isdigit", "isgraph", "islower", "isprint",
      "ispunct", "isspace", "isupper", "isascii", "isxdigit", "tolower", "toupper"},
     "ctype.h"},
    {"",
     {"__float80", "__builtin_add_overflow_p", "__builtin_sub_overflow_p",
      "__builtin_mul_overflow_p", "__builtin_shuffle"},
     "heddle/gcc_builtins.h"},
    /* Its Thrust is 3.0, whose containers include more than later ones do. */
    {"thrust", {"advance", "next", "prev"}, "thrust/advance.h"},
    {"thrust", {"distance"}, "thrust/distance.h"},
    {"thrust", {"pair", "make_pair"}, "thrust/pair.h"},
    {"thrust", {"swap_ranges"}, "thrust/swap.h"},
    {"thrust", {"discard_iterator", "make_discard_iterator"}, "thrust/iterator/discard_iterator.h"},
    {"thrust", {"reverse_iterator", "make_reverse_iterator"}, "thrust/iterator/reverse_iterator.h"},
};

/* A header of Thrust's would be read before such a setting. */
static bool configures_thrust(const Unit &unit)
{
    const Preprocessor &preprocessor = unit.sema.getPreprocessor();
    const SourceManager &sources = preprocessor.getSourceManager();
    for (const auto &[name, _] : preprocessor.macros(/*IncludeExternalMacros=*/false)) {
        StringRef stem = name->getName().ltrim('_').split('_').first;
        const MacroInfo *macro = preprocessor.getMacroInfo(name);
        if (!macro || !is_contained({"THRUST", "CUB", "CCCL"}, stem))
            continue;
        SourceLocation place = macro->getDefinitionLoc();
        if (!sources.isInSystemHeader(place) && !sources.getFilename(place).empty())
            return true;
    }
    return false;
}

const char *implied_header(const Unit &unit, const Report &error)
{
    static const unsigned unknown_name[] = {
        diag::err_undeclared_var_use,
        diag::err_undeclared_var_use_suggest,
        diag::err_unknown_typename,
        diag::err_unknown_typename_suggest,
        diag::err_no_member,
        diag::err_no_member_suggest,
        diag::err_no_member_template,
        diag::err_no_member_template_suggest,
        diag::err_typename_nested_not_found,
        diag::err_unknown_nested_typename_suggest,
    };
    if (!is_contained(unknown_name, error.id))
        return nullptr;
    for (const ImpliedHeader &implied : implied_headers) {
        if (implied.scope == error.scope && is_contained(implied.names, error.name))
            return implied.scope == "thrust" && configures_thrust(unit) ? nullptr : implied.header;
    }
    return nullptr;
}

} // namespace heddle
