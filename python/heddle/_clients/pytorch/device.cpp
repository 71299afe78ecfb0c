/* PyTorch's `cuda` device on Heddle's runtime: memory, streams, events and generators. */
#include "device.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <atomic>

namespace heddle
{

using c10::Device;
using c10::DeviceIndex;
using c10::Stream;
using c10::cuda::check;
using c10::cuda::device_at;

namespace
{

/* ---- Memory ---- */

std::atomic<int64_t> bytes_held, most_bytes_held;

struct Block {
    void *start = nullptr;
    int64_t bytes = 0;
};

/* Nothing is cached: each tensor is an allocation of its own, so that the checker can bound it. */
struct DeviceAllocator final : c10::Allocator {
    static void release(void *context)
    {
        std::unique_ptr<Block> block(static_cast<Block *>(context));
        bytes_held -= block->bytes;
        if (block->start)
            (void)cudaFree(block->start);
    }

    c10::DataPtr allocate(size_t bytes) override
    {
        auto block = std::make_unique<Block>(Block{nullptr, static_cast<int64_t>(bytes)});
        cudaError_t status = bytes ? cudaMalloc(&block->start, bytes) : cudaSuccess;
        if (status == cudaErrorMemoryAllocation)
            (void)cudaGetLastError();
        TORCH_CHECK_WITH(OutOfMemoryError, status != cudaErrorMemoryAllocation,
                         "CUDA out of memory. Tried to allocate ", bytes, " bytes.");
        check(status);
        most_bytes_held = std::max(most_bytes_held.load(), bytes_held += block->bytes);
        void *start = block->start;
        return {start, block.release(), release, device_at(-1)};
    }

    void copy_data(void *to, const void *from, size_t bytes) const override
    {
        check(
            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, c10::cuda::getCurrentCUDAStream()));
    }
};

struct PinnedAllocator final : c10::Allocator {
    c10::DataPtr allocate(size_t bytes) override
    {
        void *start = nullptr;
        check(cudaMallocHost(&start, bytes));
        return {start, start, [](void *freed) { (void)cudaFreeHost(freed); }, c10::kCPU};
    }

    void copy_data(void *to, const void *from, size_t bytes) const override
    {
        default_copy_data(to, from, bytes);
    }
};

/* ---- Generators ---- */

struct DeviceGenerator final : c10::GeneratorImpl {
    at::Generator host;

    DeviceGenerator(DeviceIndex index, at::Generator host)
        : GeneratorImpl(Device(c10::kCUDA, index), c10::DispatchKeySet(c10::DispatchKey::CUDA)),
          host(std::move(host))
    {
    }
    void set_current_seed(uint64_t seed) override
    {
        host.set_current_seed(seed);
    }
    uint64_t current_seed() const override
    {
        return host.current_seed();
    }
    uint64_t seed() override
    {
        return host.seed();
    }
    void set_offset(uint64_t offset) override
    {
        host.set_offset(offset);
    }
    uint64_t get_offset() const override
    {
        return host.get_offset();
    }
    void set_state(const c10::TensorImpl &state) override
    {
        host.unsafeGetGeneratorImpl()->set_state(state);
    }
    c10::intrusive_ptr<c10::TensorImpl> get_state() const override
    {
        return host.unsafeGetGeneratorImpl()->get_state();
    }
    DeviceGenerator *clone_impl() const override
    {
        return new DeviceGenerator(device().index(), host.clone());
    }
};

at::Generator new_generator(DeviceIndex index)
{
    return at::make_generator<DeviceGenerator>(index, at::detail::createCPUGenerator());
}

/* ---- Devices, streams and events ---- */

cudaStream_t handle_of(const Stream &stream)
{
    return c10::cuda::CUDAStream(stream);
}

bool is_done(cudaError_t status)
{
    if (status != cudaErrorNotReady)
        check(status);
    return status == cudaSuccess;
}

struct Guard final : c10::impl::DeviceGuardImplInterface {
    static c10::StreamId &current_stream(DeviceIndex index)
    {
        thread_local std::map<DeviceIndex, c10::StreamId> current;
        return current[index];
    }

    c10::DeviceType type() const override
    {
        return c10::kCUDA;
    }
    DeviceIndex deviceCount() const noexcept override
    {
        return c10::cuda::device_count();
    }
    Device getDevice() const override
    {
        return device_at(-1);
    }
    void setDevice(Device device) const override
    {
        c10::cuda::set_device(device.index());
    }
    void uncheckedSetDevice(Device device) const noexcept override
    {
        (void)cudaSetDevice(device.index());
    }
    Device exchangeDevice(Device device) const override
    {
        Device before = getDevice();
        if (before != device)
            setDevice(device);
        return before;
    }
    void synchronizeDevice(DeviceIndex index) const override
    {
        c10::cuda::CUDAGuard guard(index);
        c10::cuda::device_synchronize();
    }

    Stream getStream(Device device) const override
    {
        device = device_at(device.index());
        return Stream(Stream::UNSAFE, device, current_stream(device.index()));
    }
    Stream exchangeStream(Stream stream) const override
    {
        Stream before = getStream(stream.device());
        current_stream(stream.device_index()) = stream.id();
        return before;
    }
    Stream getDefaultStream(Device device) const override
    {
        return c10::cuda::getDefaultCUDAStream(device.index());
    }
    /* As in PyTorch, streams are never destroyed, and are handed out in turn from a pool. */
    Stream getNewStream(Device device, int /* priority */) const override
    {
        enum { POOL_SIZE = 32 };
        static std::mutex lock;
        static std::map<std::pair<DeviceIndex, unsigned>, cudaStream_t> pool;
        static unsigned taken;
        c10::cuda::CUDAGuard guard(device.index());
        std::lock_guard<std::mutex> held(lock);
        cudaStream_t &stream = pool[{c10::cuda::current_device(), taken++ % POOL_SIZE}];
        if (!stream)
            check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        return c10::cuda::getStreamFromExternal(stream, -1);
    }
    Stream getStreamFromGlobalPool(Device device, bool /* is_high_priority */) const override
    {
        return getNewStream(device, 0);
    }
    void *getStreamNativeHandle(Stream stream) const override
    {
        return handle_of(stream);
    }
    bool queryStream(const Stream &stream) const override
    {
        c10::DeviceGuard guard(stream.device());
        return is_done(cudaStreamQuery(handle_of(stream)));
    }
    void synchronizeStream(const Stream &stream) const override
    {
        c10::DeviceGuard guard(stream.device());
        check(cudaStreamSynchronize(handle_of(stream)));
    }
    bool isStreamCapturing(const Stream &stream) const override
    {
        cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
        check(cudaStreamIsCapturing(handle_of(stream), &status));
        return status != cudaStreamCaptureStatusNone;
    }

    void record(void **event, const Stream &stream, DeviceIndex, c10::EventFlag flag) const override
    {
        c10::DeviceGuard guard(stream.device());
        auto *handle = reinterpret_cast<cudaEvent_t *>(event);
        bool is_timed = flag == c10::EventFlag::BACKEND_DEFAULT;
        if (!*handle)
            check(cudaEventCreateWithFlags(handle, is_timed ? 0 : cudaEventDisableTiming));
        check(cudaEventRecord(*handle, handle_of(stream)));
    }
    void block(void *event, const Stream &stream) const override
    {
        c10::DeviceGuard guard(stream.device());
        if (event)
            check(cudaStreamWaitEvent(handle_of(stream), static_cast<cudaEvent_t>(event), 0));
    }
    bool queryEvent(void *event) const override
    {
        return !event || is_done(cudaEventQuery(static_cast<cudaEvent_t>(event)));
    }
    void synchronizeEvent(void *event) const override
    {
        if (event)
            check(cudaEventSynchronize(static_cast<cudaEvent_t>(event)));
    }
    double elapsedTime(void *start, void *end, DeviceIndex) const override
    {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, static_cast<cudaEvent_t>(start),
                                   static_cast<cudaEvent_t>(end)));
        return milliseconds;
    }
    void destroyEvent(void *event, DeviceIndex) const noexcept override
    {
        if (event)
            (void)cudaEventDestroy(static_cast<cudaEvent_t>(event));
    }
};

cudaPointerAttributes attributes_of(const void *pointer)
{
    cudaPointerAttributes attributes = {};
    check(cudaPointerGetAttributes(&attributes, pointer));
    return attributes;
}

struct Hooks final : at::CUDAHooksInterface {
    void init() const override
    {
    }
    bool isBuilt() const override
    {
        return true;
    }
    bool isAvailable() const override
    {
        return hasCUDA();
    }
    bool hasCUDA() const override
    {
        return deviceCount() > 0;
    }
    bool hasPrimaryContext(DeviceIndex) const override
    {
        return true;
    }
    DeviceIndex deviceCount() const override
    {
        return c10::cuda::device_count();
    }
    DeviceIndex getCurrentDevice() const override
    {
        return c10::cuda::current_device();
    }
    DeviceIndex current_device() const override
    {
        return getCurrentDevice();
    }
    Device getDeviceFromPtr(void *pointer) const override
    {
        return device_at(static_cast<DeviceIndex>(attributes_of(pointer).device));
    }
    bool isPinnedPtr(const void *pointer) const override
    {
        return attributes_of(pointer).type == cudaMemoryTypeHost;
    }
    c10::Allocator *getPinnedMemoryAllocator() const override
    {
        static auto *allocator = new PinnedAllocator;
        return allocator;
    }
    c10::Allocator *getCUDADeviceAllocator() const override
    {
        return device_allocator();
    }
    const at::Generator &getDefaultGenerator(DeviceIndex) const override
    {
        static const at::Generator generator = new_generator(0);
        return generator;
    }
    at::Generator getNewGenerator(DeviceIndex index) const override
    {
        return new_generator(index);
    }
};

/* PyTorch has made its hooks by now, and has no call that replaces them. They hold no data. */
__attribute__((constructor)) void register_device()
{
    static_assert(sizeof(Hooks) == sizeof(at::CUDAHooksInterface));
    new (const_cast<at::CUDAHooksInterface *>(&at::detail::getCUDAHooks())) Hooks;
    c10::impl::registerDeviceGuard(c10::kCUDA, new Guard);
    c10::SetAllocator(c10::kCUDA, device_allocator());
}

} // namespace

c10::Allocator *device_allocator()
{
    static auto *allocator = new DeviceAllocator; /* tensors may outlive static objects */
    return allocator;
}

at::Generator default_generator()
{
    return at::detail::getCUDAHooks().getDefaultGenerator();
}

at::Generator host_generator(const std::optional<at::Generator> &generator)
{
    at::Generator chosen = generator && generator->defined() ? *generator : default_generator();
    TORCH_CHECK(chosen.device().is_cuda(),
                "Expected a 'cuda' device type for generator but found '", chosen.device().type(),
                "'");
    return chosen.get<DeviceGenerator>()->host;
}

std::vector<int64_t> memory_figures(bool resets_peak)
{
    if (resets_peak)
        most_bytes_held = bytes_held.load();
    return {bytes_held, most_bytes_held};
}

} // namespace heddle
