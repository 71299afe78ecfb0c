/* The stages that add steps to a build's plan. */
#pragma once

#include "compiler/driver/build.h"
#include "compiler/driver/foreign_sdk.h"
#include "format/fatbin/fatbin.h"

/* A file that exists once `step`, if there is one, is done. */
typedef struct {
    const char *path;
    Step *step;
} Product;

typedef VEC(Product) Products;

/* clang_flags.c */

typedef enum { PASS_HOST, PASS_DEVICE } Pass;

/* What the prelude's meaning depends on, and the rest, which a precompiled prelude leaves free. */
void flags_for_prelude(Build *build, Words *flags, Pass pass, Arch arch);
void flags_for_cuda_source(Build *build, Words *flags, Pass pass);
void flags_for_plain_source(Build *build, Words *flags, InputKind kind);
void flags_for_host_code(Build *build, Words *flags);
void flags_for_ptxgen(Build *build, Words *flags, Arch arch);

/* foreign_sdk.c */

/* Entries for Clang's virtual file system that hide the SDK's links in the default search path. */
const char *sdk_overlay_entries(Arena *arena);
/* As a string of that file system's description. */
const char *overlay_string(Arena *arena, const char *text);

/* front_end.c */

/* Runs Clang on a source as nvcc would read it. The caller adds the flags. */
Step *front_end_add(Build *build, const Input *input);
/* Starts a command that takes Clang's options and runs them in heddle-front. */
void front_end_start_command(Build *build, Step *step);
/* The source and its headers, once the step is done. */
const Words *front_end_files(const Step *step);

/* prelude.c */

/* Adds the prelude and the flags that it depends on. The host pass has no architecture. */
void prelude_include(Build *build, Step *step, Pass pass, Arch arch);
void prelude_precompile(Build *build, Pass pass, Arch arch);

/* dependencies.c */

Words dependencies_parse(Arena *arena, const char *rule);
typedef VEC(Step *) Steps;
/* Writes the rule that makes `target` depend on all that the front ends read. */
Product dependencies_plan(Build *build, const Steps *front_ends, const char *target);

/* images.c */

typedef struct {
    FatbinImage image; /* all but its contents */
    Product product;
} PlannedImage;

typedef struct {
    const char *name, *id;
    bool relocatable, debug;
    VEC(PlannedImage) images;
} Module;

void images_add(Build *build, Module *module, FatbinKind kind, unsigned arch, Product product);
/* Adds what the options ask to be made of the PTX. */
void images_add_nvidia_cubins(Build *build, Module *module, Product ptx, const Target *target);
Product images_pack(Build *build, const Module *module);
/* Fills the object's fatbin section, if it has one. */
Product images_embed(Build *build, Product object, Product fatbin, bool relocatable);

/* cpu_cubins.c */

/* Adds generic code, and what --cpu-block asks for. */
void images_add_cpu_cubins(Build *build, Module *module, Product ptx, unsigned arch);
/* Adds specialised code for the first few of `shapes`, which has a line for each. */
void images_add_launched_cubins(Build *build, Module *module, Product ptx, unsigned arch,
                                Product shapes);

/* host_source.c */

/* For -cuda: joins the host's assembly code and the fatbin in a C++ file. */
Product host_source_plan(Build *build, Product assembly, Product fatbin, bool relocatable);

/* ccache.c */

bool ccache_is_asking(void);
/* Appends to the preprocessed text of one pass what stands for that of the others. */
Product ccache_plan_summary(Build *build, Product shown, Products others);

/* ptx_origin.c */

/* Adds to each error in this PTX the line of source that it came from. */
void ptx_origin_note(Build *build, Messages *messages, const char *ptx);

/* resources.c */

/* Refuses PTX that needs more shared, constant or parameter memory than a GPU allows. */
bool resources_check(Build *build, const char *name, const Text *ptx);
void resources_plan(Build *build, Product ptx);

/* compile.c */

/* Takes a source as far as the phase says, and no further than an object. `object_name` is what the
 * user will know the result as. */
Product compile_plan(Build *build, const Input *input, const char *object_name);

/* device_link.c */

/* Links the relocatable device code in the inputs, which must exist by now. The product has no path
 * if there is none and `always` is false. */
bool device_link_plan(Build *build, const Words *objects, bool always, Product *product);

/* link.c */

/* Settles what -ccbin means for this build. */
bool host_compiler_find(Build *build);
/* The archive that -lNAME stands for, or NULL if it is a shared library or is not under -L. */
const char *link_find_archive(Build *build, const char *name);
/* `inputs` are objects, libraries and -l options, in order. */
Product link_plan(Build *build, const Words *inputs, Step *need);
Product archive_plan(Build *build, const Words *objects, Step *need);
