/* heddle-as: PTX to a CPU cubin, as ptxas is to a GPU's. */
#include <errno.h>
#include <getopt.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assembler/as/link.h"
#include "assembler/as/pipeline.h"
#include "base/descriptor.h"
#include "base/file.h"
#include "base/os/process.h"
#include "format/cubin/cpu.h"
#include "ptx/bounds.h"

static const char usage[] =
    "usage: heddle-as IN.ptx -o OUT [options]     '-' is standard input or output\n"
    "  --cpu NAME       native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or arm64\n"
    "  --kernel NAME    generate code for this kernel alone\n"
    "  --no-kernels     generate only the module's description\n"
    "  --block X,Y,Z    specialise for this block shape\n"
    "  --hooks KIND     instrument for 'check' or 'profile'\n"
    "  --name NAME      call the input this, in messages and line tables\n"
    "  --unordered      leave the order of warps to the driver\n"
    "  -g               generate code for a debugger\n"
    "  --explain        say how each kernel and each access is vectorised\n"
    "  --emit FORM      write 'ir', 'llvm' or 'asm' in place of a cubin\n";

typedef struct Job {
    Arena *arena;
    Diag diag;
    AsOptions options;
    const char *input, *name, *output;
    bool succeeded;
} Job;

static bool parse_block(const char *text, CubinDim *block)
{
    uint32_t sizes[3] = {1, 1, 1};
    for (unsigned i = 0; i < 3 && *text; i++) {
        char *end = NULL;
        sizes[i] = (uint32_t)min_u64(strtoul(text, &end, 10), CUBIN_MAX_BLOCK_THREADS + 1);
        text = end + (*end == ',');
    }
    *block = (CubinDim){sizes[0], sizes[1], sizes[2]};
    uint32_t threads = block->x * block->y * block->z;
    return !*text && threads >= 1 && threads <= CUBIN_MAX_BLOCK_THREADS;
}

static bool parse_hooks(const char *text, CubinHooks *hooks)
{
    *hooks = strcmp(text, "check") == 0 ? CUBIN_HOOKS_CHECK : CUBIN_HOOKS_PROFILE;
    return *hooks == CUBIN_HOOKS_CHECK || strcmp(text, "profile") == 0;
}

static bool parse_form(const char *text, AsOptions *options)
{
    options->print_ir = strcmp(text, "ir") == 0;
    options->codegen.output = strcmp(text, "llvm") == 0 ? CODEGEN_LLVM : CODEGEN_ASSEMBLY;
    return options->print_ir || options->codegen.output == CODEGEN_LLVM || strcmp(text, "asm") == 0;
}

static bool take_option(Job *job, int letter, const char *value)
{
    AsOptions *options = &job->options;
    switch (letter) {
    case 'o': job->output = value; return true;
    case 'N': job->name = value; return true;
    case 'k': options->kernel = value; return true;
    case 'n': options->no_kernels = true; return true;
    case 'g': options->codegen.debug = true; return true;
    case 'u': options->codegen.unordered = true; return true;
    case 'x': options->codegen.explanation = &job->diag; return true;
    case 'c': return cubin_cpu_parse(value, &options->codegen.cpu);
    case 'b': return parse_block(value, &options->codegen.block);
    case 'h': return parse_hooks(value, &options->codegen.hooks);
    case 'e': return parse_form(value, options);
    default: return false;
    }
}

static bool parse_command_line(Job *job, int count, char **words)
{
    static const struct option names[] = {
        {"cpu", required_argument, NULL, 'c'},   {"kernel", required_argument, NULL, 'k'},
        {"no-kernels", no_argument, NULL, 'n'},  {"block", required_argument, NULL, 'b'},
        {"hooks", required_argument, NULL, 'h'}, {"explain", no_argument, NULL, 'x'},
        {"emit", required_argument, NULL, 'e'},  {"unordered", no_argument, NULL, 'u'},

        {"name", required_argument, NULL, 'N'},  {0},
    };
    job->options.codegen.cpu = cubin_host_cpu();
    for (int letter, index = 0; (letter = getopt_long(count, words, "go:", names, &index)) != -1;) {
        if (letter == '?')
            return false;
        if (!take_option(job, letter, optarg))
            return diag_error(&job->diag, NOWHERE, "--%s cannot be '%s'", names[index].name,
                              optarg);
    }
    job->input = words[optind];
    return optind == count - 1 && job->output;
}

static bool write_output(const char *path, const Text *out)
{
    return strcmp(path, "-") == 0 ? descriptor_write(STDOUT_FILENO, out->bytes, out->length)
                                  : file_write(path, out->bytes, out->length);
}

static bool assemble(Job *job)
{
    Diag *diag = &job->diag;
    Text ptx = {.arena = job->arena}, out = {.arena = job->arena};
    bool is_piped = strcmp(job->input, "-") == 0;
    const char *path = is_piped ? PROCESS_STDIN_PATH : job->input;
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size > PTX_MAX_TEXT_BYTES)
        return diag_error(diag, NOWHERE, "too many bytes of PTX in '%s': the limit is %d",
                          job->input, PTX_MAX_TEXT_BYTES);
    if (!file_read(path, &ptx))
        return diag_error(diag, NOWHERE, "cannot read '%s': %s", job->input, strerror(errno));
    const char *name = is_piped ? "<ptx>" : job->input;
    if (!as_assemble(diag, &job->options, job->name ? job->name : name, &ptx, &out))
        return false;
    if (job->options.codegen.output == CODEGEN_OBJECT && !as_link(diag, &out))
        return false;
    return write_output(job->output, &out) ||
           diag_error(diag, NOWHERE, "cannot write '%s': %s", job->output, strerror(errno));
}

static void *run_job(void *argument)
{
    Job *job = argument;
    job->succeeded = assemble(job);
    return NULL;
}

/* Some passes recur as deep as a kernel's graph is long. */
static void run_on_large_stack(Job *job)
{
    enum { STACK_BYTES = 256 << 20 };
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, run_job, job) == 0)
        pthread_join(thread, NULL);
    else
        run_job(job);
    pthread_attr_destroy(&attributes);
}

int main(int count, char **words)
{
    /* A parent that ignores this signal would hide the linker's status. */
    (void)signal(SIGCHLD, SIG_DFL);
    Arena arena = {0};
    Job job = {.arena = &arena, .diag.text.arena = &arena};
    if (parse_command_line(&job, count, words))
        run_on_large_stack(&job);
    else
        text_puts(&job.diag.text, usage);
    diag_flush(&job.diag);
    arena_free(&arena);
    return job.succeeded ? 0 : 1;
}
