/* Diagnostics that nvcc and GCC would not give, where Clang's syntax tree is sound all the same. */
#include "compiler/front_end/spaces.h"

namespace heddle
{

/* nvcc lets a case label bypass a scalar's initialiser, though not a goto. */
static bool is_harmless_bypass(const Report &report)
{
    auto is_other_bypass = [](const Note &note) {
        return is_contained<std::initializer_list<unsigned>>(
            {diag::note_protected_by_variable_nontriv_destructor, diag::note_protected_by_vla,
             diag::note_protected_by_variable_non_pod, diag::note_protected_by_cxx_try,
             diag::note_protected_by_cxx_catch, diag::note_protected_by_constexpr_if},
            note.id);
    };
    return report.id == diag::err_switch_into_protected_scope &&
           llvm::none_of(report.notes, is_other_bypass);
}

static const FunctionDecl *outermost(const FunctionDecl *function)
{
    while (function && enclosing_function(function))
        function = enclosing_function(function);
    return function;
}

/* Until a template is instantiated, nvcc checks little in it but the syntax and unqualified names.
 */
static bool is_in_unused_template(const Unit &unit, const Report &report)
{
    const FunctionDecl *function = outermost(report.function);
    bool is_semantic = report.id >= diag::DIAG_START_SEMA && report.id < diag::DIAG_START_ANALYSIS;
    bool is_unknown_name = report.id == diag::err_undeclared_var_use ||
                           report.id == diag::err_undeclared_var_use_suggest;
    return is_semantic && !is_unknown_name && function && function->isDependentContext() &&
           !function->isInvalidDecl() && !report.is_in_instantiation &&
           !unit.instantiated.contains(function->getCanonicalDecl());
}

/* nvcc knows nothing of a class template's members until it is instantiated. */
static bool depends_on_own_class(const Report &report)
{
    const auto *method = dyn_cast<CXXMethodDecl>(outermost(report.function));
    return method && method->getParent()->isDependentContext();
}

static bool is_named_twice(const Unit &unit, StringRef name)
{
    return unit.tokens.count(unit.sema.getPreprocessor().getIdentifierInfo(name)) > 1;
}

/* nvcc's host compiler never sees device code. What only that code uses seems unused here. */
static bool is_about_device_code(const Unit &unit, const Report &report)
{
    static const unsigned unused[] = {
        diag::warn_unused_function,        diag::warn_unused_variable,
        diag::warn_unused_const_variable,  diag::warn_unused_private_field,
        diag::warn_unused_member_function, diag::warn_unneeded_internal_decl,
        diag::warn_unused_template,
    };
    if (unit.is_device() || !report.id ||
        unit.sema.Diags.getDiagnosticIDs()->isDefaultMappingAsError(report.id))
        return false;
    if (report.id == diag::warn_cuda_maxclusterrank_sm_90)
        return true;
    if (report.function)
        return is_device_only(report.function);
    return is_contained(unused, report.id) && is_named_twice(unit, report.name);
}

/* Of all narrowing in braces, only that of a constant in a host function fails with nvcc. */
static bool is_narrowing(const Report &report)
{
    static const unsigned narrowing[] = {
        diag::ext_init_list_constant_narrowing,
        diag::ext_init_list_constant_narrowing_const_reference,
        diag::ext_init_list_variable_narrowing,
        diag::ext_init_list_variable_narrowing_const_reference,
        diag::ext_init_list_type_narrowing,
        diag::ext_init_list_type_narrowing_const_reference,
        diag::ext_cce_narrowing,
    };
    return is_contained(narrowing, report.id);
}

/* They tune or check the host's code, and change no result. */
static bool is_gccs_attribute(Unit &unit, const Report &report)
{
    static const StringRef names[] = {
        "access", "externally_visible", "no_icf", "no_reorder", "noclone",
        "noipa",  "nonstring",          "noplt",  "optimize",   "simd",
    };
    bool is_unknown = report.id == diag::warn_unknown_attribute_ignored ||
                      report.id == diag::warn_unknown_attribute_ignored_suggestion;
    const Token *name = is_unknown ? unit.tokens.at(report.place) : nullptr;
    if (name && name[1].is(tok::coloncolon))
        name += 2;
    return name && is_contained(names, StringRef(unit.tokens.spelling(name)).trim('_'));
}

static void warn_of_bypass(Unit &unit, const Report &report)
{
    const char *text = "this case label bypasses a variable's initialisation";
    if (report.function && is_device_only(report.function))
        unit.diagnostics.warn(report.place, text);
    else
        unit.diagnostics.warn_nvcc_refuses(report.place, text);
}

void forgive(Unit &unit)
{
    for (Report &report : std::exchange(unit.diagnostics.reports, {})) {
        if (is_about_device_code(unit, report) || is_gccs_attribute(unit, report) ||
            report.id == diag::warn_deduction_guide_target_attr_deprecated)
            continue;
        if (is_narrowing(report)) {
            if (report.id == diag::ext_init_list_constant_narrowing && report.function)
                unit.diagnostics.warn_nvcc_refuses(report.place, report.text);
        } else if (is_harmless_bypass(report)) {
            warn_of_bypass(unit, report);
        } else if (!report.is_error() || !is_in_unused_template(unit, report)) {
            unit.diagnostics.reports.push_back(std::move(report));
        } else if (!depends_on_own_class(report) && !unit.is_in_system_header(report.function)) {
            unit.diagnostics.warn(report.place, report.text +
                                                    "; no code instantiates this "
                                                    "template, but nvcc 13 may refuse it");
        }
    }
}

} // namespace heddle
