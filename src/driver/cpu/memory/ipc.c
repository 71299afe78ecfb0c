#include "driver/cpu/memory/ipc.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/memory.h"
#include "driver/cpu/core/shared_file.h"
#include "driver/cpu/memory/pages.h"
#include "driver/cpu/memory/pool.h"
#include "driver/cpu/sched/queue.h"
#include "driver/cpu/sched/wait.h"
#include "kernel_rt/line_locks.h"

typedef struct MemoryName {
    SharedFileName file;
    uint64_t offset, size;
    uint64_t id; /* of the allocation, since a later one may have its place */
} MemoryName;

_Static_assert(sizeof(MemoryName) <= sizeof(CUipcMemHandle), "a handle holds it");
_Static_assert(sizeof(CUmemPoolPtrExportData) == sizeof(CUipcMemHandle), "and so does this");

static bool is_in_device_zone(const Allocation *allocation)
{
    return space_is_in(allocation->range.start, ZONE_DEVICE);
}

bool ipc_can_export(const Allocation *allocation)
{
    return is_in_device_zone(allocation) && allocation->context && !allocation->pool;
}

static bool is_in_shared_pool(const Allocation *allocation)
{
    return is_in_device_zone(allocation) && allocation->pool &&
           pool_can_be_shared(allocation->pool);
}

static CUresult share(Allocation *allocation, void *result)
{
    int fd = pages_share(&allocation->range);
    if (fd < 0)
        return CUDA_ERROR_OUT_OF_MEMORY;
    line_locks_add_outsider();
    MemoryName *name = result;
    name->file = shared_file_name(SHARED_MEMORY, fd);
    name->offset = allocation->range.start - space.bounds[ZONE_DEVICE];
    name->size = allocation->size;
    name->id = allocation->id;
    return CUDA_SUCCESS;
}

static CUresult export(void *handle, CUdeviceptr address, bool (*is_allowed)(const Allocation *))
{
    MemoryName name = {0};
    Allocation allocation;
    CUresult status = context_enter(&(Context *){NULL});
    if (status || !handle || !memory_find(address, &allocation) || !is_allowed(&allocation))
        return status ?: CUDA_ERROR_INVALID_VALUE;
    workers_pause();
    status = memory_update(address, share, &name);
    workers_resume();
    memset(handle, 0, sizeof(CUipcMemHandle));
    memcpy(handle, &name, sizeof name);
    return status;
}

CUresult cpu_cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    return export(handle, address, ipc_can_export);
}

CUresult cpu_cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address)
{
    return export(data, address, is_in_shared_pool);
}

/* A context's mapping of another process's allocation. */
typedef struct Import {
    Handle handle;
    MemoryName name;
    CUdeviceptr start; /* of its granules */
    size_t span;
    unsigned openings;
    bool is_from_pool;
    struct Import *next;
} Import;

/* Recursive, since closing an import under the lock disposes of it. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Import *imports;

static CUdeviceptr address_of(const Import *import)
{
    return import->start + import->name.offset % SPACE_GRANULE;
}

static void dispose(void *object)
{
    Import *import = object;
    pthread_mutex_lock(&lock);
    Import **link = &imports;
    while (*link != import)
        link = &(*link)->next;
    *link = import->next;
    pthread_mutex_unlock(&lock);
    if (!import->start)
        return;
    memory_free(address_of(import));
    munmap(space_real(import->start), import->span);
    cpu_cuMemAddressFree(import->start, import->span);
}

static HandleType import_type = {.size = sizeof(Import), .dispose = dispose};

static CUresult map_import(Import *import, int fd)
{
    const MemoryName *name = &import->name;
    uint64_t first = name->offset - name->offset % SPACE_GRANULE;
    CUdeviceptr start = 0;
    import->span = align_up(name->offset + name->size, SPACE_GRANULE) - first;
    CUresult status = cpu_cuMemAddressReserve(&start, import->span, 0, 0, 0);
    if (status)
        return status;
    void *real = space_real(start);
    if (!memory_map_at(real, import->span, PROT_NONE, -1)) {
        cpu_cuMemAddressFree(start, import->span);
        return CUDA_ERROR_MAP_FAILED;
    }
    import->start = start;
    if (mmap(real, import->span, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd,
             (off_t)first) == MAP_FAILED)
        return CUDA_ERROR_MAP_FAILED;
    memory_withhold_from_children(real, import->span);
    Context *context = import->handle.context;
    return memory_adopt(&(Allocation){.range = {.start = address_of(import), .size = name->size},
                                      .kind = MEMORY_DEVICE,
                                      .is_imported = true,
                                      .context = context,
                                      .device = context->device});
}

static bool is_same(const MemoryName *a, const MemoryName *b)
{
    return a->file.process == b->file.process && a->file.inode == b->file.inode && a->id == b->id;
}

static CUresult find_or_import(Context *context, const MemoryName *name, Import **result)
{
    for (*result = imports; *result; *result = (*result)->next)
        if ((*result)->handle.context == context && is_same(&(*result)->name, name))
            return CUDA_SUCCESS;
    int fd = -1;
    uint64_t end = name->offset + name->size;
    line_locks_add_outsider();
    CUresult status = end > name->offset ? shared_file_open(SHARED_MEMORY, &name->file, end, &fd)
                                         : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    Import *import = *result = handle_new(&import_type, context);
    if (import) {
        import->name = *name;
        import->next = imports;
        imports = import;
    }
    status = import ? map_import(import, fd) : CUDA_ERROR_OUT_OF_MEMORY;
    close(fd);
    if (status && import)
        handle_close(import);
    return status;
}

static CUresult open_import(CUdeviceptr *address, const void *handle, bool is_from_pool)
{
    Context *context;
    Import *import = NULL;
    MemoryName name;
    CUresult status = context_enter(&context);
    if (status || !address || !handle)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    memcpy(&name, handle, sizeof name);
    pthread_mutex_lock(&lock);
    if (!(status = find_or_import(context, &name, &import))) {
        import->openings++;
        import->is_from_pool = is_from_pool;
        *address = address_of(import);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

CUresult cpu_cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags)
{
    return flags > CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS ? CUDA_ERROR_INVALID_VALUE
                                                      : open_import(address, &handle, false);
}

CUresult cpu_cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
                                    CUmemPoolPtrExportData *data)
{
    return pool_is_imported(pool) ? open_import(address, data, true) : CUDA_ERROR_INVALID_VALUE;
}

/* Undoes one opening. Returns the import, retained for the caller, or NULL. */
static Import *take_opening(CUdeviceptr address, bool is_from_pool, bool *was_last)
{
    pthread_mutex_lock(&lock);
    Import *import = imports;
    while (import && (address_of(import) != address || !import->openings ||
                      import->is_from_pool != is_from_pool))
        import = import->next;
    *was_last = import && import->openings == 1;
    if (import) {
        handle_retain(import);
        import->openings--;
    }
    if (*was_last) {
        import->name.id = 0; /* so that a new opening does not find it */
        handle_close(import);
    }
    pthread_mutex_unlock(&lock);
    return import;
}

void *ipc_take_from_pool(CUdeviceptr address)
{
    return space_is_in(address, ZONE_RESERVED) ? take_opening(address, true, &(bool){false}) : NULL;
}

CUresult cpu_cuIpcCloseMemHandle(CUdeviceptr address)
{
    Context *context;
    bool was_last = false;
    CUresult status = context_enter(&context);
    Import *import = status ? NULL : take_opening(address, false, &was_last);
    if (!import)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    if (was_last)
        contexts_wait_for_users(import->handle.context->device, import->handle.context);
    handle_release(import);
    return CUDA_SUCCESS;
}
