/* One call of a collective, or one send or receive, and which bytes it moves between which ranks.
 */
#pragma once

#include <nccl.h>

#include "base/util.h"

/* The id, the name, and the fields of its RequestInfo that are true. */
#define REQUEST_KINDS(X)                                                          \
    X(ALL_REDUCE, "ncclAllReduce", .reduces = true)                               \
    X(REDUCE, "ncclReduce", .root_receives = true, .reduces = true)               \
    X(REDUCE_SCATTER, "ncclReduceScatter", .splits_input = true, .reduces = true) \
    X(BROADCAST, "ncclBroadcast", .root_sends = true)                             \
    X(ALL_GATHER, "ncclAllGather", .splits_output = true)                         \
    X(ALL_TO_ALL, "ncclAlltoAll", .splits_input = true, .splits_output = true)    \
    X(GATHER, "ncclGather", .root_receives = true, .splits_output = true)         \
    X(SCATTER, "ncclScatter", .root_sends = true, .splits_input = true)           \
    X(SPLIT, "ncclCommSplit", .splits_output = true)                              \
    X(SEND, "ncclSend", .is_direct = true)                                        \
    X(RECEIVE, "ncclRecv", .is_direct = true)

#define AS_REQUEST_ID(id, ...) REQUEST_##id,
typedef enum { REQUEST_KINDS(AS_REQUEST_ID) REQUEST_KIND_COUNT } RequestKind;

typedef struct RequestInfo {
    const char *name;
    bool root_sends, root_receives;   /* and no other rank does */
    bool splits_input, splits_output; /* it has a block for each rank */
    bool reduces;
    bool is_direct; /* between two ranks */
} RequestInfo;
extern const RequestInfo request_info[REQUEST_KIND_COUNT];

/* What ranks must agree on. Each sends it to its peers before any data. */
typedef struct Signature {
    uint64_t count;
    uint32_t kind, type;
    uint32_t op;  /* ncclNumOps for a sum of scaled inputs */
    int32_t peer; /* or the root */
} Signature;

/* The scalar of ncclRedOpCreatePreMulSum. */
typedef struct Scale {
    bool is_used;
    ncclDataType_t type;
    const void *on_device; /* if not null, the value is there instead */
    uint64_t value;
} Scale;

typedef struct Request {
    Signature signature;
    const char *input;
    char *output;
    Scale scale;
    const char *place; /* of the call, if the checker is on; it lasts as long as the process */
} Request;

typedef struct Span {
    size_t start, bytes;
} Span;

/* A collective's data moves in one round, or two for an all-reduce: each rank reduces one slice of
 * the input, and then passes that slice of its output on. */
int request_rounds(const Request *request);
bool request_reduces_in(const Request *request, int round);
/* What rank `from` sends rank `to` in a round, and where `to` puts it in its output. */
Span request_source(const Request *request, int round, int from, int to, int size);
Span request_destination(const Request *request, int round, int from, int to, int size);

/* How much of each buffer a rank uses. */
size_t request_input_bytes(const Request *request, int rank, int size);
size_t request_output_bytes(const Request *request, int rank, int size);

bool signature_is_sound(const Signature *signature);
/* Whether two ranks' calls go together. */
bool signatures_match(const Signature *a, const Signature *b);
/* "ncclReduce of 8 ncclFloat32 by ncclSum to rank 0" */
typedef struct Description {
    char text[120];
} Description;
Description signature_describe(const Signature *signature);
