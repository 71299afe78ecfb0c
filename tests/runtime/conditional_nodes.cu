// Conditional nodes: nested, captured, updated, and misused.
#include "report.h"

using Handle = cudaGraphConditionalHandle;

__global__ void start_row(int *state, Handle inner)
{
    state[1] = 0;
    cudaGraphSetConditional(inner, 1);
}

__global__ void step(int *counter, int *total, int amount, int limit, Handle loop)
{
    *total += amount;
    cudaGraphSetConditional(loop, ++*counter < limit);
}

static void nothing(void *) {}

static Handle new_handle(cudaGraph_t graph, unsigned value = 0, unsigned flags = 0)
{
    Handle handle;
    MUST(cudaGraphConditionalHandleCreate(&handle, graph, value, flags));
    return handle;
}

static cudaGraph_t new_graph()
{
    cudaGraph_t graph;
    MUST(cudaGraphCreate(&graph, 0));
    return graph;
}

static cudaError_t add(cudaGraph_t graph, Handle handle, cudaGraphConditionalNodeType type, unsigned size,
                       cudaGraph_t *body = nullptr)
{
    cudaGraphNode_t node;
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional = {handle, type, size};
    cudaError_t status = cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
    if (body && !status)
        *body = params.conditional.phGraph_out[0];
    return status;
}

// Adds a loop to what the stream is capturing, and returns its body.
static cudaGraph_t capture_loop(cudaStream_t stream, Handle handle)
{
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    const cudaGraphNode_t *after;
    size_t count;
    cudaGraphNode_t node;
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional = {handle, cudaGraphCondTypeWhile, 1};
    MUST(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &after, nullptr, &count));
    MUST(cudaGraphAddNode(&node, graph, after, nullptr, count, &params));
    MUST(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
    return params.conditional.phGraph_out[0];
}

template <class Work> static void capture_into(cudaGraph_t graph, Work work)
{
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed));
    work(stream);
    MUST(cudaStreamEndCapture(stream, &graph));
}

// The state is {row, column, total}. Each row adds 1 for each column, and then 100.
static cudaGraph_t table(int *state, int rows, int columns)
{
    cudaGraph_t graph = new_graph(), row, cell;
    Handle outer = new_handle(graph, 1, cudaGraphCondAssignDefault), inner;
    capture_into(graph, [&](cudaStream_t stream) {
        MUST(cudaMemsetAsync(state, 0, sizeof *state, stream));
        row = capture_loop(stream, outer);
    });
    inner = new_handle(row);
    capture_into(row, [&](cudaStream_t stream) {
        start_row<<<1, 1, 0, stream>>>(state, inner);
        cell = capture_loop(stream, inner);
        step<<<1, 1, 0, stream>>>(state, state + 2, 100, rows, outer);
    });
    capture_into(cell, [&](cudaStream_t stream) { step<<<1, 1, 0, stream>>>(state + 1, state + 2, 1, columns, inner); });
    return graph;
}

int main()
{
    int *state = device_zeros<int>(3);
    cudaGraph_t graph = table(state, 3, 4), other, body;
    cudaGraphExec_t exec, second;
    cudaGraphExecUpdateResultInfo result;
    cudaGraphNode_t node;
    MUST(cudaGraphInstantiate(&exec, graph));
    MUST(cudaGraphLaunch(exec, 0));
    MUST(cudaGraphLaunch(exec, 0));
    print_ints("nested loops, twice", state, 3);
    SHOW(cudaGraphInstantiate(&second, graph));
    SHOW(cudaGraphClone(&other, graph));
    SHOW(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
    SHOW(cudaGraphExecUpdate(exec, table(state, 2, 5), &result));
    MUST(cudaGraphLaunch(exec, 0));
    MUST(cudaGraphExecDestroy(exec));
    MUST(cudaGraphDestroy(graph));
    print_ints("updated, and destroyed while it runs", state, 3);

    graph = new_graph();
    Handle handle = new_handle(graph);
    cudaGraphInstantiateParams params = {};
    SHOW(cudaGraphInstantiateWithParams(&exec, graph, &params));
    VALUE(params.result_out);
    SHOW(add(graph, handle, cudaGraphCondTypeIf, 3));
    SHOW(add(graph, handle, cudaGraphCondTypeWhile, 2));
    SHOW(add(graph, handle, cudaGraphCondTypeSwitch, 0));
    SHOW(add(graph, handle, cudaGraphCondTypeIf, 1, &body));
    SHOW(add(graph, handle, cudaGraphCondTypeIf, 1));
    SHOW(cudaGraphDestroy(body));
    cudaHostNodeParams call = {nothing, nullptr};
    SHOW(cudaGraphAddHostNode(&node, body, nullptr, 0, &call));
    SHOW(cudaGraphInstantiateWithParams(&exec, graph, &params));
    VALUE(params.result_out);
}
