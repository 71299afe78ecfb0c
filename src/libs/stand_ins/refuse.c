#include <stdio.h>

#include "libs/stand_ins/symbols.h"

int stand_in_refuse(const char *name, int status)
{
    fprintf(stderr, "heddle: %s is not supported on the CPU device\n", name);
    return status;
}
