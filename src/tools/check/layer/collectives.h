/* Ranks of an NCCL job whose calls do not go together. The library finds that out by itself; the
 * checker gives it the place of each call, and reports what it finds. */
#pragma once

/* The place of the call that this thread is in, as text that means the same in any process. */
const char *collectives_place(void);
void collectives_report_mismatch(const char *deed, const char *place, const char *other_deed,
                                 const char *other_place);
