#include "tools/check/layer/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/report.h"
#include "tools/check/model/log.h"

CheckOptions check_options;

bool check_options_read(void)
{
    char *text = getenv(CHECK_VARIABLE);
    if (check_options.folder || !text)
        return check_options.folder != NULL;
    CheckOptions options = {.checks = (CheckSet)strtoul(text, &text, 10)};
    options.deadline_ns = strtoull(text, &text, 10);
    options.stops = strtoul(text, &text, 10);
    if (*text != ' ') {
        driver_say(CHECK_VARIABLE " is for 'heddle check' to set; nothing is checked");
        return false;
    }
    options.folder = strdup(text + 1);
    check_options = options;
    return options.folder != NULL;
}

void check_give_up(const char *what)
{
    driver_say("the checker cannot %s: %s", what, strerror(errno));
    _exit(EXIT_FAILURE);
}

void *check_alloc(size_t count, size_t size)
{
    void *memory = calloc(max_u64(count, 1), size);
    if (!memory)
        check_give_up("allocate its records (try a smaller problem)");
    return memory;
}
