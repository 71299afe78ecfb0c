/* Code that nvcc built calls NVIDIA's driver directly, so its work cannot be held back. */
#include "base/file.h"
#include "base/os/library.h"
#include "base/os/object.h"
#include "driver/nested/nested.h"

/* The driver's own, and those that a program reaches through our libraries. */
static const char *const libraries_behind_us[] = {"libcuda.",     "libnvidia-", "libcublas",
                                                  "libcufft.",    "libcurand.", "libcusolver.",
                                                  "libcusparse.", "libnccl.",   "libnvJitLink."};

static bool is_foreign(const char *path)
{
    for (size_t i = 0; i < ARRAY_LEN(libraries_behind_us); i++)
        if (starts_with(path_name(path), libraries_behind_us[i]))
            return false;
    return object_file_has_section(path, ".nv_fatbin");
}

bool foreign_code_is_loaded(void)
{
    static _Atomic uint64_t loads_seen;
    static atomic_bool is_loaded;
    uint64_t loads = library_load_count();
    if (loads != loads_seen) {
        is_loaded = library_any(is_foreign);
        loads_seen = loads;
    }
    return is_loaded;
}
