/* Command lines and data files, under the names that the CUDA samples gave these helpers. */
#ifndef COMMON_HELPER_STRING_H_
#define COMMON_HELPER_STRING_H_

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <fstream>
#include <string>

#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif
#ifndef STRCPY
#define STRCPY(to, size, from) strcpy(to, from)
#endif
#ifndef FOPEN
#define FOPEN(file, path, mode) (file = fopen(path, mode))
#endif
#ifndef FOPEN_FAIL
#define FOPEN_FAIL(result) ((result) == NULL)
#endif
#ifndef SSCANF
#define SSCANF sscanf
#endif
#ifndef SPRINTF
#define SPRINTF sprintf
#endif
#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

/* How many delimiters begin the string; 0 if at most one character follows them. */
inline int stringRemoveDelimiter(char delimiter, const char *string)
{
    int count = 0;
    while (string[count] == delimiter)
        count++;
    return string[count] && string[count + 1] ? count : 0;
}

/* Points `extension` past the last dot, and returns its position; or NULL and 0. */
inline int getFileExtension(char *path, char **extension)
{
    char *dot = strrchr(path, '.');
    *extension = dot ? dot + 1 : NULL;
    return dot ? int(dot + 1 - path) : 0;
}

namespace __heddle {

/* What follows the name, and any equals sign, in the last argument that begins with it. Dashes and
 * case are ignored. */
inline const char *__option_value(int argc, const char **argv, const char *name)
{
    for (int i = argc - 1; i >= 1; i--) {
        const char *word = argv[i] + stringRemoveDelimiter('-', argv[i]);
        if (strncasecmp(word, name, strlen(name)) == 0)
            return word + strlen(name) + (word[strlen(name)] == '=');
    }
    return NULL;
}

} // namespace __heddle

inline bool checkCmdLineFlag(int argc, const char **argv, const char *name)
{
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i] + stringRemoveDelimiter('-', argv[i]);
        if (strcspn(word, "=") == strlen(name) && strncasecmp(word, name, strlen(name)) == 0)
            return true;
    }
    return false;
}

inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name)
{
    const char *value = __heddle::__option_value(argc, argv, name);
    return value ? atoi(value) : 0;
}

inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name)
{
    const char *value = __heddle::__option_value(argc, argv, name);
    return value ? float(atof(value)) : 0.0f;
}

inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **result)
{
    *result = const_cast<char *>(__heddle::__option_value(argc, argv, name));
    return *result != NULL;
}

template <class _T> inline bool getCmdLineArgumentValue(int argc, const char **argv, const char *name, _T *result)
{
    const char *value = __heddle::__option_value(argc, argv, name);
    if (value)
        *result = _T(atoi(value));
    return value != NULL;
}

/* Looks in the working folder and the four above it: in each, in its `data`, and in the folder named
 * after the program. Returns a path to be freed, or NULL. */
inline char *sdkFindFilePath(const char *name, const char *program_path)
{
    std::string program = program_path ? program_path : "", up = "./";
    program.erase(0, program.find_last_of('/') + 1);
    const std::string folders[] = {"", "data/", program + "/", program + "/data/", "common/data/"};
    for (int level = 0; level <= 4; level++, up = level == 1 ? "../" : up + "../") {
        for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
            std::string path = *name == '/' ? name : up + folders[i] + name;
            if (std::ifstream(path.c_str()).good())
                return strdup(path.c_str());
        }
    }
    return NULL;
}

#endif
