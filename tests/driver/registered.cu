// Kernels reach registered memory by the host's own pointers, however they come by them.
#include <vector>

#include "expect.h"

struct Node {
    Node *next;
    int value;
};

__global__ void twice(int *begin, int *end)
{
    for (int *each = begin + threadIdx.x; each < end; each += blockDim.x)
        *each *= 2;
}

__global__ void add_from(int *shifted, int first) { atomicAdd(&shifted[first + threadIdx.x], 1); }
__global__ void link(Node *nodes) { nodes[threadIdx.x].next = nodes + threadIdx.x + 1; }
__global__ void say(const char *text) { printf("%s\n", text); }

__global__ void sum_list(Node *const *head, int *sum)
{
    for (const Node *node = *head; node; node = node->next)
        *sum += node->value;
}

template <class T> static T *registered(std::vector<T> &items)
{
    SUCCEEDS(cudaHostRegister(items.data(), items.size() * sizeof(T), cudaHostRegisterMapped));
    return items.data();
}

static void as_arguments()
{
    std::vector<int> numbers(5000, 21);
    int *data = registered(numbers);
    twice<<<1, 64>>>(data, data + numbers.size());
    add_from<<<1, 32>>>(data - 1000000, 1000000);
    SUCCEEDS(cudaMemsetAsync(data + 100, 0, sizeof *data));
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(numbers[31] == 43 && numbers[32] == 42 && numbers[100] == 0 && numbers.back() == 42);
    EXPECT(cudaHostRegister(data, 4, 0) == cudaErrorHostMemoryAlreadyRegistered);
    cudaGetLastError();
    SUCCEEDS(cudaHostUnregister(data));
}

static void in_memory()
{
    std::vector<Node> list(33, Node{nullptr, 3});
    Node *nodes = registered(list), **head;
    int *sum = managed<int>();
    SUCCEEDS(cudaMalloc(&head, sizeof *head));
    SUCCEEDS(cudaMemcpy(head, &nodes, sizeof nodes, cudaMemcpyHostToDevice));
    link<<<1, 32>>>(nodes);
    sum_list<<<1, 1>>>(head, sum);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(list[7].next == &list[8] && *sum == 99);
    SUCCEEDS(cudaHostUnregister(nodes));
    SUCCEEDS(cudaFree(head));
    SUCCEEDS(cudaFree(sum));
}

static void printed()
{
    std::vector<char> text = {'h', 'i', 0};
    say<<<1, 1>>>(registered(text));
    SUCCEEDS(cudaDeviceSynchronize());
    SUCCEEDS(cudaHostUnregister(text.data()));
}

int main(int, char **words)
{
    return run_scenarios(words, {SCENARIO(as_arguments), SCENARIO(in_memory), SCENARIO(printed)});
}
