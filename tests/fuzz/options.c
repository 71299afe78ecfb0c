/* A command line is either accepted, with a target, or refused with a message. The input is the
 * line, then a NUL and the text of every options file. The linker sends file calls here. */
#include <assert.h>
#include <string.h>

#include "base/text.h"
#include "compiler/driver/options.h"
#include "fuzzer.h"

static const char *options_file;

bool pretend_exists(const char *path) __asm__("__wrap_file_exists");
bool pretend_read(const char *path, Text *contents) __asm__("__wrap_file_read");

bool pretend_exists(const char *path)
{
    return strlen(path) % 2;
}

bool pretend_read(const char *path, Text *contents)
{
    text_puts(contents, options_file);
    return pretend_exists(path);
}

static unsigned native_arch(void)
{
    return 80;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Diag diag = {.text.arena = &arena};
    Options options = {.arena = &arena, .diag = &diag};
    char *line = ARENA_ARRAY(&arena, char, size + 2);
    memcpy(line, data, size);
    options_file = line + strlen(line) + 1;

    Words words = {0};
    words_split(&arena, &words, line, false);
    bool accepted = options_parse(&options, &words) && targets_resolve(&options, native_arch);
    assert(accepted ? target_for_cpu(&options) && !diag.errors : diag.errors > 0);

    /* What -v prints splits back into the same words. */
    VEC_FOR_EACH (word, &words) {
        Words again = {0};
        words_split(&arena, &again, word_quoted(&arena, *word), false);
        assert(again.count == 1 && strcmp(again.items[0], *word) == 0);
    }
    arena_free(&arena);
    return 0;
}
