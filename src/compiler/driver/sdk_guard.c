/* Under `heddle exec`, a plain C or C++ compiler must not take an installed SDK's headers for ours.
 * Its search path is arranged to be:
 *
 *     -I folders            less the SDK's: a folder that is also a system folder keeps that place
 *     GUARD/first           forwards to our header of each name that the SDK has too
 *     -isystem folders      which may be the SDK's
 *     our headers
 *     GUARD/last            an #error for each other header of the SDK
 *     the SDK's folders, and /usr/local/include, which may hold links into it
 *
 * GUARD lies in the cache. Only the names of the SDK's files are read. */
#include <dirent.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/file_times.h"
#include "compiler/driver/foreign_sdk.h"
#include "compiler/driver/search_path.h"
#include "format/cache/cache.h"

enum { DEEPEST_FOLDER = 8 };

typedef struct {
    Arena *arena;
    const char *own_headers, *folder;
    bool failed;
} Guard;

static void add_sdk_folder(Arena *arena, Words *folders, const char *folder)
{
    VEC_FOR_EACH (known, folders) {
        if (file_is_same(*known, folder))
            return;
    }
    if (sdk_is_include_folder(arena, folder) && !strstr(folder, SDK_GUARD_NAME))
        VEC_PUSH(arena, folders, path_absolute(arena, folder));
}

static Words find_sdk_folders(Arena *arena)
{
    static const char *const roots[] = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"};
    Words folders = {0}, named = search_path_of_environment(arena);
    for (size_t i = 0; i < ARRAY_LEN(roots); i++) {
        if (getenv(roots[i]))
            VEC_PUSH(arena, &named, arena_printf(arena, "%s/include", getenv(roots[i])));
    }
    const char *nvcc = path_find_program(arena, "nvcc");
    if (nvcc)
        VEC_PUSH(arena, &named, arena_printf(arena, "%s/../include", path_folder(arena, nvcc)));
    glob_t found = {0};
    glob("/usr/local/cuda*/include", 0, NULL, &found);
    glob("/opt/cuda*/include", GLOB_APPEND, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(arena, &named, arena_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
    if (*sdk_linked_folder(arena) == '/')
        VEC_PUSH(arena, &named, sdk_linked_folder(arena));
    VEC_FOR_EACH (folder, &named)
        add_sdk_folder(arena, &folders, *folder);
    return folders;
}

static void write_header(Guard *guard, const char *layer, const char *name, const char *text)
{
    char *path = arena_printf(guard->arena, "%s/%s/%s", guard->folder, layer, name);
    for (char *slash = path + strlen(guard->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    /* Another `heddle exec` may have finished first, and its compilers may be reading. */
    const char *draft = arena_printf(guard->arena, "%s.%d", path, getpid());
    guard->failed |= !file_write(draft, text, strlen(text)) || !file_publish(draft, path);
}

static const char *forwarding_text(Arena *arena, const char *path)
{
    return arena_printf(arena, "#pragma GCC system_header\n#include \"%s\"\n", path);
}

static void guard_header(Guard *guard, const char *name)
{
    Arena *arena = guard->arena;
    const char *own = arena_printf(arena, "%s/%s", guard->own_headers, name);
    const char *packaged = arena_printf(arena, "/usr/include/%s", name);
    if (file_exists(own)) {
        if (!strchr(name, '/'))
            write_header(guard, "first", name, forwarding_text(arena, own));
    } else if (file_exists(packaged)) {
        write_header(guard, "last", name, forwarding_text(arena, packaged));
    } else {
        write_header(guard, "last", name,
                     arena_printf(arena,
                                  "#error \"heddle: <%s> is not among Heddle's headers, and the "
                                  "installed NVIDIA SDK's copy cannot be mixed with them\"\n",
                                  name));
    }
}

static void guard_folder(Guard *guard, const char *sdk, const char *prefix, unsigned depth)
{
    Arena *arena = guard->arena;
    DIR *folder = opendir(arena_printf(arena, "%s/%s", sdk, prefix));
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = arena_printf(arena, "%s%s", prefix, entry->d_name);
        struct stat status;
        /* CCCL is open, and is searched as a folder of its own. */
        if (*entry->d_name == '.' || strcmp(name, "cccl") == 0 ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
            continue;
        if (!S_ISDIR(status.st_mode))
            guard_header(guard, name);
        else if (depth < DEEPEST_FOLDER)
            guard_folder(guard, sdk, arena_printf(arena, "%s/", name), depth + 1);
    }
    if (folder)
        closedir(folder);
}

static void add_folder_state(Hasher *key, const char *folder)
{
    struct stat status;
    int64_t changed = stat(folder, &status) == 0 ? file_modified_ns(&status) : 0;
    hasher_add_string(key, folder);
    hasher_add(key, &changed, sizeof changed);
}

static const char *guard_path(Arena *arena, const char *own_headers, const Words *sdks)
{
    char cache[PATH_MAX], hex[DIGEST_HEX_SIZE];
    if (!cache_folder(cache))
        return NULL;
    Hasher key = hasher_start();
    add_folder_state(&key, own_headers);
    VEC_FOR_EACH (sdk, sdks)
        add_folder_state(&key, *sdk);
    Digest digest = hasher_finish(&key);
    digest_to_hex(&digest, hex);
    return arena_printf(arena, "%s" SDK_GUARD_NAME "%.16s", path_absolute(arena, cache), hex);
}

SdkGuard sdk_guard_make(Arena *arena, Diag *diag, const char *own_headers)
{
    Words sdks = find_sdk_folders(arena);
    if (!sdks.count)
        return (SdkGuard){0};
    Guard guard = {arena, own_headers, guard_path(arena, own_headers, &sdks), false};
    const char *mark = guard.folder ? arena_printf(arena, "%s/complete", guard.folder) : NULL;
    if (mark && !file_exists(mark)) {
        mkdir(guard.folder, S_IRWXU);
        VEC_FOR_EACH (sdk, &sdks)
            guard_folder(&guard, *sdk, "", 0);
        guard.failed = guard.failed || !file_write(mark, "", 0);
    }
    if (!mark || guard.failed) {
        diag_warning(diag, NOWHERE, "a plain C or C++ compiler may read NVIDIA's headers in '%s'",
                     sdks.items[0]);
        diag_help(diag, NOWHERE, "to prevent that, set HEDDLE_CACHE_DIR to a folder with room");
        return (SdkGuard){0};
    }
    Text last = {.arena = arena};
    text_printf(&last, "%s/last", guard.folder);
    VEC_FOR_EACH (sdk, &sdks)
        text_printf(&last, ":%s", *sdk);
    return (SdkGuard){arena_printf(arena, "%s/first", guard.folder), last.bytes};
}
