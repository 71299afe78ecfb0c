#include "libs/nccl/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "libs/common/device.h"

static Lock lock;
static char last[ERROR_TEXT_BYTES];

void error_say(const char *format, ...)
{
    char text[ERROR_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    library_say("NCCL: %s", text);
    lock_acquire(&lock);
    memcpy(last, text, sizeof last);
    lock_release(&lock);
}

const char *error_last(void)
{
    static _Thread_local char copy[ERROR_TEXT_BYTES];
    lock_acquire(&lock);
    memcpy(copy, last, sizeof copy);
    lock_release(&lock);
    return copy;
}
