#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "compiler/driver/stages.h"

/* Container images link the SDK's headers into this folder, where any compiler finds them. */
#define LOCAL_HEADERS "/usr/local/include"

static bool holds_sdk_headers(Arena *arena, const char *folder)
{
    return file_exists(arena_printf(arena, "%s/crt/host_config.h", folder)) &&
           !file_exists(arena_printf(arena, "%s/heddle/prelude.h", folder));
}

bool sdk_is_include_folder(Arena *arena, const char *folder)
{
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
const char *sdk_overlay_entries(Arena *arena)
{
    char target[PATH_MAX];
    DIR *folder = opendir(LOCAL_HEADERS);
    if (!folder)
        return "";
    Text entries = {.arena = arena};
    if (read_link(dirfd(folder), "cuda_runtime.h", target) && !strstr(target, "heddle")) {
        const char *sdk = arena_strndup(arena, target, path_name(target) - target);
        for (struct dirent *entry; *sdk && (entry = readdir(folder));) {
            if (!read_link(dirfd(folder), entry->d_name, target) || !starts_with(target, sdk))
                continue;
            text_printf(
                &entries, "{\"name\": %s, %s},\n",
                overlay_string(arena, arena_printf(arena, LOCAL_HEADERS "/%s", entry->d_name)),
                strchr(entry->d_name, '.')
                    ? "\"type\": \"directory\", \"contents\": []"
                    : "\"type\": \"file\", \"external-contents\": \"/dev/null\"");
        }
    }
    closedir(folder);
    return text_string(&entries);
}
