#include "tools/check/model/kinds.h"

#include <string.h>

#define AS_INFO(id, name, rank, summary) {name, summary, RANK_##rank},
const CheckKindInfo check_kind_info[CHECK_KIND_COUNT] = {CHECK_KINDS(AS_INFO)};

bool check_kind_parse(const char *name, CheckKind *kind)
{
    for (*kind = 0; *kind < CHECK_KIND_COUNT; (*kind)++)
        if (strcmp(name, check_kind_info[*kind].name) == 0)
            return true;
    return false;
}
