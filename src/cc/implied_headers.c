/* Names that come unasked with nvcc 13.0's headers. Ours leave each free until it is wanted. */
#include <string.h>

#include "cc/front_end.h"

static const struct {
    const char *scope; /* as Clang's message names it */
    const char *names, *flag;
} implied[] = {
    {"undeclared identifier",
     "'isalnum' 'isalpha' 'isblank' 'iscntrl' 'isdigit' 'isgraph' 'islower' 'isprint' 'ispunct' "
     "'isspace' 'isupper' 'isascii' 'isxdigit' 'tolower' 'toupper'",
     "--include=ctype.h"},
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

const char *implied_header_flag(Arena *arena, const Message *error)
{
    const char *open = strchr(error->text, '\'');
    const char *name = open ? arena_strndup(arena, open, strcspn(open + 1, "'") + 2) : NULL;
    for (size_t i = 0; name && i < ARRAY_LEN(implied); i++) {
        if (strstr(error->text, implied[i].scope) && strstr(implied[i].names, name))
            return implied[i].flag;
    }
    return NULL;
}
