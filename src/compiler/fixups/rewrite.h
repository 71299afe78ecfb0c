/* Spellings that nvcc takes and Clang does not. Every edit keeps each line's number. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "compiler/fixups/tokens.h"

/* Adds the names of macros such as `#define GRID {2, 3}` to the set. */
void rewrite_find_braced_macros(const Source *source, Map *braced_macros);

/* Mends split launch brackets, braced launch shapes and misplaced alignas, in macros too. */
void rewrite_tokens(Source *source, const Map *braced_macros);

/* Puts commas between operands, and doubles the % of a register: asm("mov.u32 %0, %laneid;" : ...).
 * That is only for the device pass, as in host assembly %k0 names an operand. */
void rewrite_inline_ptx(Source *source, bool for_device);

/* The rest needs to know what names mean, so it is done where Clang complains. */

/* At the brace in LAUNCH(kernel, {2, 2}, 64), if `header` defines LAUNCH as a launch. */
void rewrite_braced_macro_argument(Source *source, const Token *open, const Source *header);

typedef enum {
    SPACE_HOST = 1,
    SPACE_DEVICE = 2,
    SPACE_HOST_DEVICE = SPACE_HOST | SPACE_DEVICE,
    SPACE_GLOBAL = 4,
} ExecutionSpace;

/* In each, `name` is the function's unqualified name in one of its declarations. */
bool declaration_has_body(const Token *name);
void declaration_add_space(Source *source, const Token *name, ExecutionSpace space);

/* Gives a specialisation or an explicit instantiation the space of its template. */
void declaration_match_template(Source *source, const Token *name, const Token *primary);
/* The word so spelled among those before `name` in its statement, or NULL. */
const Token *declaration_specifier(const Token *name, const char *spelling);
/* The first token of the declaration, at namespace scope, that holds `inner`. */
const Token *declaration_around(const Source *source, const Token *inner);
/* Whether the token is in a function that is written __global__, or __device__ alone. */
bool declaration_is_for_device(const Source *source, const Token *inner);
/* Clang takes a destructor's space from its last declaration alone. This gives the definitions in
 * `source` the qualifiers that they have in the classes of `header`. */
void declaration_match_destructors(Source *source, const Source *header);

/* Each of the rest returns whether the tokens were as it expects, and so were edited. */
typedef bool Rewrite(Source *source, const Token *token);

/* At a function's name: makes a __device__ one visible to host code. */
Rewrite declaration_share_with_host;
/* At a function's name: nvcc ignores the space of one that is `= default`. */
Rewrite declaration_free_defaulted;
/* At the start of a function's definition or of a class's explicit instantiation. */
Rewrite declaration_emit_only_if_used;

/* At a variable's name. nvcc runs no constructor for it; Clang refuses a type that has any. */
Rewrite rewrite_unconstructed_shared;
/* Anywhere in `__device__ __shared__ T a[4]` within a function, or `extern __shared__ T a[4]`. */
Rewrite rewrite_device_shared, rewrite_sized_extern_shared;

/* Remove the `#pragma unroll` that holds the token, or that comes just before it. */
Rewrite rewrite_bad_unroll, rewrite_stray_unroll;
/* texture<> and surface<>, whose names are the program's own if it declares them. */
Rewrite rewrite_legacy_reference;
Rewrite rewrite_misplaced_alignas, rewrite_misplaced_noinline;
Rewrite rewrite_needless_template, rewrite_untyped_main;
/* At A or at f in `A<T>::f<N>(x)`. */
Rewrite rewrite_missing_template;
/* At the `struct` of `typedef struct { ... } Name`. */
Rewrite rewrite_untagged_class;
/* At the name of a variable whose initialiser a case label jumps over. */
Rewrite rewrite_bypassed_initialiser;
/* At an operator or a cast. The results may need heddle/lenient.h. */
Rewrite rewrite_void_arithmetic, rewrite_long_shift, rewrite_narrow_pointer_cast,
    rewrite_pointer_against_zero;
