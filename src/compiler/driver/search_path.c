#include "compiler/driver/search_path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "compiler/driver/build_cache.h"
#include "compiler/driver/foreign_sdk.h"

typedef struct {
    Words words;
    Map members;
} WordSet;

static bool set_add(Arena *arena, WordSet *set, const char *word)
{
    set->members.arena = arena;
    if (map_get_string(&set->members, word))
        return false;
    map_put_string(&set->members, word, set);
    VEC_PUSH(arena, &set->words, word);
    return true;
}

/* Absolute, and without "." or an empty part, so that one path can be a prefix of another. */
static const char *tidy_path(Arena *arena, const char *path)
{
    Text tidy = {.arena = arena};
    for (const char *at = path_absolute(arena, path); *(at += strspn(at, "/"));) {
        size_t length = strcspn(at, "/");
        if (length != 1 || *at != '.')
            text_printf(&tidy, "/%.*s", (int)length, at);
        at += length;
    }
    return text_string(&tidy);
}

static void add_folders_of_flags(Arena *arena, Words *folders, const Words *flags)
{
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter"};
    for (uint32_t i = 0; i < flags->count; i++) {
        for (size_t j = 0; j < ARRAY_LEN(options); j++) {
            if (!starts_with(flags->items[i], options[j]))
                continue;
            const char *joined = flags->items[i] + strlen(options[j]);
            if (*joined || i + 1 < flags->count)
                VEC_PUSH(arena, folders, *joined ? joined : flags->items[i + 1]);
        }
    }
}

Words search_path_of_variable(Arena *arena, const char *variable)
{
    Words folders = {0};
    const char *at = getenv(variable);
    for (bool more = at && *at; more;) {
        size_t length = strcspn(at, ":");
        VEC_PUSH(arena, &folders, length ? arena_strndup(arena, at, length) : ".");
        more = at[length] == ':';
        at += length + 1;
    }
    return folders;
}

Words search_path_of_environment(Arena *arena)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    Words folders = {0};
    for (size_t i = 0; i < ARRAY_LEN(variables); i++) {
        Words more = search_path_of_variable(arena, variables[i]);
        words_append(arena, &folders, &more);
    }
    return folders;
}

Words search_path_user_folders(const Build *build)
{
    Arena *arena = build->arena;
    const Options *options = build->options;
    Words named = search_path_of_environment(arena);
    words_append(arena, &named, &options->include_folders);
    words_append(arena, &named, &options->system_folders);
    add_folders_of_flags(arena, &named, &options->preprocessor);
    add_folders_of_flags(arena, &named, &options->host);
    add_folders_of_flags(arena, &named, &build->wrapper_flags);
    WordSet folders = {0};
    VEC_FOR_EACH (folder, &named) {
        bool is_own = starts_with(*folder, build->tools.include) ||
                      file_is_same(*folder, build->tools.include);
        if (!is_own && !sdk_is_include_folder(arena, *folder))
            set_add(arena, &folders, tidy_path(arena, *folder));
    }
    return folders.words;
}

/* The length of the compiler's own search folder that holds the file, or 0. Such folders are
 * .../include, .../x86_64-linux-gnu and .../c++/12. */
static size_t system_folder_length(const char *path)
{
    size_t found = 0;
    for (const char *at = path, *end; (end = strchr(at + 1, '/')); at = end) {
        bool is_version = at - path >= 4 && starts_with(at - 4, "/c++");
        if (is_version || starts_with(at, "/include/") || memmem(at, end - at, "-linux-", 7))
            found = end - path;
    }
    return found;
}

typedef struct {
    Build *build;
    Words user_folders;
    WordSet system_folders; /* in which some header was found */
    WordSet names;          /* that the headers may have been included by */
    WordSet probed;
} Search;

static void add_name_within(Search *search, const char *path, const char *folder)
{
    if (folder && starts_with(path, folder) && path[strlen(folder)] == '/')
        set_add(search->build->arena, &search->names, path + strlen(folder) + 1);
}

static void add_system_name(Search *search, const char *path)
{
    Arena *arena = search->build->arena;
    size_t length = system_folder_length(path);
    if (!length)
        return;
    set_add(arena, &search->system_folders, arena_strndup(arena, path, length));
    set_add(arena, &search->names, path + length + 1);
}

/* Notes the file if it exists, or else the first part of its path that does not. */
static void probe(Search *search, const char *folder, const char *name)
{
    Build *build = search->build;
    char *path = *name == '/' ? arena_strdup(build->arena, name)
                              : arena_printf(build->arena, "%s/%s", folder, name);
    for (size_t end = *name == '/' ? 0 : strlen(folder); path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        const char *part = arena_strndup(build->arena, path, end);
        struct stat status;
        if (!set_add(build->arena, &search->probed, part) && !path[end])
            return;
        if (stat(part, &status) != 0) {
            VEC_PUSH(build->arena, &build->files_read, file_list_absent(build->arena, part));
            return;
        }
        if (!S_ISDIR(status.st_mode)) {
            VEC_PUSH(build->arena, &build->files_read, part);
            return;
        }
    }
}

static void probe_folders(Search *search, const Words *folders, const char *name)
{
    VEC_FOR_EACH (folder, folders)
        probe(search, *folder, name);
}

static void probe_all_names(Search *search, const char *folder)
{
    VEC_FOR_EACH (name, &search->names.words)
        probe(search, folder, *name);
}

/* The NAME of "NAME" or <NAME>, or NULL. */
static const char *header_name_at(Arena *arena, const char *at)
{
    if (*at != '"' && *at != '<')
        return NULL;
    size_t length = strcspn(at + 1, *at == '"' ? "\"\n" : ">\n");
    return arena_strndup(arena, at + 1, length);
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* A name in quotes is first looked for beside the file that includes it. */
static void probe_quoted_includes(Search *search, const char *folder, const char *text)
{
    for (const char *at = text; (at = strchr(at, '#'));) {
        at = after_blanks(at + 1);
        if (!starts_with(at, "include"))
            continue;
        at = after_blanks(at + strlen("include"));
        if (*at == '"')
            probe(search, folder, header_name_at(search->build->arena, at));
        else if (*at != '<')
            probe_all_names(search, folder);
    }
}

/* Libraries wrap the test in macros such as _CCCL_HAS_INCLUDE. Returns false if an operand is a
 * macro, and so cannot be read here. */
static bool probe_include_tests(Search *search, const char *folder, const char *text)
{
    bool all_read = true;
    for (const char *at = text; (at = strcasestr(at, "has_include"));) {
        while (isalpha((unsigned char)*at) || *at == '_')
            at++;
        if (*(at = after_blanks(at)) != '(')
            continue;
        at = after_blanks(at + 1);
        const char *name = header_name_at(search->build->arena, at);
        all_read &= name != NULL;
        if (!name)
            continue;
        if (*at == '"')
            probe(search, folder, name);
        probe_folders(search, &search->user_folders, name);
        probe_folders(search, &search->system_folders.words, name);
    }
    return all_read;
}

static bool probe_for_text(Search *search, const char *path, const char *text)
{
    const char *folder = path_folder(search->build->arena, path);
    bool is_system = path_is_system_header(path) || starts_with(path, search->build->tools.include);
    if (!is_system)
        probe_quoted_includes(search, folder, text);
    return probe_include_tests(search, folder, text) || is_system;
}

static bool is_source_text(const Build *build, const char *path)
{
    static const char *const binary[] = {".pch", ".o", ".obj", ".lo", ".a", ".lib", ".so"};
    for (size_t i = 0; i < ARRAY_LEN(binary); i++) {
        if (ends_with(path, binary[i]))
            return false;
    }
    const char *programs = arena_printf(build->arena, "%s/libexec/", build->tools.root);
    return !strstr(path, ".so.") && strcmp(path, build->tools.clang) != 0 &&
           !starts_with(path, programs);
}

static void probe_libraries(Search *search)
{
    Arena *arena = search->build->arena;
    const Options *options = search->build->options;
    VEC_FOR_EACH (input, &options->inputs) {
        if (input->kind != INPUT_LIBRARY)
            continue;
        probe_folders(search, &options->library_folders,
                      arena_printf(arena, "lib%s.so", input->path));
        probe_folders(search, &options->library_folders,
                      arena_printf(arena, "lib%s.a", input->path));
    }
}

bool search_path_note_misses(Build *build)
{
    Arena *arena = build->arena;
    Search search = {.build = build, .user_folders = search_path_user_folders(build)};
    WordSet sources = {0};
    VEC_FOR_EACH (path, &build->files_read) {
        if (is_source_text(build, *path))
            set_add(arena, &sources, tidy_path(arena, *path));
    }
    VEC_FOR_EACH (path, &sources.words) {
        add_system_name(&search, *path);
        add_name_within(&search, *path, build->tools.include);
        add_name_within(&search, *path, build->tools.cccl);
        VEC_FOR_EACH (folder, &search.user_folders)
            add_name_within(&search, *path, *folder);
    }
    VEC_PUSH(arena, &search.user_folders, LOCAL_HEADERS);
    VEC_FOR_EACH (folder, &search.user_folders)
        probe_all_names(&search, *folder);
    probe_libraries(&search);

    bool all_known = true;
    VEC_FOR_EACH (path, &sources.words) {
        Text text = {.arena = arena};
        if (file_read(*path, &text))
            all_known &= probe_for_text(&search, *path, text_string(&text));
    }
    VEC_FOR_EACH (file, &build->virtual_files)
        all_known &= probe_for_text(&search, file->path, file->text);
    return all_known;
}

static bool is_system_folder(const Search *search, const char *folder)
{
    VEC_FOR_EACH (system, &search->system_folders.words) {
        if (file_is_same(*system, folder))
            return true;
    }
    return false;
}

bool search_path_shadows(Build *build, const Words *files)
{
    Search search = {.build = build, .user_folders = search_path_user_folders(build)};
    VEC_FOR_EACH (path, files) {
        /* Our headers include each other by relative names, which nothing can shadow. */
        if (search.user_folders.count && !starts_with(*path, build->tools.include))
            add_system_name(&search, *path);
    }
    VEC_FOR_EACH (folder, &search.user_folders) {
        if (is_system_folder(&search, *folder))
            continue;
        VEC_FOR_EACH (name, &search.names.words) {
            struct stat status;
            if (stat(arena_printf(build->arena, "%s/%s", *folder, *name), &status) == 0 &&
                S_ISREG(status.st_mode))
                return true;
        }
    }
    return false;
}

bool search_path_environment_holds(const Build *build, const Words *files)
{
    Words folders = search_path_of_environment(build->arena);
    VEC_FOR_EACH (folder, &folders) {
        if (file_is_same(*folder, build->tools.include) || file_is_same(*folder, "/usr/include"))
            continue;
        const char *prefix = arena_printf(build->arena, "%s/", tidy_path(build->arena, *folder));
        VEC_FOR_EACH (path, files) {
            if (starts_with(tidy_path(build->arena, *path), prefix) &&
                !path_is_system_header(*path))
                return true;
        }
    }
    return false;
}
