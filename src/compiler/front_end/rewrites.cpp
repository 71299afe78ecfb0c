/* The edits that repairs.cpp makes. Names in namespace __heddle are from heddle/lenient.h. */
#include "compiler/front_end/unit.h"

namespace heddle
{

static const Token *after_dimensions(const Token *name)
{
    const Token *token = name + 1;
    while (token->is(tok::l_square))
        token = partner(token) + 1;
    return token;
}

bool rewrite_sized_extern_shared(Tokens &tokens, const Token *at)
{
    for (const Token *token = statement_start(at); !ends_statement(token); token++) {
        if (token->is(tok::kw_extern))
            return tokens.remove(token, token);
    }
    return false;
}

/* Only where it is undeclared, as programs have their own `texture` and `surface`. */
bool rewrite_legacy_reference(Tokens &tokens, const Token *name)
{
    return (is_word(name, "texture") || is_word(name, "surface")) &&
           tokens.replace(name, "__heddle_" + tokens.spelling(name) + "_reference");
}

bool rewrite_needless_template(Tokens &tokens, const Token *name)
{
    return name[-1].is(tok::kw_template) && name[1].is(tok::l_paren) &&
           tokens.remove(name - 1, name - 1);
}

/* The token that ends the template arguments at `open`; null if they seem to be none. */
static const Token *closing_angle(const Token *open)
{
    int depth = 0;
    for (const Token *token = open; !ends_statement(token); token++) {
        if (token->isOneOf(tok::ampamp, tok::pipepipe, tok::question))
            break;
        depth += token->is(tok::less) - token->is(tok::greater) -
                 2 * token->is(tok::greatergreater) - 3 * token->is(tok::greatergreatergreater);
        if (depth <= 0)
            return token;
    }
    return nullptr;
}

static bool selects_member(const Token *token)
{
    return token->isOneOf(tok::period, tok::arrow, tok::coloncolon);
}

/* At A or at f in `A<T>::f<N>(x)`. nvcc first reads that as two comparisons, so there must be an x.
 */
bool rewrite_missing_template(Tokens &tokens, const Token *name)
{
    while (name->is(tok::identifier)) {
        const Token *last = name[1].is(tok::less) ? closing_angle(name + 1) : name;
        if (!last)
            return false;
        bool is_call = last != name && last[1].is(tok::l_paren) && last[2].isNot(tok::r_paren);
        if (is_call && selects_member(name - 1))
            return tokens.insert(name, "template");
        if (!selects_member(last + 1))
            return false;
        name = last + 2;
    }
    return false;
}

static bool follows_keyword(const Token *inner, tok::TokenKind keyword)
{
    return std::any_of(statement_start(inner), inner,
                       [&](const Token &token) { return token.is(keyword); });
}

/* At R in `typename A<T>::R<int>`, where it can only be a template. */
bool rewrite_nested_template(Tokens &tokens, const Token *name)
{
    return follows_keyword(name, tok::kw_typename) && name[-1].is(tok::coloncolon) &&
           tokens.insert(name, "template");
}

/* In a specialisation or an explicit instantiation of a kernel template. */
bool rewrite_missing_global(Tokens &tokens, const Token *name)
{
    const Token *start = statement_start(name);
    if (find_attribute(start, name, "global"))
        return false;
    const Token *type =
        std::find_if(start, name, [](const Token &t) { return t.is(tok::kw_void); });
    return type != name && tokens.insert(type, "__attribute__((global))");
}

bool rewrite_friend_kernel(Tokens &tokens, const Token *name)
{
    return follows_keyword(name, tok::kw_friend) && rewrite_missing_global(tokens, name);
}

/* Clang's deduction guides serve both sides. */
bool rewrite_guide_for_device(Tokens &tokens, const Token *at)
{
    for (const Token *token = statement_start(at); !ends_statement(token); token++) {
        if (is_attribute(token, "device") || is_attribute(token, "host"))
            return tokens.remove(token, attribute_end(token));
    }
    return false;
}

/* At the name in `typedef struct { ... } Name`. */
bool rewrite_untagged_class(Tokens &tokens, const Token *name)
{
    if (name[-1].isNot(tok::r_brace))
        return false;
    const Token *open = partner(name - 1), *place = statement_start(open);
    while (place < open && place->isNot(tok::colon))
        place++;
    return tokens.insert(place, tokens.spelling(name));
}

/* The marker has the precedence of the operator that it joins, so no operand need be found. */
bool rewrite_void_arithmetic(Tokens &tokens, const Token *sign)
{
    if (sign->isOneOf(tok::plusequal, tok::minusequal))
        return tokens.insert(sign + 1, "::__heddle::__bytes{} =");
    return sign->isOneOf(tok::plus, tok::minus) && tokens.insert(sign, "+ ::__heddle::__bytes{}");
}

bool rewrite_long_shift(Tokens &tokens, const Token *sign)
{
    return sign->isOneOf(tok::lessless, tok::greatergreater) &&
           tokens.insert(sign, "<< ::__heddle::__shift{}");
}

/* `1 / 0.0f` is a way to write infinity. */
bool rewrite_division_by_zero(Tokens &tokens, const Token *sign)
{
    std::string divisor = tokens.spelling(sign + 1);
    bool is_real_zero = sign[1].is(tok::numeric_constant) && StringRef(divisor).contains('.');
    if (sign->isNot(tok::slash) || !is_real_zero)
        return false;
    bool is_float = StringRef(divisor).ends_with_insensitive("f");
    tokens.replace(sign, "*");
    return tokens.replace(sign + 1, is_float ? "__builtin_inff()" : "__builtin_inf()");
}

bool rewrite_narrow_pointer_cast(Tokens &tokens, const Token *cast)
{
    if (cast->is(tok::kw_reinterpret_cast))
        return tokens.replace(cast, "::__heddle::__truncate");
    return cast->is(tok::l_paren) && tokens.insert(partner(cast) + 1, "(unsigned long)");
}

bool rewrite_pointer_against_zero(Tokens &tokens, const Token *sign)
{
    bool is_zero = sign[1].is(tok::kw___null) || tokens.spelling(sign + 1) == "0";
    return is_zero && tokens.replace(sign + 1, "::__heddle::__zero{}");
}

/* At `false` or '\0', or at the comparison or the declared name before it. */
bool rewrite_old_null_pointer(Tokens &tokens, const Token *at)
{
    at += at->is(tok::identifier);
    at += at->isOneOf(tok::equal, tok::equalequal, tok::exclaimequal);
    bool is_zero = at->is(tok::kw_false) || tokens.spelling(at) == "'\\0'";
    return is_zero && tokens.replace(at, "0");
}

/* To Clang, no two variable-length array types are the same. At p in `T (*p)[n] = x`, or at x in
 * `p = x`, this casts x to the type of p. */
bool rewrite_pointer_to_vla(Tokens &tokens, const Token *at)
{
    bool is_declared = at[1].is(tok::r_paren);
    const Token *sign = is_declared ? after_dimensions(at + 1) : at - 1;
    const Token *name = is_declared ? at : sign - 1;
    bool is_named = name->is(tok::identifier) && !selects_member(name - 1);
    return is_named && sign->is(tok::equal) &&
           tokens.insert(sign + 1, "(__typeof__(" + tokens.spelling(name) + "))");
}

/* At a template's name. nvcc ignores the qualifier in `Iterator __restrict__ first` if the type
 * turns out to be no pointer. */
bool rewrite_restricted_parameters(Tokens &tokens, const Token *name)
{
    bool found = false;
    const Token *end = name[1].is(tok::l_paren) ? partner(name + 1) : name;
    for (const Token *token = name; token < end; token++) {
        if (token->is(tok::kw_restrict) && token[-1].is(tok::identifier))
            found = tokens.remove(token, token);
    }
    return found;
}

/* At its name or in a size, `T a[n] = {1, 2}` becomes `T a[n], *unused = CALL`, where the call
 * copies {1, 2} into the array. */
bool rewrite_initialised_vla(Tokens &tokens, const Token *at)
{
    while (at->isNot(tok::eof) &&
           !(at[1].is(tok::l_square) && after_dimensions(at)->isOneOf(tok::equal, tok::l_brace)))
        at--;
    const Token *after = after_dimensions(at), *name = after - 1;
    std::string subscripts;
    for (; name->is(tok::r_square); name = partner(name) - 1)
        subscripts += "[0]";
    const Token *value = after + after->is(tok::equal);
    if (tokens.is_edited(after) || name->isNot(tok::identifier) ||
        !value->isOneOf(tok::l_brace, tok::string_literal))
        return false;
    const Token *last = value->is(tok::l_brace) ? partner(value) : value;
    /* Rows in braces are copied whole, unless they only say that all is zero. */
    bool has_rows = subscripts != "[0]" && value[1].is(tok::l_brace);
    if (has_rows && !std::all_of(value, last, [&](const Token &token) {
            return token.isOneOf(tok::l_brace, tok::r_brace) || tokens.spelling(&token) == "0";
        }))
        subscripts = "[0]";
    std::string array = tokens.spelling(name);
    tokens.remove(after, value - 1);
    tokens.insert(after, ", *__initialised_" + array +
                             " __attribute__((unused)) = " + "::__heddle::__elements_at(&" + array +
                             subscripts + ", sizeof " + array + ").__initialise(");
    if (value + 1 == last)
        tokens.remove(value, last);
    return tokens.insert(last + 1, ")");
}

/* A constant expression may not mention a reference of unknown value, even to reach a static
 * member. `t.size` becomes `T::size`. */
bool rewrite_static_member_access(Tokens &tokens, const Token *object)
{
    bool is_named = object->isOneOf(tok::identifier, tok::kw_this) && !selects_member(object - 1);
    if (!is_named || !object[1].isOneOf(tok::period, tok::arrow))
        return false;
    tokens.insert(object, object[1].is(tok::arrow) ? "::__heddle::__class_of<decltype(*"
                                                   : "::__heddle::__class_of<decltype(");
    return tokens.replace(object + 1, ")>::");
}

bool rewrite_enum_out_of_range(Tokens &tokens, const Token *cast)
{
    if (cast->is(tok::kw_static_cast))
        return tokens.replace(cast, "::__heddle::__enum_cast");
    return cast->is(tok::l_paren) &&
           tokens.insert(partner(cast) + 1, "(::__heddle::__any_enumerator)");
}

/* nvcc folds strlen in constant expressions. */
bool rewrite_constant_string_call(Tokens &tokens, const Token *name)
{
    const Token *first = name;
    while (is_word(name, "std") || name->is(tok::coloncolon))
        name++;
    if (!is_word(name, "strlen"))
        return false;
    tokens.remove(first, name);
    return tokens.insert(first, "__builtin_strlen");
}

bool rewrite_bad_unroll(Tokens &tokens, const Token *hint)
{
    return hint->is(tok::annot_pragma_loop_hint) && tokens.remove(hint, hint);
}

} // namespace heddle
