/* Spellings that nvcc's parser takes and Clang's does not. */
#include "compiler/front_end/unit.h"

namespace heddle
{

constexpr int CHEVRONS = 3, SHAPE_ARGUMENTS = 2;

/* Adjacent tokens that are all < or all >, however the lexer grouped them. */
struct Chevrons {
    const Token *first, *end;
    int count;
};

static Chevrons chevrons_at(const Token *first, char mark)
{
    Chevrons run = {first, first, 0};
    for (; const char *spelled = tok::getPunctuatorSpelling(run.end->getKind()); run.end++) {
        if (!StringRef(spelled).ltrim(mark).empty())
            break;
        run.count += strlen(spelled);
    }
    return run;
}

/* Template arguments inside may end in three chevrons too, so it is the statement's last run. */
static Chevrons find_launch_end(const Token *token)
{
    Chevrons closing = {};
    while (!token->isOneOf(tok::semi, tok::r_paren, tok::r_square, tok::r_brace, tok::eof) &&
           chevrons_at(token, '<').count < CHEVRONS) {
        Chevrons run = chevrons_at(token, '>');
        if (run.count >= CHEVRONS)
            closing = run;
        token = run.count ? run.end : (is_opening(token) ? partner(token) : token) + 1;
    }
    return closing;
}

static void join_chevrons(Tokens &tokens, Chevrons run, const Twine &joined)
{
    if (run.end == run.first + 1)
        return;
    tokens.remove(run.first, run.end - 1);
    tokens.insert(run.first, joined);
}

static void name_braced_shapes(Tokens &tokens, const Token *token, const Token *end)
{
    for (int argument = 0; argument < SHAPE_ARGUMENTS && token < end; argument++, token++) {
        if (token->is(tok::l_brace))
            tokens.insert(token, "::dim3");
        while (token < end && token->isNot(tok::comma))
            token = (is_opening(token) ? partner(token) : token) + 1;
    }
}

static void normalise_launch(Tokens &tokens, const Token *first)
{
    Chevrons opening = chevrons_at(first, '<');
    if (opening.count != CHEVRONS || chevrons_at(first - 1, '<').count)
        return;
    if (first[-1].is(tok::kw_operator)) {
        if (first->is(tok::lesslessless))
            tokens.replace(first, "<< <"); /* operator<<<T> names a template */
        return;
    }
    join_chevrons(tokens, opening, "<<<");
    Chevrons closing = find_launch_end(opening.end);
    if (!closing.count)
        return;
    name_braced_shapes(tokens, opening.end, closing.first);
    std::string of_templates;
    for (int i = CHEVRONS; i < closing.count; i++)
        of_templates += "> ";
    join_chevrons(tokens, closing, of_templates + ">>>");
}

static const Token *before_attributes(const Token *token)
{
    while (token[-1].is(tok::r_paren) &&
           partner(token - 1)[-1].isOneOf(tok::kw___attribute, tok::kw_alignas))
        token = partner(token - 1) - 1;
    return token - 1;
}

/* C++ wants alignas before all specifiers. C's spelling, which Clang also takes, goes anywhere. */
static void normalise_alignas(Tokens &tokens, const Token *keyword)
{
    const Token *close = partner(keyword + 1), *before = before_attributes(keyword);
    bool follows_brackets = keyword[-1].is(tok::r_square);
    if (follows_brackets && partner(keyword - 1)[1].isNot(tok::l_square)) {
        tokens.replace(keyword, "__attribute__((aligned");
        tokens.insert(close + 1, "))");
        return;
    }
    bool is_first = ends_statement(keyword - 1) || follows_brackets;
    bool is_for_class = before->isOneOf(tok::kw_struct, tok::kw_class, tok::kw_union, tok::kw_enum);
    bool follows_name = is_opening(close + 1) ||
                        close[1].isOneOf(tok::semi, tok::comma, tok::equal, tok::kw_alignas);
    if (!is_first && !is_for_class && !follows_name)
        tokens.replace(keyword, "_Alignas");
}

/* To nvcc it is an attribute, which may stand where Clang's keyword may not. */
static void normalise_noinline(Tokens &tokens, const Token *keyword)
{
    bool names_attribute = keyword[1].isOneOf(tok::r_paren, tok::r_square, tok::comma);
    if (!names_attribute)
        tokens.replace(keyword, "__attribute__((noinline))");
}

/* %laneid becomes %%laneid. */
static void escape_registers(Tokens &tokens, const Token *literal)
{
    std::string text = tokens.spelling(literal);
    size_t length = text.size();
    for (size_t i = text.find('%'); i != std::string::npos; i = text.find('%', i + 2)) {
        if (isAsciiIdentifierStart(text[i + 1]))
            text.insert(i, "%");
    }
    if (text.size() != length)
        tokens.replace(literal, text);
}

static void normalise_asm(Unit &unit, const Token *open)
{
    Tokens &tokens = unit.tokens;
    while (open->isOneOf(tok::kw_volatile, tok::kw_inline))
        open++;
    const Token *close = open->is(tok::l_paren) ? partner(open) : open, *operands = open;
    while (operands < close && !operands->isOneOf(tok::colon, tok::coloncolon))
        operands++;
    if (operands == close)
        return; /* With no operands, % means nothing to Clang either. */
    /* In the host's assembly, %k0 names an operand. */
    for (const Token *token = open; token < operands && unit.is_device(); token++) {
        if (token->is(tok::string_literal))
            escape_registers(tokens, token);
    }
    for (const Token *token = operands; token < close; token++) {
        if (token->is(tok::string_literal) && tokens.spelling(token) == "\"C\"")
            unit.has_text_operands = tokens.replace(token, "\"" + TEXT_CONSTRAINT + "\"");
        if (token->isNot(tok::l_paren))
            continue;
        token = partner(token);
        if (token[1].is(tok::string_literal))
            tokens.insert(token + 1, ","); /* nvcc needs none between operands */
    }
}

static bool is_unroll_hint(const Token *token)
{
    if (token->isNot(tok::annot_pragma_loop_hint))
        return false;
    const Token *name = &static_cast<PragmaLoopHintInfo *>(token->getAnnotationValue())->PragmaName;
    return is_word(name, "unroll") || is_word(name, "nounroll");
}

/* nvcc ignores one that no loop follows, and all but the last of several. */
static void normalise_unroll(Tokens &tokens, const Token *hint)
{
    const Token *next = hint + 1;
    while (next->is(tok::annot_pragma_loop_hint) && !is_unroll_hint(next))
        next++;
    if (is_unroll_hint(hint) && !next->isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
        tokens.remove(hint, hint);
}

/* Clang refuses `__device__ __shared__` in a function. */
static void normalise_shared(Tokens &tokens, const Token *shared)
{
    const Token *start = statement_start(shared), *end = shared;
    while (!ends_statement(end))
        end++;
    const Token *device = find_attribute(start, end, "device");
    /* Before a brace, they would be a function's qualifier and its parameter's. */
    bool is_variable = end->is(tok::semi) && !shared[-1].isOneOf(tok::l_paren, tok::comma);
    if (device && is_variable)
        tokens.remove(device, attribute_end(device));
}

/* An explicit instantiation has its template's execution space, whatever it says itself. */
static void normalise_instantiation(Tokens &tokens, const Token *keyword)
{
    bool starts_declaration = ends_statement(keyword - 1) || keyword[-1].is(tok::kw_extern);
    if (!starts_declaration || keyword[1].is(tok::less))
        return;
    for (const Token *token = keyword; !ends_statement(token); token++) {
        if (is_attribute(token, "host") || is_attribute(token, "device"))
            tokens.remove(token, attribute_end(token));
    }
}

/* nvcc ignores a memory space on a parameter, which programs bring with them from OpenCL. */
static void normalise_parameter(Tokens &tokens, const Token *attribute)
{
    const Token *before = attribute - 1 - attribute[-1].is(tok::kw_const);
    bool is_space = is_attribute(attribute, "device") || is_word(attribute + 3, "__constant__");
    if (is_space && before->isOneOf(tok::l_paren, tok::comma))
        tokens.remove(attribute, attribute_end(attribute));
}

/* The device pass reads host code too, where it knows nothing of the host's processor. */
static void normalise_processor_choice(Tokens &tokens, const Token *name)
{
    bool is_clones = is_word(name, "target_clones") || is_word(name, "__target_clones__");
    bool is_question = is_word(name, "__builtin_cpu_supports") || is_word(name, "__builtin_cpu_is");
    bool is_start = is_word(name, "__builtin_cpu_init");
    if (!is_clones && !is_question && !is_start)
        return;
    if (is_clones && partner(name + 1)[1].isNot(tok::r_paren))
        return;
    tokens.remove(name, partner(name + 1));
    tokens.insert(name, is_question ? "0" : is_start ? "void()" : "");
}

static void note_unevaluated_calls(Unit &unit, const Token *keyword)
{
    if (keyword[1].isNot(tok::l_paren) ||
        unit.sema.getSourceManager().isInSystemHeader(keyword->getLocation()))
        return;
    for (const Token *token = keyword, *end = partner(keyword + 1); token < end; token++) {
        if (token->is(tok::identifier) && token[1].is(tok::l_paren))
            unit.unevaluated.insert(token->getLocation());
    }
}

static void normalise_main(Unit &unit, const Token *name)
{
    if (!is_word(name, "main") || !ends_statement(name - 1) ||
        partner(name + 1)[1].isNot(tok::l_brace))
        return;
    unit.tokens.insert(name, "int");
    unit.diagnostics.warn(name->getLocation(), "main() is taken to return int");
}

void normalise_spellings(Unit &unit)
{
    Tokens &tokens = unit.tokens;
    for (const Token &token : tokens) {
        switch (token.getKind()) {
        case tok::less:
        case tok::lessless:
        case tok::lesslessless: normalise_launch(tokens, &token); break;
        case tok::kw_alignas: normalise_alignas(tokens, &token); break;
        case tok::kw___noinline__: normalise_noinline(tokens, &token); break;
        case tok::kw_asm: normalise_asm(unit, &token + 1); break;
        case tok::annot_pragma_loop_hint: normalise_unroll(tokens, &token); break;
        case tok::kw_template: normalise_instantiation(tokens, &token); break;
        case tok::kw_decltype:
        case tok::kw_noexcept:
        case tok::kw_sizeof:
        case tok::kw_typeof: note_unevaluated_calls(unit, &token); break;
        case tok::l_paren:
            normalise_main(unit, &token - 1);
            if (unit.is_device())
                normalise_processor_choice(tokens, &token - 1);
            break;
        case tok::kw___attribute:
            if (is_attribute(&token, "shared"))
                normalise_shared(tokens, &token);
            normalise_parameter(tokens, &token);
            break;
        default: break;
        }
    }
    tokens.commit();
}

} // namespace heddle
