/* Parsing the prelude takes most of a small program's compilation, so it is precompiled: into the
 * installation for the usual options (--precompile), and into the cache for others. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "compiler/driver/build_cache.h"
#include "compiler/driver/search_path.h"
#include "compiler/driver/stages.h"

typedef struct {
    Digest request;
    const char
        *installed; /* the header's path there, less ".pch"; or ".files" for its key and list */
    Product header; /* no path if the prelude is to be parsed */
    int64_t started;
} Prelude;

static const char *prelude_path(const Build *build)
{
    return arena_printf(build->arena, "%s/heddle/%sprelude.h", build->tools.include,
                        build->options->is_freestanding ? "rtc_" : "");
}

static const char *installed_path(const Build *build, const Prelude *prelude, const char *extension)
{
    return arena_printf(build->arena, "%s%s", prelude->installed, extension);
}

/* A header of the user's that replaces one of the prelude's must be read with it. */
static void use_unless_shadowed(Build *build, Prelude *prelude, const char *header,
                                const Text *list)
{
    Words files = {0};
    file_list_unpack(build->arena, list, &files);
    if (search_path_shadows(build, &files))
        return;
    prelude->header.path = header;
    words_append(build->arena, &build->files_read, &files);
}

static bool find_installed(Build *build, Prelude *prelude)
{
    Text record = {.arena = build->arena};
    Digest key;
    const char *header = installed_path(build, prelude, ".pch");
    if (!file_read(installed_path(build, prelude, ".files"), &record) || record.length < sizeof key)
        return false;
    Text list = {.bytes = record.bytes + sizeof key, .length = record.length - sizeof key};
    if (!build_cache_key(&prelude->request, &list, INT64_MAX, &key) ||
        memcmp(&key, record.bytes, sizeof key) != 0)
        return false;
    use_unless_shadowed(build, prelude, header, &list);
    return true;
}

static bool find_cached(Build *build, Prelude *prelude)
{
    Text list;
    CacheEntry entry;
    if (!build_cache_lookup(build->arena, &prelude->request, &list, &entry))
        return false;
    const char *path = build_scratch(build, ".pch");
    if (file_write(path, entry.data, entry.size))
        use_unless_shadowed(build, prelude, path, &list);
    cache_close(&entry);
    return true;
}

/* Precompiling makes one build slower, so it waits until the options come up a second time. */
static bool is_worth_precompiling(const Prelude *prelude)
{
    Digest mark = digest_of(&prelude->request, sizeof prelude->request);
    CacheEntry entry;
    bool seen = cache_get(&mark, &entry);
    if (seen)
        cache_close(&entry);
    return cache_put(&mark, "", 0) && seen;
}

static Text files_of(Build *build, const Prelude *prelude, const char *header)
{
    Words files = {0};
    words_append(build->arena, &files, front_end_files(prelude->header.step));
    WORDS_ADD(build->arena, &files, build->tools.clang, build->tools.front_end, header);
    return file_list_pack(build->arena, &files);
}

/* CPATH and its kin are no part of the key, so a header that they chose must not be kept. */
static bool is_peculiar(Build *build, const Prelude *prelude)
{
    return search_path_environment_holds(build, front_end_files(prelude->header.step));
}

static bool save_in_cache(Build *build, Step *step)
{
    const Prelude *prelude = step->context;
    Text header, list = files_of(build, prelude, NULL);
    if (is_peculiar(build, prelude))
        return true;
    if (!build_read(build, prelude->header.path, &header))
        return false;
    build_cache_store(&prelude->request, &list, prelude->started, &header);
    return true;
}

static bool install(Build *build, Step *step)
{
    const Prelude *prelude = step->context;
    const char *header = installed_path(build, prelude, ".pch"),
               *record = build_scratch(build, ".files");
    Text list = files_of(build, prelude, NULL), with_header = files_of(build, prelude, header);
    Digest key;
    if (is_peculiar(build, prelude))
        return true;
    if (!build_cache_key(&prelude->request, &list, prelude->started, &key))
        return true; /* a header is being edited */
    mkdir(path_folder(build->arena, header), ACCESSPERMS);
    bool installed = file_publish(prelude->header.path, header) &&
                     build_cache_key(&prelude->request, &with_header, INT64_MAX, &key);
    Text text = {.arena = build->arena};
    text_append(&text, &key, sizeof key);
    text_append(&text, with_header.bytes, with_header.length);
    return (installed && file_write(record, text.bytes, text.length) &&
            file_publish(record, installed_path(build, prelude, ".files"))) ||
           diag_error(build->diag, NOWHERE, "cannot write '%s': %s", header, strerror(errno));
}

static void plan_precompiling(Build *build, Prelude *prelude, const Words *flags)
{
    static const Input nothing = {INPUT_CUDA, "/dev/null"};
    prelude->started = build_cache_now();
    prelude->header = (Product){build_scratch(build, ".pch"), front_end_add(build, &nothing)};
    Step *step = prelude->header.step;
    words_append(build->arena, &step->command, flags);
    COMMAND_ADD(build, step, "-Qunused-arguments", "-w", "-Xclang", "-sys-header-deps", "-include",
                prelude_path(build), "-Xclang", "-emit-pch", "-fpch-instantiate-templates",
                "-emit-llvm", "-S", nothing.path, "-o", prelude->header.path);

    Step *save = plan_add(build, step);
    save->summary = "keep the precompiled prelude";
    save->prepare = build->options->precompile ? install : save_in_cache;
    save->context = prelude;
}

static const Prelude *find_or_plan(Build *build, const Words *flags)
{
    Words relevant = {0};
    Hasher hasher = hasher_start();
    hasher_add_string(&hasher, "prelude 1");
    hasher_add_string(&hasher, build->tools.clang);
    VEC_FOR_EACH (flag, flags) {
        if ((starts_with(*flag, "-W") && !starts_with(*flag, "-Wp,")) || strcmp(*flag, "-g") == 0)
            continue;
        VEC_PUSH(build->arena, &relevant, *flag);
        hasher_add_string(&hasher, *flag);
    }
    Digest request = hasher_finish(&hasher);
    Prelude *prelude = map_get(&build->preludes, &request, sizeof request);
    if (prelude)
        return prelude;

    char hex[DIGEST_HEX_SIZE];
    digest_to_hex(&request, hex);
    prelude = ARENA_NEW(build->arena, Prelude);
    prelude->request = request;
    prelude->installed =
        arena_printf(build->arena, "%s/heddle/pch/%.16s", build->tools.library, hex);
    map_put(&build->preludes, &request, sizeof request, prelude);
    if (!find_installed(build, prelude) &&
        (build->options->precompile ||
         (!find_cached(build, prelude) && is_worth_precompiling(prelude))))
        plan_precompiling(build, prelude, &relevant);
    return prelude;
}

void prelude_precompile(Build *build, Pass pass, Arch arch)
{
    Words flags = {0};
    flags_for_prelude(build, &flags, pass, arch);
    find_or_plan(build, &flags);
}

void prelude_include(Build *build, Step *step, Pass pass, Arch arch)
{
    const Options *options = build->options;
    Words flags = {0};
    flags_for_prelude(build, &flags, pass, arch);
    words_append(build->arena, &step->command, &flags);
    /* A forced include among the host's options would be read twice, and -E needs the text. */
    bool needs_text = options->phase == PHASE_PREPROCESS || options->phase == PHASE_DEPENDENCIES ||
                      options->dry_run || words_have_prefix(&flags, "-include");
    Product header = needs_text ? (Product){0} : find_or_plan(build, &flags)->header;
    /* Until it is made, there is no telling whether the user's folders shadow its headers. */
    if (header.step && search_path_user_folders(build).count)
        header = (Product){0};
    plan_need(build, step, header.step);
    if (header.path)
        COMMAND_ADD(build, step, "-include-pch", header.path, "-Wno-pch-vfs-diff");
    else
        COMMAND_ADD(build, step, "-include", prelude_path(build));
}
