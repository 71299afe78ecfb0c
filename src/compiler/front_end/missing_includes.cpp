/* Our prelude includes <stdio.h> and <assert.h>, and nvcc's does not. A source that relies on that
 * gets a warning. */
#include "compiler/front_end/unit.h"

namespace heddle
{
namespace
{

struct PreludeHeader {
    StringRef name, name_in_cxx, what;
    std::vector<StringRef> functions;
};

const PreludeHeader PRELUDE_HEADERS[] = {
    {"stdio.h",
     "cstdio",
     "",
     {"printf", "fprintf", "sprintf", "snprintf", "puts", "fopen", "scanf"}},
    {"assert.h", "cassert", "assert", {"__assert_fail"}},
};

bool is_within_prelude(const SourceManager &sources, SourceLocation place)
{
    for (; place.isValid(); place = sources.getIncludeLoc(sources.getFileID(place))) {
        if (sources.getFilename(place).ends_with("heddle/prelude.h"))
            return true;
    }
    return false;
}

/* NVIDIA's header of that name may include what ours does not. */
bool may_bring_anything(const Unit &unit, StringRef name, StringRef path)
{
    static const StringRef plain[] = {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
                                      "device_launch_parameters.h"};
    bool is_toolkits = path.starts_with(unit.settings.own_headers) ||
                       is_contained({"thrust", "cub", "cuda"}, name.split('/').first);
    return is_toolkits && !is_contained(plain, name);
}

struct CallFinder : ConstDynamicRecursiveASTVisitor {
    explicit CallFinder(const PreludeHeader &header) : header(header)
    {
    }

    bool is_of_header(const FunctionDecl *function) const
    {
        return function && function->getIdentifier() &&
               is_contained(header.functions, function->getName());
    }

    bool VisitCallExpr(const CallExpr *call) override
    {
        if (!first && is_of_header(call->getDirectCallee()))
            first = call;
        return !first;
    }

    const PreludeHeader &header;
    const CallExpr *first = nullptr;
};

void warn_if_used(Unit &unit, const PreludeHeader &header)
{
    CallFinder finder(header);
    bool has_own_declaration = false;
    for (const FunctionDecl *function : unit.functions) {
        if (unit.is_in_system_header(function) || function->isImplicit())
            continue;
        has_own_declaration |= finder.is_of_header(function);
        if (function->doesThisDeclarationHaveABody())
            finder.TraverseStmt(function->getBody());
    }
    if (!finder.first || has_own_declaration)
        return;
    StringRef what = header.what.empty() ? finder.first->getDirectCallee()->getName() : header.what;
    unit.diagnostics.warn_nvcc_refuses(
        unit.sema.getSourceManager().getExpansionLoc(finder.first->getExprLoc()),
        "'" + what + "' is used without #include <" + header.name + ">");
}

} // namespace

void note_include(Unit &unit, SourceLocation place, StringRef name, StringRef path)
{
    const SourceManager &sources = unit.sema.getSourceManager();
    bool is_ours = sources.getFilename(place).starts_with(unit.settings.own_headers);
    if (is_ours || is_within_prelude(sources, place))
        return;
    for (const PreludeHeader &header : PRELUDE_HEADERS) {
        StringRef file = llvm::sys::path::filename(name);
        if (file == header.name || file == header.name_in_cxx ||
            may_bring_anything(unit, name, path))
            unit.included.insert(header.name);
    }
}

void warn_of_missing_includes(Unit &unit)
{
    if (unit.sema.getPreprocessor().isMacroDefined("__CUDACC_RTC__"))
        return;
    for (const PreludeHeader &header : PRELUDE_HEADERS) {
        if (!unit.included.contains(header.name))
            warn_if_used(unit, header);
    }
}

} // namespace heddle
