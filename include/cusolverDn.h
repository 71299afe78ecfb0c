/* cuSOLVER's dense routines. Link with -lcusolver. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "heddle/solver_routines.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;

typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF, CUSOLVERDN_SYEVBATCHED } cusolverDnFunction_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define __HEDDLE_SOLVER_PLAIN(__name, __family, ...) cusolverStatus_t __name(__VA_ARGS__);
#define __HEDDLE_SOLVER_DECLARE(__name, __family, _T, ...) \
    cusolverStatus_t __name(cusolverDnHandle_t, __VA_ARGS__);
#define __HEDDLE_SOLVER_QUERY(__name, __family, _T, ...) \
    cusolverStatus_t __name##_bufferSize(cusolverDnHandle_t, __VA_ARGS__, int *);
#define __HEDDLE_SOLVER_WORK(__name, __family, _T, ...) \
    cusolverStatus_t __name(cusolverDnHandle_t, __VA_ARGS__, _T *, int, int *);
#define __HEDDLE_SOLVER_QUERY_64(__name, __family, ...) \
    cusolverStatus_t __name##_bufferSize(cusolverDnHandle_t, __VA_ARGS__, size_t *, size_t *);
#define __HEDDLE_SOLVER_WORK_64(__name, __family, ...) \
    cusolverStatus_t __name(cusolverDnHandle_t, __VA_ARGS__, void *, size_t, void *, size_t, int *);

__HEDDLE_SOLVER_OBJECTS(__HEDDLE_SOLVER_PLAIN)
__HEDDLE_SOLVER_REGULAR(__HEDDLE_SOLVER_QUERY, const)
__HEDDLE_SOLVER_REGULAR(__HEDDLE_SOLVER_WORK, )
__HEDDLE_SOLVER_REGULAR_64(__HEDDLE_SOLVER_QUERY_64, const)
__HEDDLE_SOLVER_REGULAR_64(__HEDDLE_SOLVER_WORK_64, )
__HEDDLE_SOLVER_IRREGULAR(__HEDDLE_SOLVER_DECLARE, __HEDDLE_SOLVER_DECLARE)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
