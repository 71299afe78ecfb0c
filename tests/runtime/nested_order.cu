// Kernels that launch kernels are ordinary work to the host, to streams and to graphs.
// With arguments, only those parts run.
// flags: -rdc=true -lcuda
#include <cstring>
#include <cuda.h>

#include "report.h"

__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

// Appends `digit`, and then the next digit.
__global__ void append_two(int *number, int digit)
{
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit + 1);
    append<<<1, 1, 0, cudaStreamFireAndForget>>>(number, digit);
}

__global__ void await_host(volatile int *flag)
{
    while (!*flag) {
    }
}

__global__ void await_host_then_append(volatile int *flag, int *number)
{
    while (!*flag) {
    }
    append<<<1, 1>>>(number, 1);
}

static cudaStream_t new_stream()
{
    cudaStream_t stream;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static void host_goes_on()
{
    int *number = device_zeros<int>(2), *flag;
    cudaStream_t stream = new_stream(), other = new_stream();
    MUST(cudaMallocHost(&flag, sizeof *flag));
    // The first round waits for nothing, and loads the kernels.
    for (int round = 0; round < 2; round++) {
        *(volatile int *)flag = round == 0;
        await_host<<<1, 1, 0, other>>>(flag);
        await_host_then_append<<<1, 1, 0, stream>>>(flag, number);
        append<<<1, 1, 0, stream>>>(number, 2);
        append<<<1, 1>>>(number + 1, 7);
        MUST(cudaStreamSynchronize(0));
        if (round == 1)
            SHOW(cudaStreamQuery(stream));
        *(volatile int *)flag = 1;
        MUST(cudaDeviceSynchronize());
    }
    print_ints("the host goes on", number, 2);
}

__global__ void dawdle_then_append(int *number)
{
    for (int i = 0; i < 200; i++)
        __nanosleep(100000);
    append<<<1, 1>>>(number, 1);
}

__global__ void first_used_late(int *number) { *number += 2; }

__global__ void deep_stack(int *number, int index)
{
    volatile int room[4096];
    for (int i = 0; i < 4096; i++)
        room[i] = i;
    *number += room[index];
}

// Each of these calls may wait for the device while the child has yet to start.
static void blocking_calls()
{
    int *number = device_zeros<int>(1), *spare = device_zeros<int>(1), seen = 0;
    dawdle_then_append<<<1, 1>>>(number);
    MUST(cudaFree(spare));
    dawdle_then_append<<<1, 1>>>(number);
    MUST(cudaMemcpy(&seen, number, sizeof seen, cudaMemcpyDeviceToHost));
    VALUE(seen);
    dawdle_then_append<<<1, 1>>>(number);
    first_used_late<<<1, 1>>>(number);
    dawdle_then_append<<<1, 1>>>(number);
    deep_stack<<<1, 1>>>(number, 3);
    print_ints("blocking calls", number, 1);
}

__global__ void use_heap(int *number)
{
    int *cell = new int(4);
    printf("a child prints %d\n", *cell);
    *number = *cell;
    delete cell;
}

__global__ void deep_child(int *number, int index)
{
    volatile int room[8192];
    for (int i = 0; i < 8192; i++)
        room[i] = i;
    *number += room[index];
}

__global__ void launch_demanding(int *number)
{
    use_heap<<<1, 1>>>(number);
    deep_child<<<1, 1>>>(number, 30);
}

static void demanding_children()
{
    int *number = device_zeros<int>(1);
    launch_demanding<<<1, 1>>>(number);
    MUST(cudaDeviceSynchronize());
    print_ints("demanding children", number, 1);
}

static void many_streams()
{
    enum { STREAMS = 40 };
    int *numbers = device_zeros<int>(STREAMS), right = 0;
    for (int i = 0; i < STREAMS; i++) {
        cudaStream_t stream = i ? new_stream() : cudaStreamPerThread;
        (i ? append_two<<<1, 1, 0, stream>>>(numbers + i, 0) : dawdle_then_append<<<1, 1, 0, stream>>>(numbers));
        append<<<1, 1, 0, stream>>>(numbers + i, 3);
    }
    for (int number : to_host(numbers, STREAMS))
        right += number == 13;
    VALUE(right);
}

extern __shared__ int room[];
__global__ void hungry(int *ran) { *ran += room[0] = 1; }
__global__ void __launch_bounds__(64) bounded(int *ran) { *ran = 1; }

__global__ void ask_too_much(int *out)
{
    hungry<<<1, 1, 60 * 1024>>>(out);
    out[1] = cudaGetLastError();
    hungry<<<1, 1, 400 * 1024>>>(out);
    out[2] = cudaGetLastError();
    bounded<<<1, 65>>>(out + 3);
    out[4] = cudaGetLastError();
}

static void limits()
{
    int *out = device_zeros<int>(5);
    ask_too_much<<<1, 1>>>(out);
    print_ints("beyond the limits", out, 5);
    MUST(cudaFuncSetAttribute(hungry, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 * 1024));
    ask_too_much<<<1, 1>>>(out);
    print_ints("with a higher limit", out, 5);
}

static void driver_api()
{
    int *number = device_zeros<int>(1), digit = 1;
    void *arguments[] = {&number, &digit};
    cudaFunction_t function;
    cudaKernel_t kernel;
    MUST(cudaGetFuncBySymbol(&function, (void *)append_two));
    MUST(cudaGetKernel(&kernel, append_two));
    for (CUfunction handle : {function, (CUfunction)kernel}) {
        VALUE(cuLaunchKernel(handle, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0));
        digit += 2;
    }
    print_ints("through the driver", number, 1);
}

template <class Work> static cudaGraph_t capture(Work work)
{
    cudaStream_t stream = new_stream();
    cudaGraph_t graph;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work(stream);
    MUST(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static void run_twice(const char *label, cudaGraphExec_t exec, int *numbers)
{
    cudaStream_t stream = new_stream();
    MUST(cudaMemsetAsync(numbers, 0, 2 * sizeof *numbers, stream));
    MUST(cudaGraphLaunch(exec, stream));
    MUST(cudaGraphLaunch(exec, stream));
    print_ints(label, numbers, 2);
}

static void graphs()
{
    int *numbers = device_zeros<int>(2);
    auto three_from = [&](int digit) {
        return capture([&](cudaStream_t stream) {
            append_two<<<1, 1, 0, stream>>>(numbers, digit);
            append<<<1, 1, 0, stream>>>(numbers, digit + 2);
        });
    };
    cudaGraph_t graph = three_from(1), outer;
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo result;
    size_t nodes = 0;
    MUST(cudaGraphInstantiate(&exec, graph));
    MUST(cudaGraphGetNodes(graph, nullptr, &nodes));
    VALUE(nodes);
    run_twice("captured", exec, numbers);
    SHOW(cudaGraphExecUpdate(exec, three_from(4), &result));
    run_twice("updated", exec, numbers);

    cudaGraphNode_t node;
    cudaGraph_t beside = capture([&](cudaStream_t stream) { append_two<<<1, 1, 0, stream>>>(numbers + 1, 7); });
    MUST(cudaGraphCreate(&outer, 0));
    MUST(cudaGraphAddChildGraphNode(&node, outer, nullptr, 0, graph));
    MUST(cudaGraphAddChildGraphNode(&node, outer, nullptr, 0, beside));
    MUST(cudaGraphInstantiate(&exec, outer));
    run_twice("two branches", exec, numbers);

    graph = capture([&](cudaStream_t stream) {
        int *scratch;
        MUST(cudaMallocAsync(&scratch, sizeof *scratch, stream));
        MUST(cudaMemsetAsync(scratch, 0, sizeof *scratch, stream));
        append_two<<<1, 1, 0, stream>>>(scratch, 5);
        MUST(cudaMemcpyAsync(numbers, scratch, sizeof *scratch, cudaMemcpyDefault, stream));
        MUST(cudaFreeAsync(scratch, stream));
    });
    for (int round = 0; round < 2; round++) {
        MUST(cudaGraphInstantiate(&exec, graph));
        run_twice("with memory nodes", exec, numbers);
        MUST(cudaGraphExecDestroy(exec));
    }
}

__global__ void stray(int *pointer) { *pointer = 1; }
__global__ void launch_stray() { stray<<<1, 1>>>(nullptr); }

static void endings()
{
    dawdle_then_append<<<1, 1>>>(device_zeros<int>(1));
    SHOW(cudaDeviceReset());
    int *number = device_zeros<int>(1);
    append_two<<<1, 1>>>(number, 1);
    print_ints("after a reset", number, 1);
    launch_stray<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
}

int main(int argc, char **argv)
{
#define PART(name) (argc == 1 || strstr(argv[1], #name) ? name() : void())
    PART(host_goes_on);
    PART(blocking_calls);
    PART(demanding_children);
    PART(many_streams);
    PART(limits);
    PART(driver_api);
    PART(graphs);
    PART(endings);
}
