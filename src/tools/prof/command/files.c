#include "tools/prof/command/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

const char *file_name_for(const char *pattern, const Profile *profile, bool is_one_of_several)
{
    OutputOwner owner = {profile->pid, profile->rank, is_one_of_several, profile->variables.items,
                         profile->variables.count};
    return output_name(profile->arena, pattern, &owner);
}

static bool begins_otherwise(const char *path, const char *opening)
{
    char start[32] = "";
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(start, 1, sizeof start - 1, file) : 0;
    if (file)
        fclose(file);
    return length && !starts_with(start, opening);
}

bool file_name_check(const char *pattern, const char *opening, Diag *diag)
{
    if (!pattern || strchr(pattern, '%'))
        return true;
    struct stat status;
    bool exists = stat(pattern, &status) == 0;
    errno = EISDIR;
    if ((exists && S_ISDIR(status.st_mode)) ||
        access(exists ? pattern : path_folder(diag->text.arena, pattern), W_OK) != 0)
        return diag_error(diag, NOWHERE, "cannot write '%s': %s", pattern, strerror(errno));
    if (!exists || !opening || !S_ISREG(status.st_mode) || !begins_otherwise(pattern, opening))
        return true;
    diag_error(diag, NOWHERE, "'%s' exists, and is not a trace", pattern);
    diag_help(diag, NOWHERE, "-f replaces it");
    return false;
}
