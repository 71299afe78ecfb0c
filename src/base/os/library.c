#include "base/os/library.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "base/descriptor.h"

/* The loader takes a path that it has seen before for the same library, and descriptors' numbers
 * recur. So a serial number is spelt into the path, in steps that lead nowhere. A debugger opens
 * the path too, and its "self" is not ours. */
void *library_open_descriptor(int fd)
{
    static _Atomic uint32_t serial;
    char self[16] = "", path[128];
    if (readlink("/proc/self", self, sizeof self - 1) < 0)
        self[0] = '\0';
    size_t length = (size_t)snprintf(path, sizeof path, "/proc/%s/fd/", self);
    for (uint32_t bits = serial++; bits; bits >>= 1)
        length += (size_t)snprintf(path + length, sizeof path - length, bits & 1 ? "./" : "/");
    snprintf(path + length, sizeof path - length, "%d", fd);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* The mark of a library that it merely depends on does not count. */
static bool is_stand_in(void *library)
{
#define SPELT(name) #name
#define SPELLING(name) SPELT(name)
    void *mark = dlsym(library, SPELLING(STAND_IN_MARK));
    return mark && library_at((uintptr_t)mark).identity == library;
}

static void *open_unless_stand_in(const char *path, int flags)
{
    void *library = dlopen(path, flags);
    if (!library || !is_stand_in(library))
        return library;
    dlclose(library);
    return NULL;
}

/* The folders of the run path and of LD_LIBRARY_PATH, and then the system's. */
static void *open_from_search_path(const char *name, int flags)
{
    void *program = dlopen(NULL, RTLD_LAZY), *library = NULL;
    Dl_serinfo size;
    Dl_serinfo *folders =
        dlinfo(program, RTLD_DI_SERINFOSIZE, &size) ? NULL : malloc(size.dls_size);
    if (!folders)
        return NULL;
    *folders = size;
    unsigned count = dlinfo(program, RTLD_DI_SERINFO, folders) ? 0 : folders->dls_cnt;
    for (unsigned i = 0; !library && i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folders->dls_serpath[i].dls_name, name);
        library = open_unless_stand_in(path, flags);
    }
    free(folders);
    return library;
}

/* Each version of ldconfig's cache holds its libraries' paths as C strings. */
static void *open_from_loader_cache(const char *name, int flags)
{
    size_t size = 0;
    int fd = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *cache = descriptor_read(fd, &size);
    close(fd);
    void *library = NULL;
    for (size_t at = 0; cache && !library && at < size; at += strlen(cache + at) + 1) {
        const char *path = cache + at;
        if (*path == '/' && strcmp(strrchr(path, '/') + 1, name) == 0)
            library = open_unless_stand_in(path, flags);
    }
    free(cache);
    return library;
}

void *library_open_genuine(const char *name, int flags, const char **why)
{
    void *library = dlopen(name, flags);
    if (!library) {
        *why = dlerror();
        return NULL;
    }
    if (!is_stand_in(library))
        return library;
    dlclose(library);
    *why = "only Heddle's stand-in was found";
    return open_from_search_path(name, flags) ?: open_from_loader_cache(name, flags);
}

LoadedObject library_at(uintptr_t address)
{
    Dl_info info;
    struct link_map *object = NULL;
    if (!dladdr1((void *)address, &info, (void **)&object, RTLD_DL_LINKMAP))
        return (LoadedObject){0};
    return (LoadedObject){object, object->l_name, object->l_addr};
}

/* Until it is found, the segment's start is the address that is sought. */
static int find_segment(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    LoadedSegment *sought = data;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        LoadedSegment segment = {object->dlpi_addr + header->p_vaddr, header->p_memsz};
        if (header->p_type == PT_LOAD && sought->start - segment.start < segment.size) {
            *sought = segment;
            return 1;
        }
    }
    return 0;
}

LoadedSegment library_segment_at(uintptr_t address)
{
    LoadedSegment segment = {address, 0};
    dl_iterate_phdr(find_segment, &segment);
    return segment;
}

static int read_load_count(struct dl_phdr_info *object, size_t size, void *count)
{
    (void)size;
    *(uint64_t *)count = object->dlpi_adds;
    return 1;
}

uint64_t library_load_count(void)
{
    uint64_t count = 0;
    dl_iterate_phdr(read_load_count, &count);
    return count;
}

static int test_path(struct dl_phdr_info *object, size_t size, void *test)
{
    (void)size;
    return (*(bool (**)(const char *))test)(*object->dlpi_name ? object->dlpi_name
                                                               : "/proc/self/exe");
}

bool library_any(bool (*test)(const char *path))
{
    return dl_iterate_phdr(test_path, &test);
}

bool library_folder(const void *address, char folder[PATH_MAX])
{
    Dl_info info;
    if (!dladdr(address, &info) || !realpath(info.dli_fname, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

int stack_trace(void **returns, int capacity)
{
    return backtrace(returns, capacity);
}

static __typeof__(_Unwind_Backtrace) *walk_stack;
static __typeof__(_Unwind_GetCFA) *frame_boundary;

/* The C library loads it in the same way for backtrace(). */
static void load_unwinder(void)
{
    void *library = dlopen("libgcc_s.so.1", RTLD_NOW);
    if (!library)
        return;
    *(void **)&walk_stack = dlsym(library, "_Unwind_Backtrace");
    *(void **)&frame_boundary = dlsym(library, "_Unwind_GetCFA");
}

typedef struct FrameSearch {
    uint64_t address, end;
} FrameSearch;

static _Unwind_Reason_Code stop_past_address(struct _Unwind_Context *frame, void *data)
{
    FrameSearch *search = data;
    uint64_t boundary = frame_boundary(frame);
    if (boundary <= search->address)
        return _URC_NO_REASON;
    search->end = boundary;
    return _URC_END_OF_STACK;
}

uint64_t stack_frame_end(uint64_t address)
{
    enum { LARGEST_STACK = 64 << 20 };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    FrameSearch search = {address, 0};
    if (address - (uintptr_t)__builtin_frame_address(0) > LARGEST_STACK)
        return 0;
    pthread_once(&once, load_unwinder);
    if (walk_stack && frame_boundary)
        walk_stack(stop_past_address, &search);
    return search.end;
}
