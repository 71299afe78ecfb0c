/* Source that nvcc takes and for which Clang builds no syntax tree. Whether the tokens need an edit
 * depends on what their names mean, so Clang's diagnostic finds the place, and the source is parsed
 * once more with all the edits made. A token is repaired once, so the parses end. */
#include "compiler/front_end/unit.h"

#include <clang/Basic/DiagnosticAST.h>

namespace heddle
{

constexpr const char *LENIENT = "heddle/lenient.h";

enum class Verdict {
    ACCEPTED,     /* nvcc says nothing */
    WARNED,       /* nvcc warns */
    HOST_REFUSED, /* nvcc takes it in device code, and its host compiler refuses it */
    REFUSED,
};

struct Rule {
    std::vector<unsigned> ids; /* of a diagnostic, or of a note on it */
    Rewrite *rewrite;
    const char *header = nullptr;
    Verdict verdict = Verdict::ACCEPTED;
    const char *warning = nullptr;
};

static bool leave_unedited(Tokens &, const Token *)
{
    return true;
}

static const Rule rules[] = {
    {{}, rewrite_bad_unroll, nullptr, Verdict::WARNED, "this '#pragma unroll' is ignored"},
    {{diag::err_cuda_extern_shared},
     rewrite_sized_extern_shared,
     nullptr,
     Verdict::WARNED,
     "'extern' is ignored: only an array of no stated size is dynamic shared memory"},
    {{diag::err_no_template, diag::err_no_template_suggest}, rewrite_legacy_reference},
    {{diag::err_template_kw_refers_to_non_template}, rewrite_needless_template},
    {{diag::err_missing_dependent_template_keyword}, rewrite_nested_template},
    {{diag::err_template_kw_missing, diag::err_ovl_unresolvable, diag::err_bound_member_function},
     rewrite_missing_template,
     nullptr,
     Verdict::HOST_REFUSED,
     "the keyword 'template' is missing before this member's name"},
    {{diag::note_cuda_ovl_candidate_target_mismatch}, rewrite_friend_kernel},
    {{diag::note_cuda_ovl_candidate_target_mismatch},
     rewrite_missing_global,
     nullptr,
     Verdict::REFUSED,
     "this declaration of a kernel lacks __global__"},
    {{diag::err_deduction_guide_target_attr}, rewrite_guide_for_device},
    {{diag::note_typedef_for_linkage_here}, rewrite_untagged_class},
    {{diag::err_typecheck_pointer_arith_void_type},
     rewrite_void_arithmetic,
     LENIENT,
     Verdict::WARNED,
     "arithmetic on a pointer to void counts bytes"},
    {{diag::warn_shift_gt_typewidth},
     rewrite_long_shift,
     LENIENT,
     Verdict::WARNED,
     "this shifts every bit out"},
    {{diag::note_constexpr_lshift_of_negative},
     rewrite_long_shift,
     LENIENT,
     Verdict::HOST_REFUSED,
     "a constant expression shifts a negative number"},
    {{diag::note_expr_divide_by_zero},
     rewrite_division_by_zero,
     nullptr,
     Verdict::HOST_REFUSED,
     "a constant expression divides by zero"},
    {{diag::err_bad_reinterpret_cast_small_int},
     rewrite_narrow_pointer_cast,
     LENIENT,
     Verdict::HOST_REFUSED,
     "this cast keeps only the low bits of the pointer"},
    {{diag::err_typecheck_ordered_comparison_of_pointer_and_zero},
     rewrite_pointer_against_zero,
     LENIENT,
     Verdict::HOST_REFUSED,
     "a pointer is ordered against zero"},
    {{diag::err_typecheck_comparison_of_pointer_integer, diag::err_init_conversion_failed,
      diag::err_typecheck_convert_incompatible},
     rewrite_old_null_pointer,
     nullptr,
     Verdict::HOST_REFUSED,
     "this is no null pointer since C++11"},
    {{diag::err_init_conversion_failed, diag::err_typecheck_convert_incompatible_pointer},
     rewrite_pointer_to_vla},
    {{diag::note_ovl_candidate_substitution_failure}, rewrite_restricted_parameters},
    {{diag::note_constexpr_unscoped_enum_out_of_range}, rewrite_enum_out_of_range, LENIENT},
    {{diag::note_constexpr_invalid_function}, rewrite_constant_string_call},
    /* These are cured by parsing the template only when it is instantiated. */
    {{diag::err_incomplete_member_access}, leave_unedited},
    {{diag::err_typecheck_decl_incomplete_type, diag::err_incomplete_nested_name_spec,
      diag::err_sizeof_alignof_incomplete_or_sizeless_type, diag::err_typecheck_incomplete_tag,
      diag::err_call_incomplete_return, diag::err_call_incomplete_argument,
      diag::err_subscript_incomplete_or_sizeless_type,
      diag::err_typecheck_arithmetic_incomplete_or_sizeless_type, diag::err_incomplete_type},
     leave_unedited,
     nullptr,
     Verdict::WARNED,
     "this template uses a type before it is complete, which nvcc 13 may refuse"},
    {{diag::err_variable_object_no_init}, rewrite_initialised_vla, LENIENT},
    {{diag::note_constexpr_function_param_value_unknown, diag::note_constexpr_var_init_unknown,
      diag::note_constexpr_var_init_non_constant, diag::note_constexpr_this},
     rewrite_static_member_access,
     LENIENT},
};
constexpr size_t BAD_UNROLL = 0;

static TokenKey key_of(const SourceManager &sources, const Token &token)
{
    SourceLocation expanded = sources.getExpansionLoc(token.getLocation());
    SourceLocation spelled = sources.getSpellingLoc(token.getLocation());
    return {sources.getFilename(expanded).str(), sources.getFileOffset(expanded),
            sources.isWrittenInScratchSpace(spelled) ? 0 : sources.getFileOffset(spelled)};
}

/* The host pass skips device code, so what it repairs is host code. */
static void warn_of_repair(Unit &unit, const Rule &rule, SourceLocation place)
{
    bool is_refused = rule.verdict == Verdict::REFUSED ||
                      (rule.verdict == Verdict::HOST_REFUSED && !unit.is_device());
    if (is_refused)
        unit.diagnostics.warn_nvcc_refuses(place, rule.warning);
    else if (rule.verdict == Verdict::WARNED)
        unit.diagnostics.warn(place, rule.warning);
}

void repairs_apply(Unit &unit, const Repairs &repairs)
{
    if (repairs.edits.empty())
        return;
    const SourceManager &sources = unit.sema.getSourceManager();
    std::multimap<unsigned, const Repair *> by_offset;
    for (const Repair &repair : repairs.edits)
        by_offset.emplace(repair.token.expansion_offset, &repair);
    for (const Token &token : unit.tokens) {
        unsigned offset = sources.getDecomposedExpansionLoc(token.getLocation()).second;
        for (auto [_, repair] : llvm::make_range(by_offset.equal_range(offset))) {
            const Rule &rule = rules[repair->rule];
            if (repair->token != key_of(sources, token) || !rule.rewrite(unit.tokens, &token))
                continue;
            warn_of_repair(unit, rule, token.getLocation());
            if (rule.rewrite == leave_unedited)
                unit.delayed.insert(token.getLocation());
            /* If the repair is no cure, the first error said it better. */
            bool fails_at_member = rule.rewrite == rewrite_static_member_access;
            const Token *failing = &token + (fails_at_member ? 2 : 0);
            unit.diagnostics.reword_error_at(failing->getLocation(), repair->error);
        }
    }
    unit.tokens.commit();
}

static bool add_header(Repairs &repairs, const char *header)
{
    if (!header || is_contained(repairs.headers, header))
        return false;
    repairs.headers.emplace_back(header);
    return true;
}

static bool add_repair(Unit &unit, Repairs &repairs, size_t rule, const Token *token,
                       const Report &error)
{
    bool fits = token && rules[rule].rewrite(unit.tokens, token);
    unit.tokens.discard();
    if (!fits)
        return false;
    TokenKey key = key_of(unit.sema.getSourceManager(), *token);
    if (llvm::any_of(repairs.edits, [&](const Repair &earlier) { return earlier.token == key; }))
        return false;
    repairs.edits.push_back({rule, key, error.printed});
    add_header(repairs, rules[rule].header);
    return true;
}

/* The `#pragma unroll` whose argument holds the place, or null. */
static const Token *hint_around(const Tokens &tokens, SourceLocation place)
{
    for (const Token &token : tokens) {
        if (token.isNot(tok::annot_pragma_loop_hint))
            continue;
        for (const Token &part :
             static_cast<PragmaLoopHintInfo *>(token.getAnnotationValue())->Toks) {
            if (part.getLocation() == place)
                return &token;
        }
    }
    return nullptr;
}

static bool find_by_rule(Unit &unit, Repairs &repairs, size_t rule, const Report &report)
{
    if (rule == BAD_UNROLL)
        return report.is_error() &&
               add_repair(unit, repairs, rule, hint_around(unit.tokens, report.place), report);
    if (rules[rule].rewrite == rewrite_pointer_to_vla && report.variable_length_types < 2)
        return false;
    if (rules[rule].rewrite == leave_unedited) {
        bool is_in_template = report.function && report.function->isDependentContext();
        return is_in_template && is_contained(rules[rule].ids, report.id) &&
               add_repair(unit, repairs, rule, unit.tokens.at(report.function->getLocation()),
                          report);
    }
    if (is_contained(rules[rule].ids, report.id))
        return add_repair(unit, repairs, rule, unit.tokens.at(report.place), report);
    for (const Note &note : report.notes) {
        /* That note is at the template, and the others are at what must be edited. */
        bool is_at_template = note.id == diag::note_cuda_ovl_candidate_target_mismatch;
        SourceLocation place = is_at_template ? report.place : note.place;
        if (!report.is_error() || !is_contained(rules[rule].ids, note.id))
            continue;
        if (add_repair(unit, repairs, rule, unit.tokens.at(place), report))
            return true;
    }
    return false;
}

bool repairs_find(Unit &unit, Repairs &repairs)
{
    bool found = false;
    for (const Report &report : unit.diagnostics.reports) {
        for (size_t rule = 0; rule < std::size(rules); rule++)
            found |= find_by_rule(unit, repairs, rule, report);
        found |= add_header(repairs, implied_header(unit, report));
    }
    return found;
}

} // namespace heddle
