/* Names that come unasked with nvcc 13.0's headers. Ours leave each free until it is wanted. */
#include <string.h>

#include "compiler/driver/front_end.h"

static const struct {
    const char *scope; /* as Clang's message names it */
    const char *names, *flag;
} implied[] = {
    {"undeclared identifier",
     "'isalnum' 'isalpha' 'isblank' 'iscntrl' 'isdigit' 'isgraph' 'islower' 'isprint' 'ispunct' "
     "'isspace' 'isupper' 'isascii' 'isxdigit' 'tolower' 'toupper'",
     "--include=ctype.h"},
    {"no matching function",
     "'cudaGetLastError' 'cudaPeekAtLastError' 'cudaGetErrorName' 'cudaGetErrorString'",
     "--include=heddle/device_errors.h"},
    /* Its Thrust is 3.0, whose containers include more than later ones do. */
    {"namespace 'thrust'", "'advance' 'next' 'prev'", "--include=thrust/advance.h"},
    {"namespace 'thrust'", "'distance'", "--include=thrust/distance.h"},
    {"namespace 'thrust'", "'pair' 'make_pair'", "--include=thrust/pair.h"},
    {"namespace 'thrust'", "'swap_ranges'", "--include=thrust/swap.h"},
    {"namespace 'thrust'", "'discard_iterator' 'make_discard_iterator'",
     "--include=thrust/iterator/discard_iterator.h"},
    {"namespace 'thrust'", "'reverse_iterator' 'make_reverse_iterator'",
     "--include=thrust/iterator/reverse_iterator.h"},
};

/* The header would be read before such a setting. */
static bool configures_thrust(Build *build, FrontEnd *front)
{
    static const char *const prefixes[] = {"THRUST_", "CUB_", "CCCL_", "_CCCL_"};
    VEC_FOR_EACH (file, &front->files) {
        if (!front_end_source(build, front, (*file)->path))
            continue;
        VEC_FOR_EACH (token, &(*file)->source.tokens) {
            for (size_t i = 0; spelled(token, "define") && i < ARRAY_LEN(prefixes); i++)
                if (starts_with(token[1].at, prefixes[i]))
                    return true;
        }
    }
    return false;
}

const char *implied_header_flag(Build *build, FrontEnd *front, const Message *error)
{
    const char *open = strchr(error->text, '\'');
    const char *name = open ? arena_strndup(build->arena, open, strcspn(open + 1, "'") + 2) : NULL;
    for (size_t i = 0; name && i < ARRAY_LEN(implied); i++) {
        if (!strstr(error->text, implied[i].scope) || !strstr(implied[i].names, name))
            continue;
        bool is_too_early = strstr(implied[i].flag, "thrust") && configures_thrust(build, front);
        return is_too_early ? NULL : implied[i].flag;
    }
    return NULL;
}
