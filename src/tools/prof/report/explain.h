/* Why a kernel takes the time that is predicted for it. */
#pragma once

#include "tools/prof/report/printer.h"
#include "tools/prof/trace/profile.h"

/* One sentence: whose times these are, and how far they can be trusted. */
const char *prediction_notice(const GpuCard *card, Arena *arena);

/* In GFLOP/s and GB/s. */
typedef struct Roofline {
    const char *unit; /* that does most of the kernel's arithmetic */
    double flops, intensity;
    double speed, peak_speed;
    double bandwidth, peak_bandwidth;
} Roofline;

Roofline roofline_of(const Prediction *prediction, const GpuCard *card);

enum { EXPLANATION_PARTS = 4 };

/* Sentences on the limit, the occupancy, the roofline and the worst line. Any may be NULL. */
typedef struct Explanation {
    const char *parts[EXPLANATION_PARTS];
} Explanation;

Explanation explain(const Profile *profile, const Kernel *kernel);
/* In CSV, the figures instead. */
void print_explanations(Printer *p, const Profile *profile);

/* Prints each kernel's total in both. Returns how many have grown by more than `percent`; or -1 if
 * the two have no kernel in common. */
int print_comparison(Printer *p, Profile *profile, Profile *baseline, unsigned percent);
