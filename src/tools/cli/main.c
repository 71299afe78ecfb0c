#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "tools/cli/commands.h"

typedef struct {
    const char *name, *other_names, *summary;
    int (*run)(int argc, char **argv);
} Command;

static const Command commands[] = {
#define COMMAND(name, other_names, summary) {#name, other_names, summary, cmd_##name},
#include "tools/cli/commands.def"
#undef COMMAND
};

static void print_usage(FILE *out)
{
    fputs("Usage: heddle COMMAND [ARGUMENT]...\n"
          "Heddle builds CUDA programs that run on an NVIDIA GPU, or on the CPU where there is "
          "none.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < ARRAY_LEN(commands); i++)
        fprintf(out, "  %-8s%s\n", commands[i].name, commands[i].summary);
    fputs("\nExamples:\n"
          "  heddle run hello.cu\n"
          "  heddle cc -O3 app.cu -o app\n"
          "  heddle exec make\n\n"
          "'heddle COMMAND --help' says more.\n",
          out);
}

static bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++) {
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    }
    return false;
}

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(commands); i++) {
        if (strcmp(name, commands[i].name) == 0 || has_word(commands[i].other_names, name))
            return &commands[i];
    }
    return NULL;
}

static int refuse(const char *word)
{
    fprintf(stderr, "heddle: error: unknown command '%s'\n", word);
    if (ends_with(word, ".cu"))
        fprintf(stderr, "heddle: help: to build and run it, type 'heddle run %s'\n", word);
    else
        fputs("heddle: help: 'heddle --help' lists the commands\n", stderr);
    return 2;
}

int main(int argc, char **argv)
{
    if (argc > 0 && find_command(path_name(argv[0]))) {
        argv[0] = (char *)path_name(argv[0]);
        return find_command(argv[0])->run(argc, argv);
    }
    if (argc < 2) {
        print_usage(stderr);
        return 2;
    }
    const Command *command = find_command(argv[1]);
    if (command)
        return command->run(argc - 1, argv + 1);
    if (strcmp(argv[1], "help") == 0 && argc > 2 && (command = find_command(argv[2])))
        return command->run(2, (char *[]){argv[2], "--help", NULL});
    if (cli_asks_for_help(argc, argv) || strcmp(argv[1], "help") == 0)
        print_usage(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("heddle " HEDDLE_VERSION);
    else
        return refuse(argv[1]);
    return 0;
}
