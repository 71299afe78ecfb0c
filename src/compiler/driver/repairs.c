/* Clang's errors on source that nvcc accepts, and the edit that answers each. A repair either cures
 * its error or declines the second time, so the runs end. */
#include <string.h>

#include "compiler/driver/front_end.h"
#include "compiler/fixups/rewrite.h"

#define LENIENT "--include=heddle/lenient.h"

/* A row applies to a message, or a note on one, that has `text`; with "", to any error. */
static const struct {
    const char *text;
    Rewrite *rewrite;
    const char *warning, *flag;
} rules[] = {
    {"initialization is not supported for __shared__", rewrite_unconstructed_shared, NULL, NULL},
    {"are not allowed on non-static local variables", rewrite_device_shared, NULL, NULL},
    {"' cannot be 'extern'", rewrite_sized_extern_shared,
     "'extern' is ignored: only an array of no stated size is dynamic shared memory", NULL},
    {"no template named '", rewrite_legacy_reference, NULL, NULL},
    {"", rewrite_bad_unroll, "this '#pragma unroll' is ignored", NULL},
    {"loop to follow '#pragma unroll'", rewrite_stray_unroll, NULL, NULL},
    {"expected statement", rewrite_stray_unroll, NULL, NULL},
    {"attribute cannot be applied to types", rewrite_misplaced_alignas, NULL, NULL},
    {"an attribute list cannot appear here", rewrite_misplaced_alignas, NULL, NULL},
    {"expected ", rewrite_misplaced_noinline, NULL, NULL},
    {"does not refer to a template", rewrite_needless_template, NULL, NULL},
    {"missing 'template' keyword", rewrite_missing_template, NULL, NULL},
    {"overloaded function could not be resolved", rewrite_missing_template, NULL, NULL},
    {"non-static member function must be called", rewrite_missing_template, NULL, NULL},
    {"a type specifier is required", rewrite_untyped_main, "main() is taken to return int", NULL},
    {"anonymous non-C-compatible type", rewrite_untagged_class, NULL, NULL},
    {"arithmetic on a pointer to void", rewrite_void_arithmetic,
     "arithmetic on a pointer to void counts bytes", LENIENT},
    {"shift count >= width of type", rewrite_long_shift, "this shifts every bit out", LENIENT},
    {"cast from pointer to smaller type", rewrite_narrow_pointer_cast,
     "this cast keeps only the low bits of the pointer", LENIENT},
    {"comparison between pointer and zero", rewrite_pointer_against_zero,
     "a pointer is ordered against zero", LENIENT},
};

typedef struct {
    Build *build;
    FrontEnd *front;
    Step *step;
} Repairer;

typedef struct {
    Source *source;
    const Token *token;
} Place;

static bool find_place(const Repairer *repairer, const Message *message, Place *place)
{
    Source *source =
        message ? front_end_source(repairer->build, repairer->front, message->at.file) : NULL;
    if (!source)
        return false;
    *place = (Place){source, source_token_at(source, message->at.line, message->at.column)};
    return place->token->kind != TOKEN_END;
}

static bool add_flag(const Repairer *repairer, const char *flag)
{
    if (!flag)
        return false;
    VEC_FOR_EACH (word, &repairer->step->command) {
        if (strcmp(*word, flag) == 0)
            return false;
    }
    COMMAND_ADD(repairer->build, repairer->step, flag);
    return true;
}

static void excuse(const Repairer *repairer, const Message *complaint, const char *text)
{
    Arena *arena = repairer->build->arena;
    Diag diag = {.text.arena = arena};
    diag_warning(&diag, complaint->at, "%s", text);
    Message warning = {.severity = MESSAGE_WARNING, .at = complaint->at, .text = text};
    warning.printed = text_string(&diag.text);
    VEC_FOR_EACH (earlier, &repairer->front->excused) {
        if (strcmp(earlier->printed, warning.printed) == 0)
            return;
    }
    VEC_PUSH(arena, &repairer->front->excused, warning);
}

static bool may_warn(const Repairer *repairer)
{
    return !repairer->build->options->warnings_are_errors;
}

static ExecutionSpace space_named(const char *text)
{
    return starts_with(text, "__global__")            ? SPACE_GLOBAL
           : starts_with(text, "__device__")          ? SPACE_DEVICE
           : starts_with(text, "__host__ __device__") ? SPACE_HOST_DEVICE
                                                      : SPACE_HOST;
}

/* As in nvcc, a plain redeclaration takes the first one's space, and different spaces add up. */
static void reconcile(Place later, ExecutionSpace later_space, Place first,
                      ExecutionSpace first_space)
{
    if (declaration_has_body(later.token) && declaration_has_body(first.token))
        return;
    if (later_space == SPACE_HOST) {
        declaration_add_space(later.source, later.token, first_space);
    } else if (!((later_space | first_space) & SPACE_GLOBAL)) {
        if (later_space != SPACE_HOST_DEVICE)
            declaration_add_space(later.source, later.token, SPACE_HOST_DEVICE);
        if (first_space != SPACE_HOST_DEVICE)
            declaration_add_space(first.source, first.token, SPACE_HOST_DEVICE);
    }
}

static bool read_spaces(const char *text, ExecutionSpace *later, ExecutionSpace *first)
{
    const char *new_part = strstr(text, "new declaration is "),
               *old_part = strstr(text, "old declaration is ");
    const char *clash = strstr(text, " cannot overload __");
    if (new_part && old_part) {
        *later = space_named(strchr(new_part, '_'));
        *first = space_named(strchr(old_part, '_'));
    } else if (clash) {
        *later = space_named(text);
        *first = space_named(strchr(clash, '_'));
    }
    return clash || (new_part && old_part);
}

static void repair_redeclaration(const Repairer *repairer, const Message *message)
{
    Place here, there;
    ExecutionSpace later, first;
    const Message *mismatch = message_note(message, "target attributes do not match");
    if (read_spaces(message->text, &later, &first)) {
        if (find_place(repairer, message, &here) &&
            find_place(repairer, message_note(message, "previous declaration"), &there))
            reconcile(here, later, there, first);
    } else if (find_place(repairer, mismatch, &there) && find_place(repairer, message, &here)) {
        /* An explicit instantiation or specialisation that does not repeat its template's space. */
        declaration_match_template(here.source, here.token, there.token);
    }
}

static void repair_destructors(const Repairer *repairer)
{
    VEC_FOR_EACH (file, &repairer->front->files) {
        VEC_FOR_EACH (header, &repairer->front->files)
            declaration_match_destructors(&(*file)->source, &(*header)->source);
    }
}

static bool is_unevaluated(const Token *token)
{
    while (!token_ends_statement(token) && !spelled(token, "decltype") && !spelled(token, "sizeof"))
        token--;
    return !token_ends_statement(token);
}

/* A call that would have suited but for the callee's space. */
static void repair_wrong_side(const Repairer *repairer, const Message *error)
{
    Place call, callee;
    VEC_FOR_EACH (note, &error->notes) {
        bool from_host = strstr(note->text, "call to __device__ function from __host__ f") != NULL;
        if ((!strstr(note->text, "__ function from __") &&
             !(starts_with(error->text, "reference to __") &&
               strstr(note->text, "declared here"))) ||
            !find_place(repairer, note, &callee) ||
            declaration_free_defaulted(callee.source, callee.token))
            continue;
        if (from_host && find_place(repairer, error, &call) && is_unevaluated(call.token))
            declaration_share_with_host(callee.source, callee.token);
    }
}

/* nvcc only warns of a __host__ __device__ function that calls a host one. Clang agrees once
 * the outermost caller is inline, and so is not compiled for the device unless it is needed. */
static void repair_unused_on_device(const Repairer *repairer, const Message *error)
{
    if (!starts_with(error->text, "reference to __host__ function") ||
        !ends_with(error->text, "in __host__ __device__ function") || !may_warn(repairer) ||
        repairer->build->options->crossings_are_errors)
        return;
    const Message *outermost = error;
    VEC_FOR_EACH (note, &error->notes) {
        if (strstr(note->text, "called by '") || starts_with(note->text, "in instantiation of"))
            outermost = note;
    }
    Place place;
    if (find_place(repairer, outermost, &place) &&
        declaration_emit_only_if_used(place.source, declaration_around(place.source, place.token)))
        excuse(repairer, error,
               arena_printf(repairer->build->arena, "%s; device code cannot call it", error->text));
}

/* What Clang dislikes may be written where it points, or in a macro that expands there. */
static bool rewrite_at(const Repairer *repairer, const Message *error, Rewrite *rewrite)
{
    Place place;
    if (find_place(repairer, error, &place) && rewrite(place.source, place.token))
        return true;
    VEC_FOR_EACH (note, &error->notes) {
        if (starts_with(note->text, "expanded from macro") && find_place(repairer, note, &place) &&
            rewrite(place.source, place.token))
            return true;
    }
    return false;
}

static void repair_by_rule(const Repairer *repairer, const Message *complaint)
{
    for (size_t i = 0; i < ARRAY_LEN(rules); i++) {
        if (!strstr(complaint->text, rules[i].text) || (rules[i].warning && !may_warn(repairer)) ||
            (complaint->severity != MESSAGE_ERROR && !*rules[i].text) ||
            !rewrite_at(repairer, complaint, rules[i].rewrite))
            continue;
        add_flag(repairer, rules[i].flag);
        if (rules[i].warning)
            excuse(repairer, complaint, rules[i].warning);
        return;
    }
    VEC_FOR_EACH (note, &complaint->notes)
        repair_by_rule(repairer, note);
}

/* nvcc lets a case label bypass an initialiser, though not a goto. */
static void repair_bypass(const Repairer *repairer, const Message *error)
{
    if (!starts_with(error->text, "cannot jump from switch statement") || !may_warn(repairer))
        return;
    VEC_FOR_EACH (note, &error->notes) {
        if (strstr(note->text, "jump bypasses variable initialization") &&
            rewrite_at(repairer, note, rewrite_bypassed_initialiser))
            excuse(repairer, note, "a case label bypasses this variable's initialisation");
    }
}

static void repair_launch_in_macro(const Repairer *repairer, const Message *error)
{
    Place place;
    if (!starts_with(error->text, "expected expression") || !find_place(repairer, error, &place))
        return;
    VEC_FOR_EACH (header, &repairer->front->files)
        rewrite_braced_macro_argument(place.source, place.token, &(*header)->source);
}

/* Until a template is instantiated, nvcc only looks up the names in it. */
static bool is_in_unread_template(const Repairer *repairer, const Message *error)
{
    Place place;
    return !strstr(error->text, "undeclared identifier") &&
           !message_note(error, "in instantiation of") && find_place(repairer, error, &place) &&
           spelled(declaration_around(place.source, place.token), "template");
}

/* The NAME of "[-Werror,-WNAME]", or NULL. */
static const char *promoted_warning(Arena *arena, const Message *message)
{
    const char *name = strstr(message->text, "[-Werror,-W");
    name = name ? name + strlen("[-Werror,-W") : NULL;
    return name ? arena_strndup(arena, name, strcspn(name, ",]")) : NULL;
}

/* nvcc's host compiler never sees the body of a kernel, so -Xcompiler -Werror cannot object to it.
 */
static bool spare_device_code(const Repairer *repairer)
{
    Arena *arena = repairer->build->arena;
    Words flags = {0};
    VEC_FOR_EACH (message, &repairer->step->messages) {
        const char *name = promoted_warning(arena, message);
        Place place;
        if (name && (!find_place(repairer, message, &place) ||
                     !declaration_is_for_device(place.source, place.token)))
            return false;
        if (name)
            VEC_PUSH(arena, &flags, arena_printf(arena, "-Wno-error=%s", name));
    }
    bool added = false;
    VEC_FOR_EACH (flag, &flags)
        added |= add_flag(repairer, *flag);
    return added;
}

static bool has_edits(const FrontEnd *front)
{
    VEC_FOR_EACH (file, &front->files) {
        if ((*file)->source.edits.count)
            return true;
    }
    return false;
}

bool repairs_make(Build *build, FrontEnd *front, Step *step)
{
    Repairer repairer = {build, front, step};
    if (front->input->kind != INPUT_CUDA)
        return false;
    bool crosses_sides = false;
    VEC_FOR_EACH (message, &step->messages) {
        message->hidden = strstr(message->text, "[-Wnvcc-compat]") != NULL;
        crosses_sides |= starts_with(message->text, "reference to __") ||
                         message_note(message, "__ function from __");
        repair_redeclaration(&repairer, message);
    }
    if (crosses_sides)
        repair_destructors(&repairer);
    /* Until the declarations agree, other errors may only follow from them. */
    if (has_edits(front))
        return false;

    bool has_new_flag = may_warn(&repairer) && spare_device_code(&repairer);
    bool delay_templates = false;
    VEC_FOR_EACH (message, &step->messages) {
        repair_by_rule(&repairer, message);
        if (message->severity != MESSAGE_ERROR)
            continue;
        repair_bypass(&repairer, message);
        repair_launch_in_macro(&repairer, message);
        repair_wrong_side(&repairer, message);
        repair_unused_on_device(&repairer, message);
        has_new_flag |= add_flag(&repairer, implied_header_flag(build, front, message));
        delay_templates |= is_in_unread_template(&repairer, message);
    }
    return has_new_flag || (delay_templates && !has_edits(front) &&
                            add_flag(&repairer, "-fdelayed-template-parsing"));
}

void repairs_confess(Build *build, FrontEnd *front, Step *step)
{
    /* Beside an error that survived its repair, the warning would say the same thing twice. */
    if (step->state != STEP_DONE)
        return;
    VEC_FOR_EACH (warning, &front->excused)
        VEC_PUSH(build->arena, &step->messages, *warning);
}
