/* The option parser, without a compiler. */
#include <string.h>

#include "compiler/driver/option_table.h"
#include "support/test.h"

static Arena arena;
static Diag diag;

static unsigned native_arch(void)
{
    return 87;
}

static bool parse(Options *options, const char *line)
{
    diag = (Diag){.text.arena = &arena};
    *options = (Options){.arena = &arena, .diag = &diag};
    Words words = {0};
    words_split(&arena, &words, line, false);
    return options_parse(options, &words) && targets_resolve(options, native_arch);
}

static const char *joined(const Words *words)
{
    Text text = {.arena = &arena};
    VEC_FOR_EACH (word, words)
        text_printf(&text, "[%s]", *word);
    return text_string(&text);
}

/* So a test of one spelling's effect holds for the other, and no row hides a later one. */
TEST(both_spellings_find_their_row)
{
    for (size_t i = 0; i < 2 * option_table.count; i++) {
        const Option *row = &option_table.rows[i / 2];
        const char *name = i % 2 ? row->short_name : row->long_name, *value;
        if (!name)
            continue;
        const char *word = arena_printf(&arena, "%s%s", i % 2 ? "-" : "--", name);
        test_context(t, "%s", word);
        CHECK(option_find_joined(word, &value) == row && !value);
        if (row->value &&
            CHECK(option_find_joined(arena_printf(&arena, "%s=v", word), &value) == row))
            CHECK_STR(value, "v");
    }
}

TEST(lists_split_as_nvcc_splits_them)
{
    static const struct {
        const char *line;
        size_t field;
        const char *want;
    } rows[] = {
        {"-DA=1,B -D C", offsetof(Options, preprocessor), "[-D][A=1][-D][B][-D][C]"},
        {"'-DF(a,b)=a' '-DL=1\\,2'", offsetof(Options, preprocessor), "[-D][F(a,b)=a][-D][L=1,2]"},
        {"'-DS=\"a,b\"'", offsetof(Options, preprocessor), "[-D][S=\"a,b\"]"},
        {"-Ia,b -I c --include-path=d", offsetof(Options, include_folders), "[a][b][c][d]"},
        {"-Xcompiler -fPIC,-Wall", offsetof(Options, host), "[-fPIC][-Wall]"},
        {"-Xcompiler '-O2 -g'", offsetof(Options, host), "[-O2][-g]"},
        {"-Xcompiler=-Wl,-rpath,x", offsetof(Options, host), "[-Wl,-rpath,x]"},
        {"-Xcompiler -fsanitize=address,undefined,-g", offsetof(Options, host),
         "[-fsanitize=address,undefined][-g]"},
        {"-Xcompiler ,,-g,", offsetof(Options, host), "[-g]"},
        {"-march=native -fopenmp", offsetof(Options, host), "[-march=native][-fopenmp]"},
        {"-Xlinker -rpath,x", offsetof(Options, linker), "[-rpath][x]"},
    };
    for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
        Options options;
        test_context(t, "%s", rows[i].line);
        if (CHECK(parse(&options, rows[i].line)))
            CHECK_STR(joined((const Words *)((char *)&options + rows[i].field)), rows[i].want);
    }
}

TEST(names_that_start_alike_stay_apart)
{
    Options options;
    REQUIRE(parse(&options, "-lineinfo -lm -odir d -oapp -t4 -O3 -m64 -arch native"));
    REQUIRE(options.inputs.count == 1);
    CHECK_STR(options.inputs.items[0].path, "m");
    CHECK_STR(options.output_folder, "d");
    CHECK_STR(options.output, "app");
    CHECK_EQ(options.threads, 4);
    CHECK_STR(options.optimisation, "3");
    CHECK_EQ(options.targets.items[0].virtual.number, 87);
}

TEST(bad_values_are_refused)
{
    static const struct {
        const char *line, *want;
    } rows[] = {
        {"-rdc=yes", "true or false"},
        {"-maxrregcount=lots", "a whole number"},
        {"-std=c++18", "one of"},
        {"-x fortran", "one of"},
        {"--keep=1", "takes no value"},
        {"-ptx -E", "different results"},
        {"-c -run", "-run needs a program"},
        {"-gencode sm_80", "arch=compute_NN"},
        {"-gencode arch=compute_80,code=", "arch=compute_NN"},
        {"-arch=sm_80a", "unknown architecture"},
        {"--cpu-block 64,64", "1 to 1024"},
        {"kernel.cuh", "#included"},
        {"-optix-ir", "not supported"},
    };
    for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
        Options options;
        test_context(t, "%s", rows[i].line);
        CHECK(!parse(&options, rows[i].line));
        CHECK_CONTAINS(text_string(&diag.text), rows[i].want);
    }
}
