/* One self-contained HTML page. The profile is in it as JSON, which its scripts show as text. */
#pragma once

#include "tools/prof/trace/profile.h"

void page_write(Profile *profile, FILE *out);
