// Memory and events shared with a child process: small allocations, lifetimes, and misuse.
// once
#include <sys/wait.h>
#include <unistd.h>

#include "report.h"

struct Offer {
    cudaIpcMemHandle_t small, large;
    cudaIpcEventHandle_t event;
};

template <class T> static void put(int pipe, const T &value)
{
    fflush(stdout);
    if (write(pipe, &value, sizeof value) != sizeof value)
        exit(1);
}

template <class T> static T take(int pipe)
{
    T value;
    if (read(pipe, &value, sizeof value) != sizeof value)
        exit(1);
    return value;
}

enum { LARGE = 3 << 20, SHARED_EVENT = cudaEventInterprocess | cudaEventDisableTiming };

__global__ void add(int *word, int amount) { *word += amount; }

__global__ void add_when_told(int *word, int amount, volatile int *flag)
{
    while (!*flag) {
    }
    *word += amount;
}

static void child(int in, int out)
{
    Offer offer = take<Offer>(in);
    int *small, *large, *again;
    cudaEvent_t event;
    cudaIpcMemHandle_t nonsense = {}, passed_on;
    MUST(cudaIpcOpenMemHandle((void **)&small, offer.small, cudaIpcMemLazyEnablePeerAccess));
    MUST(cudaIpcOpenMemHandle((void **)&large, offer.large, cudaIpcMemLazyEnablePeerAccess));
    MUST(cudaIpcOpenEventHandle(&event, offer.event));
    SHOW(cudaIpcOpenMemHandle((void **)&again, offer.large, cudaIpcMemLazyEnablePeerAccess));
    VALUE(again == large);
    SHOW(cudaIpcCloseMemHandle(again));
    SHOW(cudaIpcOpenMemHandle((void **)&again, nonsense, cudaIpcMemLazyEnablePeerAccess));
    SHOW(cudaIpcGetMemHandle(&passed_on, large));
    SHOW(cudaEventQuery(event));
    print_ints("the child sees", small, 1);
    add<<<1, 1>>>(large + LARGE / 4 - 1, 5);
    MUST(cudaDeviceSynchronize());
    put(out, 'x');

    take<char>(in);
    SHOW(cudaEventQuery(event));
    MUST(cudaStreamWaitEvent(0, event));
    add<<<1, 1>>>(small, 300);
    put(out, 'x');
    print_ints("after the parent's event", small, 1);
    MUST(cudaEventRecord(event));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaIpcCloseMemHandle(large));
    SHOW(cudaIpcCloseMemHandle(large));
}

static void parent(int in, int out)
{
    int *before = device_zeros<int>(1), *small = device_zeros<int>(1), *large = device_zeros<int>(LARGE / 4);
    int *flag, *managed, *opened;
    cudaEvent_t event, plain, opened_event;
    Offer offer, spare;
    MUST(cudaMallocHost(&flag, sizeof *flag));
    MUST(cudaMallocManaged(&managed, sizeof *managed));
    MUST(cudaEventCreateWithFlags(&event, SHARED_EVENT));
    MUST(cudaEventCreate(&plain));
    *flag = 1;
    add_when_told<<<1, 1>>>(before, 9, flag);
    add<<<1, 1>>>(small, 1);
    MUST(cudaDeviceSynchronize());
    MUST(cudaIpcGetMemHandle(&offer.small, small));
    MUST(cudaIpcGetMemHandle(&offer.large, large));
    MUST(cudaIpcGetEventHandle(&offer.event, event));
    SHOW(cudaIpcGetMemHandle(&spare.small, flag));
    SHOW(cudaIpcGetMemHandle(&spare.small, managed));
    SHOW(cudaIpcGetMemHandle(&spare.small, large + 1000));
    SHOW(cudaIpcGetEventHandle(&spare.event, plain));
    SHOW(cudaIpcOpenMemHandle((void **)&opened, offer.small, cudaIpcMemLazyEnablePeerAccess));
    SHOW(cudaIpcOpenEventHandle(&opened_event, offer.event));
    SHOW(cudaIpcCloseMemHandle(small));
    put(out, offer);

    take<char>(in);
    print_ints("the parent sees", large + LARGE / 4 - 1, 1);
    *flag = 0;
    add_when_told<<<1, 1>>>(small, 20, flag);
    MUST(cudaEventRecord(event));
    put(out, 'x');
    take<char>(in);
    *(volatile int *)flag = 1;
    wait(nullptr);
    print_ints("in the end", small, 1);
    print_ints("its neighbour", before, 1);
    MUST(cudaFree(small));
    MUST(cudaFree(large));
}

int main()
{
    int down[2], up[2];
    if (pipe(down) || pipe(up))
        return 1;
    bool is_child = fork() == 0;
    close(is_child ? down[1] : down[0]);
    close(is_child ? up[0] : up[1]);
    if (is_child)
        child(down[0], up[1]);
    else
        parent(up[0], down[1]);
}
