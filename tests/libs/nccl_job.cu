// An NCCL job for nccl_job.sh: nccl_job threads|processes RANKS SCENE. Each scene checks its own results.
#include "buffer.h"
#include <csignal>
#include <nccl.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

static std::string scene;
static bool uses_processes;

__global__ void store(int *at) { *at = 1; }

struct Rank {
    int rank, size;
    ncclComm_t comm;
    cudaStream_t stream;

    template <class T, class F> static std::vector<T> table(size_t count, F value)
    {
        std::vector<T> values(count);
        for (size_t i = 0; i < count; i++)
            values[i] = T(value(int(i)));
        return values;
    }
    template <class T, class F> void expect(const Buffer<T> &buffer, size_t count, F wanted, int line)
    {
        REQUIRE(cudaStreamSynchronize(stream));
        std::vector<T> found = buffer.read();
        for (size_t i = 0; i < count; i++)
            if (double(found[i]) != double(wanted(int(i))))
                printf("rank %d, line %d: element %zu is %g\n", rank, line, i, double(found[i])), exit(1);
    }
#define EXPECT(buffer, count, ...) expect(buffer, count, [&](int i) { return __VA_ARGS__; }, __LINE__)
#define TABLE(T, count, ...) table<T>(count, [&](int i) { return __VA_ARGS__; })

    // Rank r holds r + 1 at every third element, and 1 elsewhere.
    template <class T> void reductions(ncclDataType_t type)
    {
        const int n = 7, triangle = size * (size + 1) / 2;
        int factorial = 1;
        for (int r = 1; r <= size; r++)
            factorial *= r;
        Buffer<T> in(TABLE(T, n, i % 3 ? 1.0f : rank + 1.0f)), out(n);
        const struct { ncclRedOp_t op; int special, plain; } rows[] = {{ncclSum, triangle, size}, {ncclProd, factorial, 1}, {ncclMax, size, 1}, {ncclMin, 1, 1}};
        for (auto &row : rows) {
            REQUIRE(ncclAllReduce(in, out, n, type, row.op, comm, stream));
            EXPECT(out, n, i % 3 ? row.plain : row.special);
        }
        ncclRedOp_t scaled;
        T factor = T(rank == 0 ? 3.0f : 1.0f);
        REQUIRE(ncclRedOpCreatePreMulSum(&scaled, &factor, type, ncclScalarHostImmediate, comm));
        REQUIRE(ncclAllReduce(in, out, n, type, scaled, comm, stream));
        REQUIRE(ncclRedOpDestroy(scaled, comm));
        EXPECT(out, n, (i % 3 ? size : triangle) + 2);
    }

    void collectives(int n)
    {
        const int root = size - 1, ranks_sum = size * (size - 1) / 2;
        Buffer<int> in(TABLE(int, n * size, 10 * i + rank)), out(n * size);
        REQUIRE(ncclAllGather(in, out, n, ncclInt, comm, stream));
        EXPECT(out, n * size, 10 * (i % n) + i / n);
        REQUIRE(ncclAlltoAll(in, out, n, ncclInt, comm, stream));
        EXPECT(out, n * size, 10 * (rank * n + i % n) + i / n);
        REQUIRE(ncclReduceScatter(in, out, n, ncclInt, ncclSum, comm, stream));
        EXPECT(out, n, 10 * size * (rank * n + i) + ranks_sum);
        REQUIRE(ncclScatter(rank == root ? in : (int *)nullptr, out, n, ncclInt, root, comm, stream));
        EXPECT(out, n, 10 * (rank * n + i) + root);
        REQUIRE(ncclGather(in, rank == root ? out : (int *)nullptr, n, ncclInt, root, comm, stream));
        EXPECT(out, rank == root ? n * size : 0, 10 * (i % n) + i / n);
        REQUIRE(ncclGroupStart());
        REQUIRE(ncclReduce(in, out, n, ncclInt, ncclAvg, root, comm, stream));
        REQUIRE(ncclBcast(out, n, ncclInt, root, comm, stream));
        REQUIRE(ncclGroupEnd());
        EXPECT(out, n, 10 * i + ranks_sum / size);

        // Two messages round a ring keep their order. The receives are in another stream.
        int next = (rank + 1) % size, previous = (rank + size - 1) % size;
        REQUIRE(ncclGroupStart());
        REQUIRE(ncclRecv(out, n - 1, ncclInt, previous, comm, 0));
        REQUIRE(ncclRecv(out + n - 1, 1, ncclInt, previous, comm, 0));
        REQUIRE(ncclSend(in, n - 1, ncclInt, next, comm, stream));
        REQUIRE(ncclSend(in + n - 1, 1, ncclInt, next, comm, stream));
        REQUIRE(ncclGroupEnd());
        EXPECT(out, n, 10 * i + previous);
        REQUIRE(ncclAllReduce(in, in, n, ncclInt, ncclMax, comm, stream));
        EXPECT(in, n, 10 * i + size - 1);
    }

    void splits()
    {
        Rank half = *this, tail = *this;
        REQUIRE(ncclGroupStart());
        REQUIRE(ncclCommSplit(comm, rank % 2, -rank, &half.comm, nullptr));
        REQUIRE(ncclCommSplit(comm, rank ? 7 : NCCL_SPLIT_NOCOLOR, 0, &tail.comm, nullptr));
        REQUIRE(ncclGroupEnd());
        REQUIRE(ncclCommCount(half.comm, &half.size) || ncclCommUserRank(half.comm, &half.rank));
        REQUIRE(half.size != (size + 1 - rank % 2) / 2 || half.rank != (size - 1 - rank) / 2 || !tail.comm != !rank);
        half.collectives(3);
        tail.rank--, tail.size--;
        if (tail.comm)
            tail.collectives(2);
        REQUIRE(ncclCommDestroy(half.comm) || ncclCommDestroy(tail.comm));
    }

    void graph()
    {
        Buffer<int> value(TABLE(int, 1, 1 + i));
        cudaGraph_t captured;
        cudaGraphExec_t executable;
        REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
        REQUIRE(ncclAllReduce(value, value, 1, ncclInt, ncclSum, comm, stream));
        REQUIRE(cudaStreamEndCapture(stream, &captured) || cudaGraphInstantiate(&executable, captured));
        for (int launch = 0; launch < 3; launch++)
            REQUIRE(cudaGraphLaunch(executable, stream));
        EXPECT(value, 1, size * size * size + i);
        REQUIRE(cudaGraphExecDestroy(executable) || cudaGraphDestroy(captured));
    }

    void values()
    {
        reductions<signed char>(ncclInt8), reductions<unsigned>(ncclUint32), reductions<long long>(ncclInt64), reductions<double>(ncclDouble);
        reductions<__half>(ncclHalf), reductions<__nv_bfloat16>(ncclBfloat16), reductions<__nv_fp8_e4m3>(ncclFloat8e4m3);
        collectives(1), collectives(1001), splits(), graph();
    }

    // As a program does that means to survive the failure.
    void await_error()
    {
        ncclResult_t error = ncclSuccess;
        while (!error && cudaStreamQuery(stream) == cudaErrorNotReady)
            REQUIRE(ncclCommGetAsyncError(comm, &error)), usleep(1000);
        printf("rank %d: error %d, device %s\n", rank, error, cudaGetErrorName(cudaStreamSynchronize(stream)));
    }

    void mistake()
    {
        Buffer<float> data(64);
        bool is_odd_one = rank == 1;
        REQUIRE(ncclAllReduce(data, data, 8, ncclFloat, ncclSum, comm, stream) || cudaStreamSynchronize(stream));
        if (is_odd_one && (scene == "death" || scene == "unwatched" || scene == "shrink"))
            raise(SIGKILL);
        if (is_odd_one && scene == "fault")
            store<<<1, 1, 0, stream>>>(nullptr);
        if (is_odd_one && scene == "leaves")
            return;
        if (is_odd_one && scene == "other")
            ncclBroadcast(data, data, 8, ncclFloat, 0, comm, stream); // the odd call
        else if (is_odd_one && scene == "receive")
            ncclRecv(data, 8, ncclFloat, 0, comm, stream);
        else
            ncclAllReduce(data, data, is_odd_one && scene == "count" ? 9 : 8, ncclFloat, ncclSum, comm, stream); // the usual call
        if (scene == "unwatched")
            printf("rank %d: %s\n", rank, cudaGetErrorName(cudaStreamSynchronize(stream)));
        else
            await_error();
        if (scene == "shrink") {
            Rank rest = {rank - (rank > 1), size - 1, nullptr, stream};
            int dead = 1;
            REQUIRE(ncclCommShrink(comm, &dead, 1, &rest.comm, nullptr, NCCL_SHRINK_ABORT));
            rest.collectives(5);
            REQUIRE(ncclCommDestroy(rest.comm));
            printf("rank %d goes on\n", rank);
        }
    }

    void arguments()
    {
        Buffer<float> p(8);
        ncclComm_t two[2];
        const int twice[] = {0, 0};
        SHOW(ncclCommInitAll(two, 2, twice));
        SHOW(ncclCommInitAll(two, 2, nullptr));
        SHOW(ncclCommInitRank(two, 1, ncclUniqueId{}, 1));
        SHOW(ncclCommInitRank(two, 1, ncclUniqueId{}, 0));
        SHOW(ncclAllReduce(p, p, 4, ncclFloat, ncclSum, nullptr, stream));
        SHOW(ncclAllReduce(p, p, 4, ncclNumTypes, ncclSum, comm, stream));
        SHOW(ncclAllReduce(p, p, 4, ncclFloat, ncclNumOps, comm, stream));
        SHOW(ncclSend(p, 4, ncclFloat, 1, comm, stream));
        SHOW(ncclGroupEnd());
    }

    int run(ncclUniqueId id)
    {
        REQUIRE(cudaSetDevice(uses_processes ? 0 : rank) || cudaStreamCreate(&stream));
        if (scene == "absent" && rank == 1)
            return 0;
        if (ncclResult_t error = ncclCommInitRank(&comm, size, id, scene == "twins" ? rank / 2 : rank))
            return printf("rank %d: error %d on joining\n", rank, error), 0;
        if (scene == "values" || scene == "stranger")
            values();
        else if (scene == "large" || scene == "exits")
            collectives(1500000);
        else if (scene == "arguments")
            arguments();
        else if (scene == "sockets")
            REQUIRE(system(("ss -Hltnp | grep pid=" + std::to_string(getpid()) + ",").c_str()));
        else
            mistake();
        if (scene != "exits")
            ncclCommDestroy(comm);
        cudaStreamDestroy(stream);
        return 0;
    }
};

// Has the job's address, but its secret is wrong in the last byte that is not zero.
static void intrude(ncclUniqueId id, int size)
{
    int last = sizeof id - 1;
    while (!id.internal[last])
        last--;
    id.internal[last]++;
    ncclComm_t comm;
    printf("stranger: error %d\n", ncclCommInitRank(&comm, size, id, 1));
    exit(0);
}

int main(int, char **argv)
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    uses_processes = argv[1][0] == 'p';
    int size = atoi(argv[2]), failures = 0;
    scene = argv[3];
    ncclUniqueId id;
    REQUIRE(ncclGetUniqueId(&id));
    if (scene == "stranger" && (fork() ? wait(nullptr) < 0 : (intrude(id, size), 0)))
        return 1;
    std::vector<std::thread> threads;
    for (int rank = 0; rank < size; rank++) {
        if (!uses_processes)
            threads.emplace_back([=] { Rank{rank, size}.run(id); });
        else if (fork() == 0)
            exit(Rank{rank, size}.run(id));
    }
    for (std::thread &thread : threads)
        thread.join();
    for (int status; wait(&status) > 0;)
        failures += WIFEXITED(status) ? WEXITSTATUS(status) != 0 : WTERMSIG(status) != SIGKILL;
    return failures;
}
