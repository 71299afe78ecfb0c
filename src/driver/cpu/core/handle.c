#include "driver/cpu/core/handle.h"

#include <string.h>

#include "driver/cpu/core/context.h"

/* How many objects of a type die before the memory of the first is used again. */
enum { QUARANTINE = 64 };

static Lock lock;

static Handle *reuse(HandleType *type)
{
    if (type->free_count <= QUARANTINE)
        return NULL;
    Handle *handle = type->oldest_free;
    type->oldest_free = handle->next;
    type->free_count--;
    memset(handle + 1, 0, type->size - sizeof *handle);
    return handle;
}

void *handle_new(HandleType *type, Context *context)
{
    lock_acquire(&lock);
    Handle *handle = reuse(type);
    if (handle || (handle = calloc(1, type->size))) {
        handle->context = context;
        handle->home = type;
        handle->references = 1;
        handle->previous = NULL;
        handle->next = context ? context->handles : NULL;
        if (handle->next)
            handle->next->previous = handle;
        if (context)
            context->handles = handle;
        handle->type = type;
    }
    lock_release(&lock);
    return handle;
}

void handle_close(void *object)
{
    Handle *handle = object;
    lock_acquire(&lock);
    bool was_open = atomic_exchange(&handle->type, NULL) != NULL;
    if (was_open && handle->context) {
        *(handle->previous ? &handle->previous->next : &handle->context->handles) = handle->next;
        if (handle->next)
            handle->next->previous = handle->previous;
    }
    lock_release(&lock);
    if (was_open)
        handle_release(handle);
}

void handle_retain(void *object)
{
    ((Handle *)object)->references++;
}

void handle_release(void *object)
{
    Handle *handle = object;
    if (--handle->references > 0)
        return;
    HandleType *type = handle->home;
    if (type->dispose)
        type->dispose(object);
    lock_acquire(&lock);
    handle->next = NULL;
    *(type->free_count++ ? &type->newest_free->next : &type->oldest_free) = handle;
    type->newest_free = handle;
    lock_release(&lock);
}

void handle_close_all(Context *context)
{
    for (;;) {
        lock_acquire(&lock);
        Handle *newest = context->handles;
        lock_release(&lock);
        if (!newest)
            return;
        handle_close(newest);
    }
}
