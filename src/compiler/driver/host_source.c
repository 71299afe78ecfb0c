/* -cuda: a source file that a plain C++ compiler turns into the object of a CUDA file. nvcc writes
 * the host's C++ there. We have compiled that already, so ours is one `asm` statement. */
#include <string.h>

#include "compiler/driver/stages.h"

enum { BYTES_IN_LINE = 64 };

typedef struct {
    const char *assembly, *fatbin, *section, *path;
} Wrapping;

static void put_line(Text *source, const char *line, size_t length)
{
    text_puts(source, "\"");
    for (size_t i = 0; i < length; i++) {
        /* A question mark could begin a trigraph. */
        if (strchr("\"\\?", line[i]))
            text_puts(source, "\\");
        text_append(source, line + i, 1);
    }
    text_puts(source, "\\n\"\n");
}

static void put_bytes(Text *source, const Text *data)
{
    for (size_t i = 0; i < data->length; i++) {
        bool ends_line = (i + 1) % BYTES_IN_LINE == 0 || i + 1 == data->length;
        text_printf(source, "%s%u%s", i % BYTES_IN_LINE ? "," : "\".byte ",
                    (unsigned char)data->bytes[i], ends_line ? "\\n\"\n" : "");
    }
}

static bool wrap(Build *build, Step *step)
{
    const Wrapping *wrapping = step->context;
    Text assembly, fatbin, source = {.arena = build->arena};
    if (!build_read(build, wrapping->assembly, &assembly) ||
        !build_read(build, wrapping->fatbin, &fatbin))
        return false;
    const char *section =
        strstr(assembly.bytes, arena_printf(build->arena, "\t.section\t%s,", wrapping->section));
    const char *placeholder = section ? strstr(section, "\t.byte\t") : NULL;
    text_puts(&source, "/* Made by heddle cc -cuda. Compile it as C++, and link with -lcudart. */\n"
                       "__asm__(\".pushsection .text\\n\"\n");
    for (const char *line = assembly.bytes; *line;) {
        size_t length = strcspn(line, "\n");
        if (line == placeholder)
            put_bytes(&source, &fatbin);
        else if (!starts_with(line, "\t.file\t"))
            put_line(&source, line, length);
        line += length + (line[length] == '\n');
    }
    text_puts(&source, "\".popsection\");\n");
    return build_write(build, wrapping->path, source.bytes, source.length);
}

Product host_source_plan(Build *build, Product assembly, Product fatbin, bool relocatable)
{
    Wrapping wrapping = {assembly.path, fatbin.path,
                         relocatable ? FATBIN_RELOCATABLE_SECTION : FATBIN_SECTION,
                         build_scratch(build, ".ii")};
    Step *step = plan_add(build, assembly.step);
    plan_need(build, step, fatbin.step);
    step->summary = arena_printf(build->arena, "wrap %s and %s as C++", assembly.path, fatbin.path);
    step->prepare = wrap;
    step->context = arena_copy(build->arena, &wrapping, sizeof wrapping);
    return (Product){wrapping.path, step};
}
