#include "base/demangle.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/library.h"
#include "base/text.h"

typedef char *Demangler(const char *symbol, char *buffer, size_t *size, int *status);

static Demangler *demangler;

/* Loaded on first need, so that a C program does not pay for the C++ library. */
static void load_demangler(void)
{
    void *library = dlopen(CXX_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (library)
        demangler = (Demangler *)dlsym(library, "__cxa_demangle");
}

/* With -rdc, Clang ends the symbols of static kernels and variables in a mark and the file's hash.
 */
static const char *without_file_mark(Arena *arena, const char *symbol)
{
    static const char *const marks[] = {"__intern__", "__static__"};
    for (size_t i = 0; i < ARRAY_LEN(marks); i++) {
        const char *mark = strstr(symbol, marks[i]), *hash = mark ? mark + strlen(marks[i]) : NULL;
        if (hash && !hash[strspn(hash, "0123456789abcdef")])
            return arena_strndup(arena, symbol, (size_t)(mark - symbol));
    }
    return symbol;
}

/* Numba tags each name with a serial number and an encoding of its options. */
static void drop_numba_tags(char *name)
{
    char *tags = strstr(name, "[abi:v");
    while (tags && starts_with(tags, "[abi:") && strchr(tags, ']')) {
        const char *rest = strchr(tags, ']') + 1;
        memmove(tags, rest, strlen(rest) + 1);
    }
}

char *demangle(Arena *arena, const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!starts_with(symbol, "_Z"))
        return arena_strdup(arena, symbol);
    pthread_once(&once, load_demangler);
    int status;
    char *plain =
        demangler ? demangler(without_file_mark(arena, symbol), NULL, NULL, &status) : NULL;
    char *copy = arena_strdup(arena, plain ? plain : symbol);
    free(plain);
    drop_numba_tags(copy);
    return copy;
}
