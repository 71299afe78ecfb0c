/* What extensions use of PyTorch's CUDA headers. A build for the CPU has those headers but not
 * their library, so this one stands in for them, on top of the device-neutral classes. */
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <cuda_runtime_api.h>

#include <map>
#include <mutex>
#include <optional>

#define C10_CUDA_CHECK(call) c10::cuda::check(call)
#define AT_CUDA_CHECK(call) C10_CUDA_CHECK(call)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

namespace c10::cuda
{

inline void check(cudaError_t status)
{
    if (status != cudaSuccess)
        (void)cudaGetLastError();
    TORCH_CHECK(status == cudaSuccess, "CUDA error: ", cudaGetErrorString(status));
}

inline DeviceIndex device_count() noexcept
{
    int count = 0;
    return cudaGetDeviceCount(&count) ? 0 : static_cast<DeviceIndex>(count);
}

inline DeviceIndex current_device()
{
    int index = 0;
    check(cudaGetDevice(&index));
    return static_cast<DeviceIndex>(index);
}

inline void set_device(DeviceIndex index)
{
    check(cudaSetDevice(index));
}

inline void device_synchronize()
{
    check(cudaDeviceSynchronize());
}

/* A negative index means the current device. */
inline Device device_at(DeviceIndex index)
{
    return {kCUDA, index < 0 ? current_device() : index};
}

/* A stream's id is its handle. */
class CUDAStream
{
  public:
    explicit CUDAStream(Stream stream) : wrapped(stream)
    {
    }
    Stream unwrap() const
    {
        return wrapped;
    }
    operator Stream() const
    {
        return wrapped;
    }
    cudaStream_t stream() const
    {
        return reinterpret_cast<cudaStream_t>(id());
    }
    operator cudaStream_t() const
    {
        return stream();
    }
    bool operator==(const CUDAStream &other) const
    {
        return wrapped == other.wrapped;
    }
    StreamId id() const
    {
        return wrapped.id();
    }
    Device device() const
    {
        return wrapped.device();
    }
    DeviceIndex device_index() const
    {
        return wrapped.device_index();
    }
    bool query() const
    {
        return wrapped.query();
    }
    void synchronize() const
    {
        wrapped.synchronize();
    }

  private:
    Stream wrapped;
};

inline CUDAStream getCurrentCUDAStream(DeviceIndex index = -1)
{
    return CUDAStream(impl::VirtualGuardImpl(kCUDA).getStream(device_at(index)));
}

inline CUDAStream getDefaultCUDAStream(DeviceIndex index = -1)
{
    return CUDAStream(Stream(Stream::DEFAULT, device_at(index)));
}

inline CUDAStream getStreamFromPool(bool is_high_priority = false, DeviceIndex index = -1)
{
    return CUDAStream(
        impl::VirtualGuardImpl(kCUDA).getStreamFromGlobalPool(device_at(index), is_high_priority));
}

inline CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex index)
{
    return CUDAStream(Stream(Stream::UNSAFE, device_at(index), reinterpret_cast<StreamId>(stream)));
}

inline void setCurrentCUDAStream(CUDAStream stream)
{
    impl::VirtualGuardImpl(kCUDA).exchangeStream(stream);
}

struct CUDAGuard : DeviceGuard {
    explicit CUDAGuard(Device device) : DeviceGuard(device)
    {
    }
    explicit CUDAGuard(DeviceIndex index) : DeviceGuard(device_at(index))
    {
    }
    void set_device(Device device)
    {
        reset_device(device);
    }
};

struct OptionalCUDAGuard : OptionalDeviceGuard {
    using OptionalDeviceGuard::OptionalDeviceGuard;
    OptionalCUDAGuard() = default;
    explicit OptionalCUDAGuard(DeviceIndex index) : OptionalDeviceGuard(device_at(index))
    {
    }
    void set_device(Device device)
    {
        reset_device(device);
    }
};

using CUDAStreamGuard = StreamGuard;
using OptionalCUDAStreamGuard = OptionalStreamGuard;

} // namespace c10::cuda

namespace at::cuda
{

using namespace c10::cuda;

inline bool is_available()
{
    return device_count() > 0;
}

inline int64_t getNumGPUs()
{
    return device_count();
}

inline cudaDeviceProp *getDeviceProperties(c10::DeviceIndex index)
{
    static std::mutex lock;
    static std::map<int, cudaDeviceProp> known;
    std::lock_guard<std::mutex> held(lock);
    int device = device_at(index).index(); // NOLINT(bugprone-signed-char-misuse): it is a number
    if (!known.count(device))
        check(cudaGetDeviceProperties(&known[device], device));
    return &known[device];
}

inline cudaDeviceProp *getCurrentDeviceProperties()
{
    return getDeviceProperties(-1);
}

inline int warp_size()
{
    return getCurrentDeviceProperties()->warpSize;
}

} // namespace at::cuda
