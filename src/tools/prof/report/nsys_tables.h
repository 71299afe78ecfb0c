/* The statistics of Nsight Systems. */
#pragma once

#include "tools/prof/report/printer.h"
#include "tools/prof/trace/profile.h"

/* id, its name, its name before 2023, the heading of its count, and of its last column */
#define NSYS_REPORTS(X)                                                           \
    X(RANGES, "nvtx_sum", "nvtxsum", "Instances", "Range")                        \
    X(CALLS, "cuda_api_sum", "cudaapisum", "Num Calls", "Name")                   \
    X(KERNELS, "cuda_gpu_kern_sum", "gpukernsum", "Instances", "Name")            \
    X(COPY_TIMES, "cuda_gpu_mem_time_sum", "gpumemtimesum", "Count", "Operation") \
    X(COPY_SIZES, "cuda_gpu_mem_size_sum", "gpumemsizesum", "Count", "Operation")

#define AS_NSYS_REPORT(id, ...) NSYS_##id,
typedef enum NsysReport { NSYS_REPORTS(AS_NSYS_REPORT) NSYS_REPORT_COUNT } NsysReport;
#undef AS_NSYS_REPORT

/* NSYS_REPORT_COUNT if there is none. */
NsysReport nsys_find_report(const char *name);
void nsys_print_report(Printer *p, Profile *profile, NsysReport report);
