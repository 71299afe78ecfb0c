// Batches of copies and of operations on words, and graph nodes made by the driver's general call.
// flags: -lcuda
// once
#include <cuda.h>

#include "report.h"

__device__ int table[2];

static CUstreamBatchMemOpParams on_word(CUstreamBatchMemOpType type, int *word, unsigned value)
{
    CUstreamBatchMemOpParams operation = {};
    operation.waitValue.operation = type;
    operation.waitValue.address = (CUdeviceptr)word;
    operation.waitValue.value = value;
    return operation;
}

static void copies(cudaStream_t stream)
{
    int *words = device_zeros<int>(3), first[] = {1, 2}, second = 3;
    void *to[] = {words, words + 2};
    const void *from[] = {first, &second};
    size_t sizes[] = {sizeof first, sizeof second}, start = 0, late_start = 1;
    cudaMemcpyAttributes during = {cudaMemcpySrcAccessOrderDuringApiCall}, unset = {};
    SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &during, &start, 1, stream));
    first[0] = second = 9;
    print_ints("copied", words, 3);
    SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &during, &late_start, 1, stream));
    SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &unset, &start, 1, stream));
    SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &during, &start, 1, 0));
}

static void nodes(cudaStream_t stream)
{
    int *words = device_zeros<int>(4);
    CUstreamBatchMemOpParams operations[] = {on_word(CU_STREAM_MEM_OP_WRITE_VALUE_32, words, 5),
                                             on_word(CU_STREAM_MEM_OP_WAIT_VALUE_32, words, 5),
                                             on_word(CU_STREAM_MEM_OP_WRITE_VALUE_32, words + 1, 6)};
    VALUE(cuStreamBatchMemOp(stream, 3, operations, 0));
    print_ints("written", words, 4);

    CUcontext context;
    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode fill, batch, copy;
    CUgraphNodeParams fill_params = {CU_GRAPH_NODE_TYPE_MEMSET}, batch_params = {CU_GRAPH_NODE_TYPE_BATCH_MEM_OP};
    CUDA_BATCH_MEM_OP_NODE_PARAMS seen = {};
    VALUE(cuStreamGetCtx_v2(stream, &context, nullptr) | cuGraphCreate(&graph, 0));
    fill_params.memset = {(CUdeviceptr)words, 0, 7, 4, 4, 1, context};
    batch_params.memOp = {context, 3, operations, 0};
    VALUE(cuGraphAddNode(&fill, graph, nullptr, nullptr, 0, &fill_params));
    VALUE(cuGraphAddNode(&batch, graph, &fill, nullptr, 1, &batch_params));
    VALUE(cuGraphBatchMemOpNodeGetParams(batch, &seen));
    VALUE(seen.count * 10 + seen.paramArray[2].writeValue.value);
    VALUE(cuGraphNodeSetParams(fill, &batch_params));
    MUST(cudaGraphAddMemcpyNodeToSymbol(&copy, graph, &batch, 1, table, words, 4, 0, cudaMemcpyDefault));
    MUST(cudaGraphMemcpyNodeSetParamsToSymbol(copy, table, words + 1, 4, 0, cudaMemcpyDefault));
    MUST(cudaGraphInstantiate(&exec, graph));
    MUST(cudaGraphLaunch(exec, stream));
    print_ints("by a graph", words, 4);

    int *symbol;
    fill_params.memset.value = 8;
    VALUE(cuGraphExecNodeSetParams(exec, fill, &fill_params));
    MUST(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, copy, table, words + 2, 4, 4, cudaMemcpyDefault));
    MUST(cudaGraphLaunch(exec, stream));
    MUST(cudaGetSymbolAddress((void **)&symbol, table));
    print_ints("in the symbol", symbol, 2);
}

int main()
{
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    copies(stream);
    nodes(stream);

    CUmemLocation here = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    CUmemoryPool by_device, by_default, current;
    VALUE(cuDeviceGetDefaultMemPool(&by_device, 0));
    VALUE(cuMemGetDefaultMemPool(&by_default, &here, CU_MEM_ALLOCATION_TYPE_PINNED));
    VALUE(cuMemGetMemPool(&current, &here, CU_MEM_ALLOCATION_TYPE_PINNED));
    VALUE(by_default == by_device && current == by_device);
}
