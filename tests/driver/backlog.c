/* How a GPU's streams wait for the children of a kernel, tried on the CPU device in a GPU's place.
 */
#include <dlfcn.h>

#include "driver/cpu.h"
#include "driver/nested/layer.h"
#include "support/test.h"

static DriverTable gpu;

/* A parent appends two digits to `number`, once the flag is up. */
static struct Scene {
    CUfunction parent, append;
    volatile int *flag;
    int *number, *copy;
    CUstream stream, other;
    CUevent event;
} scene;

static CUresult set_scene(void)
{
    CUcontext context;
    CUmodule module;
    cpu_fill(&gpu);
    gpu.kind = DRIVER_NVIDIA;
    nested_wrap(&gpu);
    return gpu.cuInit(0) ?: gpu.cuCtxCreate(&context, NULL, 0, 0)
               ?: gpu.cuModuleLoad(&module, "backlog.ptx")
               ?: gpu.cuModuleGetFunction(&scene.parent, module, "parent")
               ?: gpu.cuModuleGetFunction(&scene.append, module, "append")
               ?: gpu.cuMemAllocHost((void **)&scene.flag, sizeof(int))
               ?: gpu.cuMemAllocHost((void **)&scene.number, sizeof(int))
               ?: gpu.cuMemAllocHost((void **)&scene.copy, sizeof(int))
               ?: gpu.cuStreamCreate(&scene.stream, CU_STREAM_DEFAULT)
               ?: gpu.cuStreamCreate(&scene.other, CU_STREAM_NON_BLOCKING)
               ?: gpu.cuEventCreate(&scene.event, CU_EVENT_DEFAULT);
}

static bool begin(void)
{
    if (!scene.event && set_scene())
        return false;
    *scene.flag = *scene.number = *scene.copy = 0;
    return true;
}

static CUresult parent(CUstream stream, int digit)
{
    void *arguments[] = {(void *)&scene.flag, (void *)&scene.number, &digit};
    return gpu.cuLaunchKernel(scene.parent, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
}

static CUresult append_with(CUstream stream, int *number, int digit, unsigned threads)
{
    void *arguments[] = {(void *)&number, &digit};
    return gpu.cuLaunchKernel(scene.append, 1, 1, 1, threads, 1, 1, 0, stream, arguments, NULL);
}

static CUresult append(CUstream stream, int digit)
{
    return append_with(stream, scene.number, digit, 1);
}

TEST(later_work_follows_the_children_while_the_host_goes_on)
{
    REQUIRE(begin());
    CHECK(!parent(scene.stream, 1) && !append(scene.stream, 3) && !parent(scene.stream, 4));
    CHECK_EQ(append_with(scene.stream, scene.number, 9, 2048), CUDA_ERROR_INVALID_VALUE);
    CHECK(!gpu.cuMemcpyAsync((uintptr_t)scene.copy, (uintptr_t)scene.number, sizeof(int),
                             scene.stream));
    CHECK(!gpu.cuEventRecord(scene.event, scene.stream));
    CHECK_EQ(gpu.cuStreamQuery(scene.stream), CUDA_ERROR_NOT_READY);
    CHECK_EQ(gpu.cuEventQuery(scene.event), CUDA_ERROR_NOT_READY);
    *scene.flag = 1;
    CHECK(!gpu.cuEventSynchronize(scene.event));
    CHECK_EQ(*scene.copy, 12345);
}

TEST(other_streams_wait_only_if_they_are_told_to)
{
    REQUIRE(begin());
    CHECK(!parent(scene.stream, 1) && !append_with(scene.other, scene.copy, 7, 1));
    CHECK(!gpu.cuStreamSynchronize(scene.other));
    CHECK_EQ(*scene.copy, 7);
    CHECK(!gpu.cuEventRecord(scene.event, scene.stream));
    CHECK(!gpu.cuStreamWaitEvent(scene.other, scene.event, 0) && !append(scene.other, 3));
    *scene.flag = 1;
    CHECK(!gpu.cuStreamSynchronize(scene.other));
    CHECK_EQ(*scene.number, 123);
}

TEST(the_legacy_stream_and_blocking_streams_follow_each_other)
{
    int seen = 0;
    REQUIRE(begin());
    CHECK(!parent(scene.stream, 1) && !append(NULL, 3) && !parent(NULL, 4) &&
          !append(scene.stream, 6));
    *scene.flag = 1;
    CHECK(!gpu.cuMemcpyDtoH(&seen, (uintptr_t)scene.number, sizeof seen));
    CHECK_EQ(seen, 123456);
}

TEST(a_per_thread_stream_keeps_its_order)
{
    REQUIRE(begin());
    CHECK(!parent(CU_STREAM_PER_THREAD, 1));
    *scene.flag = 1;
    CHECK(!append(CU_STREAM_PER_THREAD, 3) && !gpu.cuCtxSynchronize());
    CHECK_EQ(*scene.number, 123);
}

TEST(a_graph_takes_its_turn)
{
    CUgraph graph;
    CUgraphExec exec;
    REQUIRE(begin());
    REQUIRE(!gpu.cuStreamBeginCapture(scene.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CHECK(!parent(scene.stream, 3) && !append(scene.stream, 5));
    REQUIRE(!gpu.cuStreamEndCapture(scene.stream, &graph) &&
            !gpu.cuGraphInstantiateWithFlags(&exec, graph, 0));
    *scene.flag = 1;
    CHECK(!parent(scene.stream, 1) && !gpu.cuGraphLaunch(exec, scene.stream) &&
          !parent(scene.stream, 6));
    CHECK(!gpu.cuStreamSynchronize(scene.stream));
    CHECK_EQ(*scene.number, 1234567);
    CHECK(!gpu.cuGraphExecDestroy(exec) && !gpu.cuGraphDestroy(graph));
}

/* It comes last, as the library stays loaded. */
TEST(a_launch_waits_for_the_children_if_work_may_come_unseen)
{
    REQUIRE(begin() && dlopen(FOREIGN, RTLD_NOW));
    *scene.flag = 1;
    CHECK(!parent(scene.stream, 1));
    CHECK_EQ(*scene.number, 12);
}
