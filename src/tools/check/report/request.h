/* The command lines of `heddle check` and `compute-sanitizer`. */
#pragma once

#include "tools/check/report/suppress.h"

typedef enum ReportFormat { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF } ReportFormat;

typedef struct CheckRequest {
    bool is_sanitizer; /* set by the caller */
    bool help, version, in_debugger, wants_leaks, is_racecheck;
    CheckSet checks, skipped;
    ReportFormat format;
    const char *output;
    Suppressions suppressions;
    unsigned timeout, print_limit;
    unsigned error_status; /* 0 for the program's own */
    char **program;        /* ends in NULL; may be empty */
} CheckRequest;

bool check_request_parse(CheckRequest *request, char **words, Diag *diag);
void check_print_usage(bool is_sanitizer, FILE *out);
