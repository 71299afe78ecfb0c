#include "driver/library_observer.h"

#include "driver/library_call.h"
#include "driver/table.h"

static LibraryObserver current;

void library_observe(const LibraryObserver *observer)
{
    current = *observer;
}

void heddle_library_enter(const char *name, CUstream stream)
{
    if (driver()->flush_stream)
        driver()->flush_stream(stream);
    if (current.enter)
        current.enter(name, stream);
}

void heddle_library_leave(void)
{
    if (current.leave)
        current.leave();
}
