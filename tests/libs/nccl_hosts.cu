// An all-reduce between MPI's processes, which prints each rank's sum.
#include "buffer.h"
#include <mpi.h>
#include <nccl.h>

int main(int argc, char **argv)
{
    int rank, size;
    ncclUniqueId id;
    ncclComm_t comm;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        REQUIRE(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    REQUIRE(ncclCommInitRank(&comm, size, id, rank));
    Buffer<int> values(std::vector<int>(100000, 1 << rank));
    REQUIRE(ncclAllReduce(values, values, 100000, ncclInt, ncclSum, comm, 0));
    printf("%d\n", values.read().back());
    REQUIRE(ncclCommDestroy(comm));
    MPI_Finalize();
}
