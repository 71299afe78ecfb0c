/* nvcc's command line, parsed. Parsing reads no file but those named by --options-file. */
#pragma once

#include <stdio.h>

#include "base/diag.h"
#include "base/vec.h"

/* The CUDA release whose behaviour we match. */
#define CUDA_MAJOR "13"
#define CUDA_MINOR "0"
#define CUDA_BUILD "88"

typedef VEC(const char *) Words;

typedef enum {
    PHASE_LINK,
    PHASE_PREPROCESS,
    PHASE_DEPENDENCIES,
    PHASE_PTX,
    PHASE_CUBIN,
    PHASE_FATBIN,
    PHASE_OBJECT,
    PHASE_DEVICE_LINK,
    PHASE_LIBRARY,
} Phase;

typedef enum {
    INPUT_CUDA,
    INPUT_C,
    INPUT_CXX,
    INPUT_PTX,
    INPUT_LINKED,  /* an object, an archive or a shared library */
    INPUT_LIBRARY, /* the NAME of -lNAME */
} InputKind;

typedef struct {
    InputKind kind;
    const char *path;
} Input;

/* compute_90a is {90, "a"}. */
typedef struct {
    unsigned number;
    const char *suffix;
} Arch;

/* One run of the device pass, and the real architectures that it was asked for. */
typedef struct {
    Arch virtual;
    VEC(Arch) real;
} Target;

typedef struct {
    const char *kernel; /* NULL for every kernel */
    uint32_t shape[3];
} BlockShape;

typedef enum { SETTING_DEFAULT, SETTING_OFF, SETTING_ON } Setting;

typedef struct {
    Arena *arena;
    Diag *diag;

    Phase phase;
    const char *phase_option, *output, *output_folder, *language;
    VEC(Input) inputs;
    bool run, shared, no_device_link, help, version, list_virtual, list_real;
    bool writes_host_source;   /* -cuda: in place of each object */
    const char *built_program; /* what -run runs, where there is nothing to build */
    Words run_arguments;

    Words preprocessor; /* for every source */
    Words include_folders, system_folders, library_folders;
    const char *standard, *optimisation, *host_compiler, *archiver, *default_stream, *cudart;
    Words host, linker, archive;
    bool asks_host_compiler; /* for its version or the like, so nothing is built */
    bool host_debug, profile, no_exceptions, forward_unknown;

    bool write_dependencies, user_dependencies_only, phony_dependencies;
    const char *dependency_file, *dependency_target;

    const char *arch;
    Words code, gencode;
    VEC(Target) targets; /* from those three, in ascending order */

    Setting relocatable, flush_to_zero, precise_division, precise_root, fused_multiply_add;
    Setting static_template_stubs, hidden_device_entities;
    bool device_debug, fast_math, extended_lambda, relaxed_constexpr, resource_usage, explain;
    unsigned max_registers;
    const char *ptxas;
    Words ptxas_options, cpus;
    VEC(BlockShape) blocks;
    bool no_blocks; /* not even for the shapes that launches have as constants */

    bool precompile, verbose, dry_run, keep, no_warnings, warnings_are_errors, crossings_are_errors;
    const char *keep_folder;
    unsigned threads;

    bool is_for_nvrtc;
    bool is_freestanding; /* the prelude reads no header of the host's */
    Words option_files;
    const char *first_unknown;
} Options;

/* `options` starts zeroed but for its arena and diag. Reports the first fault. */
bool options_parse(Options *options, const Words *words);

/* Reads "[KERNEL:]X[,Y[,Z]]", which must have 1 to 1024 threads. */
bool block_shape_parse(Arena *arena, const char *text, BlockShape *block);

/* Splits at blanks, and at commas if asked to, minding quotes and backslashes as a shell does. */
void words_split(Arena *arena, Words *words, const char *text, bool at_commas);
void words_append(Arena *arena, Words *words, const Words *more);
bool words_have_prefix(const Words *words, const char *prefix);
/* Pushes each argument, as far as the first that is NULL. */
#define WORDS_ADD(arena, words, ...) \
    words_add((arena), (words), (const char *[]){__VA_ARGS__, NULL})
void words_add(Arena *arena, Words *words, const char *const *list);
/* As it would be typed in a shell. */
const char *word_quoted(Arena *arena, const char *word);

void options_print_help(FILE *out);

/* Fills options->targets. `native_arch` is asked only for -arch=native. */
bool targets_resolve(Options *options, unsigned (*native_arch)(void));
/* Finds the target, or adds it in its place. */
Target *targets_add(Options *options, Arch virtual);
/* The one that the CPU device loads. */
const Target *target_for_cpu(const Options *options);
/* The architectures that CUDA still has, in ascending order; 0 after the last. */
unsigned targets_current(unsigned index);
void targets_print(FILE *out, const char *prefix);
