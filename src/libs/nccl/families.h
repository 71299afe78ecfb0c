/* The routines of nccl.h, as the CPU runs them. */
#pragma once

#include "libs/nccl/communicator.h"

/* lifetime.c */
ncclResult_t nccl_get_unique_id(ncclUniqueId *unique);
ncclResult_t nccl_init_rank_config(Communicator **communicator, int size, ncclUniqueId unique,
                                   int rank, ncclConfig_t *config);
ncclResult_t nccl_init_rank(Communicator **communicator, int size, ncclUniqueId unique, int rank);
ncclResult_t nccl_init_rank_scalable(Communicator **communicator, int size, int rank, int id_count,
                                     ncclUniqueId *ids, ncclConfig_t *config);
ncclResult_t nccl_init_all(Communicator **communicators, int size, const int *devices);
ncclResult_t nccl_split(Communicator *parent, int color, int key, Communicator **communicator,
                        ncclConfig_t *config);
ncclResult_t nccl_shrink(Communicator *parent, int *excluded, int count,
                         Communicator **communicator, ncclConfig_t *config, int flags);
ncclResult_t nccl_finalize(Communicator *communicator);
ncclResult_t nccl_destroy(Communicator *communicator);
ncclResult_t nccl_abort(Communicator *communicator);

/* collectives.c */
ncclResult_t nccl_all_reduce(const void *input, void *output, size_t count, ncclDataType_t type,
                             ncclRedOp_t op, Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_reduce(const void *input, void *output, size_t count, ncclDataType_t type,
                         ncclRedOp_t op, int root, Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_reduce_scatter(const void *input, void *output, size_t count, ncclDataType_t type,
                                 ncclRedOp_t op, Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_broadcast(const void *input, void *output, size_t count, ncclDataType_t type,
                            int root, Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_broadcast_in_place(void *buffer, size_t count, ncclDataType_t type, int root,
                                     Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_all_gather(const void *input, void *output, size_t count, ncclDataType_t type,
                             Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_all_to_all(const void *input, void *output, size_t count, ncclDataType_t type,
                             Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_gather(const void *input, void *output, size_t count, ncclDataType_t type,
                         int root, Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_scatter(const void *input, void *output, size_t count, ncclDataType_t type,
                          int root, Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_send(const void *input, size_t count, ncclDataType_t type, int peer,
                       Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_receive(void *output, size_t count, ncclDataType_t type, int peer,
                          Communicator *communicator, cudaStream_t stream);
ncclResult_t nccl_create_scaled_sum(ncclRedOp_t *op, void *scalar, ncclDataType_t type,
                                    ncclScalarResidence_t residence, Communicator *communicator);
ncclResult_t nccl_destroy_scaled_sum(ncclRedOp_t op, Communicator *communicator);
