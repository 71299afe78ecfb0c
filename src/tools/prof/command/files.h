/* The names of the files that a report goes to. */
#pragma once

#include "base/diag.h"
#include "base/output_name.h"
#include "tools/prof/trace/profile.h"

const char *file_name_for(const char *pattern, const Profile *profile, bool is_one_of_several);

/* Before the program runs. If `opening` is given, a file that is there must begin with it. */
bool file_name_check(const char *pattern, const char *opening, Diag *diag);
