/* Prints and writes all that the options ask for, of one profile. */
#pragma once

#include "tools/prof/command/options.h"

bool prof_report(const ProfOptions *options, Profile *profile, bool is_one_of_several, Diag *diag);

/* What a reader must know of the figures' origin; NULL if a GPU measured them. */
const char *prof_notice(const Profile *profile, bool shows_times);

bool prof_write_file(const char *path, void (*write)(Profile *, FILE *), Profile *profile,
                     Diag *diag);
