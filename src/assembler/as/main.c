/* heddle-as: PTX to a CPU cubin, as ptxas is to a GPU's. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assembler/as/assemble.h"
#include "assembler/as/claim.h"
#include "assembler/as/link.h"
#include "base/descriptor.h"
#include "base/file.h"
#include "base/options.h"
#include "base/os/process.h"
#include "format/cubin/cpu.h"
#include "ptx/bounds.h"

typedef struct Job {
    Arena *arena;
    Diag diag;
    AsOptions options;
    const char *input, *name, *output;
    const Digest *cache_key; /* or NULL */
    bool lists_passes, shows_help;
    bool succeeded, is_refused;
} Job;

static bool set_cpu(const OptionUse *use)
{
    return cubin_cpu_parse(use->value, option_field(use)) ||
           option_refuse_value(use, "native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or arm64");
}

static bool set_block(const OptionUse *use)
{
    const char *text = use->value;
    uint32_t sizes[3] = {1, 1, 1};
    for (unsigned i = 0; i < 3 && *text; i++) {
        char *end = NULL;
        sizes[i] = (uint32_t)min_u64(strtoul(text, &end, 10), CUBIN_MAX_BLOCK_THREADS + 1);
        text = end + (*end == ',');
    }
    *(CubinDim *)option_field(use) = (CubinDim){sizes[0], sizes[1], sizes[2]};
    uint32_t threads = sizes[0] * sizes[1] * sizes[2];
    bool is_block = !*text && threads >= 1 && threads <= CUBIN_MAX_BLOCK_THREADS;
    return is_block || option_refuse_value(use, "up to three extents, of at most 1024 threads");
}

/* For an enumeration in which 0 means that the option was not given. */
static bool set_choice_from_1(const OptionUse *use)
{
    int choice = option_choice(use);
    *(int *)option_field(use) = choice + 1;
    return choice >= 0;
}

static const Pass *find_pass(Diag *diag, const char *name)
{
    const Pass *pass = pass_named(name);
    if (!pass)
        diag_error(diag, NOWHERE, "there is no pass '%s'; --list-passes names them", name);
    return pass;
}

static bool set_passes(const OptionUse *use)
{
    Job *job = use->target;
    PipelineOptions *pipeline = &job->options.pipeline;
    pipeline->has_own_passes = true;
    for (char *rest = *use->value ? arena_strdup(job->arena, use->value) : NULL; rest;) {
        const Pass *pass = find_pass(use->diag, strsep(&rest, ","));
        if (!pass)
            return false;
        VEC_PUSH(job->arena, &pipeline->own_passes, pass);
    }
    return true;
}

static bool set_print_after(const OptionUse *use)
{
    Job *job = use->target;
    bool is_all = strcmp(use->value, "all") == 0;
    const Pass *pass = is_all ? NULL : find_pass(use->diag, use->value);
    for (PassId id = 0; id < PASS_COUNT; id++)
        job->options.pipeline.prints_after[id] |= is_all || pass == &passes[id];
    return is_all || pass;
}

static bool set_must_run(const OptionUse *use)
{
    Job *job = use->target;
    job->options.is_refused = &job->is_refused;
    return true;
}

static bool set_cache_key(const OptionUse *use)
{
    Job *job = use->target;
    Digest *key = ARENA_NEW(job->arena, Digest);
    job->cache_key = key;
    return digest_from_hex(use->value, key) || option_refuse_value(use, "64 hexadecimal digits");
}

#define AT(member) offsetof(Job, member)
static const Option rows[] = {
    {"output", "o", "FILE", option_set_string, AT(output), "where to write the result"},
    {"cpu", NULL, "NAME", set_cpu, AT(options.target.cpu),
     "native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or arm64"},
    {"kernel", NULL, "NAME,...", option_set_string, AT(options.kernel),
     "generate code for these kernels alone"},
    {"must-run", NULL, NULL, set_must_run, 0,
     "fail, with status 3, on a kernel that the CPU cannot run"},
    {"no-kernels", NULL, NULL, option_set_flag, AT(options.no_kernels),
     "generate only the module's description"},
    {"block", NULL, "X,Y,Z", set_block, AT(options.target.block),
     "specialise for this block shape"},
    {"hooks", NULL, "check|profile|predict", set_choice_from_1, AT(options.target.hooks),
     "instrument for the checker or the profiler"},
    {"name", NULL, "NAME", option_set_string, AT(name),
     "call the input this, in messages and line tables"},
    {"cache", NULL, "KEY", set_cache_key, 0,
     "also store the result in the cache, even if the caller ends first"},
    {"unordered", NULL, NULL, option_set_flag, AT(options.target.unordered),
     "leave the order of warps to the driver"},
    {"debug", "g", NULL, option_set_flag, AT(options.target.debug), "generate code for a debugger"},
    {"explain", NULL, NULL, option_set_flag, AT(options.explains),
     "say how each kernel and each access is vectorised"},
    {"emit", NULL, "ir|llvm|asm", set_choice_from_1, AT(options.output),
     "write this in place of a cubin"},
    {"passes", NULL, "A,B,...", set_passes, 0, "run these passes, or none, in place of the usual"},
    {"print-after", NULL, "PASS", set_print_after, 0,
     "print the IR to standard error after this pass, or after 'all'"},
    {"verify-each", NULL, NULL, option_set_flag, AT(options.pipeline.verifies_each),
     "verify the IR after every pass, as HEDDLE_VERIFY=1 does"},
    {"list-passes", NULL, NULL, option_set_flag, AT(lists_passes), "say what each pass does"},
    {"help", "h", NULL, option_set_flag, AT(shows_help), "print this text"},
};
static const OptionTable table = {rows, ARRAY_LEN(rows), false};

static void print_usage(FILE *out)
{
    fputs("usage: heddle-as IN -o OUT [options]\n"
          "IN is PTX or IR, and '-' is standard input or output. --emit needs no -o.\n",
          out);
    option_print_table(out, &table);
}

static void print_information(Job *job)
{
    if (job->shows_help)
        print_usage(stdout);
    for (PassId id = 0; job->lists_passes && id < PASS_COUNT; id++)
        printf("%-20s %s\n", passes[id].name, passes[id].summary);
    job->succeeded = true;
}

static bool parse_command_line(Job *job, const char *const *words)
{
    const char *verify = getenv("HEDDLE_VERIFY");
    job->options.pipeline.verifies_each = verify && strcmp(verify, "1") == 0;
    while (*words && !job->diag.errors) {
        if (option_take(&table, &words, job, &job->diag))
            continue;
        bool is_option = (*words)[0] == '-' && (*words)[1];
        if (is_option || job->input)
            return diag_error(&job->diag, NOWHERE, "unexpected '%s'", *words);
        job->input = *words++;
    }
    if (!job->output && job->options.output != AS_OBJECT)
        job->output = "-";
    if (job->diag.errors || job->lists_passes || job->shows_help)
        return !job->diag.errors;
    if (!job->input)
        return diag_error(&job->diag, NOWHERE, "no input file");
    if (!job->output)
        return diag_error(&job->diag, NOWHERE, "no output: give '-o FILE', or '--emit ir'");
    return true;
}

static bool write_output(const char *path, const Text *out)
{
    return strcmp(path, "-") == 0 ? descriptor_write(STDOUT_FILENO, out->bytes, out->length)
                                  : file_write(path, out->bytes, out->length);
}

static bool assemble(Job *job, Text *out)
{
    Diag *diag = &job->diag;
    Text ptx = {.arena = job->arena};
    bool is_piped = strcmp(job->input, "-") == 0;
    const char *path = is_piped ? PROCESS_STDIN_PATH : job->input;
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size > PTX_MAX_TEXT_BYTES)
        return diag_error(diag, NOWHERE, "too many bytes of PTX in '%s': the limit is %d",
                          job->input, PTX_MAX_TEXT_BYTES);
    if (!file_read(path, &ptx))
        return diag_error(diag, NOWHERE, "cannot read '%s': %s", job->input, strerror(errno));
    const char *name = is_piped ? "<ptx>" : job->input;
    return as_assemble(diag, &job->options, job->name ? job->name : name, &ptx, out) &&
           (job->options.output != AS_OBJECT || as_link(diag, out));
}

static bool assemble_into_cache(Job *job, Text *out)
{
    CacheClaim claim;
    ClaimResult claimed = as_claim(job->cache_key, &claim, out);
    if (claimed != CLAIM_ASSEMBLE)
        return claimed == CLAIM_FOUND;
    bool is_made = assemble(job, out);
    cache_fulfil(&claim, is_made ? out->bytes : NULL, out->length);
    return is_made;
}

static void *run_job(void *argument)
{
    Job *job = argument;
    Text out = {.arena = job->arena};
    if (job->cache_key ? assemble_into_cache(job, &out) : assemble(job, &out))
        job->succeeded =
            write_output(job->output, &out) ||
            diag_error(&job->diag, NOWHERE, "cannot write '%s': %s", job->output, strerror(errno));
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
    bool is_understood = parse_command_line(&job, (const char *const *)words + (count > 0));
    if (is_understood && (job.lists_passes || job.shows_help))
        print_information(&job);
    else if (is_understood)
        run_on_large_stack(&job);
    diag_flush(&job.diag);
    if (!is_understood)
        print_usage(stderr);
    arena_free(&arena);
    return job.succeeded ? 0 : job.is_refused ? CUBIN_CPU_REFUSES : 1;
}
