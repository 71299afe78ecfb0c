#include "libs/nccl/request.h"

#include <inttypes.h>
#include <stdio.h>

#include "libs/nccl/reduce.h"

#define AS_INFO(id, text, ...) [REQUEST_##id] = {.name = text, __VA_ARGS__},
const RequestInfo request_info[REQUEST_KIND_COUNT] = {REQUEST_KINDS(AS_INFO)};

static size_t block_bytes(const Signature *signature)
{
    return signature->count * type_size(signature->type);
}

int request_rounds(const Request *request)
{
    return request->signature.kind == REQUEST_ALL_REDUCE ? 2 : 1;
}

bool request_reduces_in(const Request *request, int round)
{
    return request_info[request->signature.kind].reduces && round == 0;
}

static Span slice_of(const Signature *signature, int rank, int size)
{
    size_t length = div_round_up(signature->count, size), element = type_size(signature->type);
    size_t first = min_u64(rank * length, signature->count);
    return (Span){first * element, min_u64(length, signature->count - first) * element};
}

static Span moved(const Signature *signature, int round, int from, int to, int size, int block)
{
    const RequestInfo *info = &request_info[signature->kind];
    if (signature->kind == REQUEST_ALL_REDUCE && round == 0)
        return slice_of(signature, to, size);
    if (signature->kind == REQUEST_ALL_REDUCE)
        return from == to ? (Span){0} : slice_of(signature, from, size);
    bool takes_part = (!info->root_sends || from == signature->peer) &&
                      (!info->root_receives || to == signature->peer);
    return takes_part ? (Span){block * block_bytes(signature), block_bytes(signature)} : (Span){0};
}

Span request_source(const Request *request, int round, int from, int to, int size)
{
    bool is_split = request_info[request->signature.kind].splits_input;
    return moved(&request->signature, round, from, to, size, is_split ? to : 0);
}

Span request_destination(const Request *request, int round, int from, int to, int size)
{
    bool is_split = request_info[request->signature.kind].splits_output;
    return moved(&request->signature, round, from, to, size, is_split ? from : 0);
}

size_t request_input_bytes(const Request *request, int rank, int size)
{
    const Signature *signature = &request->signature;
    const RequestInfo *info = &request_info[signature->kind];
    if (signature->kind == REQUEST_RECEIVE || (info->root_sends && rank != signature->peer))
        return 0;
    return block_bytes(signature) * (info->splits_input ? size : 1);
}

size_t request_output_bytes(const Request *request, int rank, int size)
{
    const Signature *signature = &request->signature;
    const RequestInfo *info = &request_info[signature->kind];
    if (signature->kind == REQUEST_SEND || (info->root_receives && rank != signature->peer))
        return 0;
    return block_bytes(signature) * (info->splits_output ? size : 1);
}

bool signature_is_sound(const Signature *signature)
{
    return signature->kind < REQUEST_KIND_COUNT && signature->type < ncclNumTypes &&
           signature->op <= ncclNumOps;
}

/* Where nothing is reduced, a GPU moves bytes, whatever their types. */
bool signatures_match(const Signature *a, const Signature *b)
{
    if (block_bytes(a) != block_bytes(b))
        return false;
    if (request_info[a->kind].is_direct || request_info[b->kind].is_direct)
        return request_info[a->kind].is_direct && request_info[b->kind].is_direct;
    bool same_arithmetic = !request_info[a->kind].reduces || (a->type == b->type && a->op == b->op);
    return a->kind == b->kind && a->peer == b->peer && same_arithmetic;
}

Description signature_describe(const Signature *signature)
{
    static const char *const ops[] = {" by ncclSum", " by ncclProd", " by ncclMax",
                                      " by ncclMin", " by ncclAvg",  " by a PreMulSum"};
    const RequestInfo *info = &request_info[signature->kind];
    char peer[32] = "";
    if (info->is_direct || info->root_sends || info->root_receives)
        snprintf(peer, sizeof peer, " %s rank %d",
                 info->root_sends || signature->kind == REQUEST_RECEIVE ? "from" : "to",
                 signature->peer);
    Description description;
    snprintf(description.text, sizeof description.text,
             signature->kind == REQUEST_SPLIT ? "%s" : "%s of %" PRIu64 " %s%s%s", info->name,
             signature->count, type_name(signature->type), info->reduces ? ops[signature->op] : "",
             peer);
    return description;
}
