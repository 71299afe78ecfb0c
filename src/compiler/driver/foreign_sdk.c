#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "compiler/driver/search_path.h"
#include "compiler/driver/stages.h"

static bool holds_sdk_headers(Arena *arena, const char *folder)
{
    return file_exists(arena_printf(arena, "%s/crt/host_config.h", folder)) &&
           !file_exists(arena_printf(arena, "%s/heddle/prelude.h", folder));
}

bool sdk_is_include_folder(Arena *arena, const char *folder)
{
    if (strstr(folder, SDK_GUARD_NAME))
        return true;
    /* A folder that is shared with other packages, as a conda environment's is, must stay. */
    if (!strcasestr(folder, "cuda"))
        return false;
    return holds_sdk_headers(arena,
                             ends_with(folder, "/cccl") ? path_folder(arena, folder) : folder);
}

const char *overlay_string(Arena *arena, const char *text)
{
    Text string = {.arena = arena};
    text_puts(&string, "\"");
    for (; *text; text++)
        text_printf(&string, (unsigned char)*text < ' ' || strchr("\"\\", *text) ? "\\x%02x" : "%c",
                    *text);
    text_puts(&string, "\"");
    return string.bytes;
}

static bool read_link(int folder, const char *name, char target[PATH_MAX])
{
    ssize_t length = readlinkat(folder, name, target, PATH_MAX - 1);
    target[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* A lookup that finds nothing in the overlay goes on to the disk, but one that finds the wrong kind
 * of thing stops. So each header becomes an empty folder, and each folder an empty file. */
static void hide(Text *entries, const char *path, bool is_folder)
{
    text_printf(entries, "{\"name\": %s, %s},\n", overlay_string(entries->arena, path),
                is_folder ? "\"type\": \"file\", \"external-contents\": \"/dev/null\""
                          : "\"type\": \"directory\", \"contents\": []");
}

const char *sdk_linked_folder(Arena *arena)
{
    char target[PATH_MAX];
    if (!read_link(AT_FDCWD, LOCAL_HEADERS "/cuda_runtime.h", target) || strstr(target, "heddle"))
        return "";
    return arena_strndup(arena, target, path_name(target) - target);
}

static void hide_links(Text *entries)
{
    char target[PATH_MAX];
    const char *sdk = sdk_linked_folder(entries->arena);
    DIR *folder = *sdk ? opendir(LOCAL_HEADERS) : NULL;
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (read_link(dirfd(folder), entry->d_name, target) && starts_with(target, sdk))
            hide(entries, arena_printf(entries->arena, LOCAL_HEADERS "/%s", entry->d_name),
                 !strchr(entry->d_name, '.'));
    }
    closedir(folder);
}

const char *sdk_overlay_entries(Arena *arena)
{
    Text entries = {.arena = arena};
    hide_links(&entries);
    Words folders = search_path_of_environment(arena);
    VEC_FOR_EACH (folder, &folders) {
        if (sdk_is_include_folder(arena, *folder))
            hide(&entries, path_absolute(arena, *folder), true);
    }
    return text_string(&entries);
}
