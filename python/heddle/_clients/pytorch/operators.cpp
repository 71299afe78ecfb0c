/* PyTorch's own operators on `cuda` tensors. Each waits for its stream, and then runs PyTorch's
 * CPU kernel on the host's mapping of the same memory. */
#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

#include <cstring>

#include "device.h"

extern "C" {
#include "library_call.h"
}

namespace heddle
{
namespace
{

using at::Tensor;
using c10::DispatchKey;
using c10::IValue;
using c10::Storage;
using c10::cuda::check;

/* Puts the accesses in the current stream, where the checker and the profiler see them, and waits
 * for their turn. Returns what to add to a device address to get the host's. */
ptrdiff_t await_turn(const char *name, const std::vector<HeddleAccess> &accesses)
{
    /* Static, as the call may still run if the wait fails. */
    static std::atomic<ptrdiff_t> distance;
    auto note_distance = [](void *, ptrdiff_t to_host) {
        distance = to_host;
        return CUDA_SUCCESS;
    };
    HeddleLibraryCall call = {name,    note_distance,   nullptr,        0,
                              nullptr, accesses.data(), accesses.size()};
    cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
    check(cudaFree(nullptr)); /* gives a new thread its context */
    check(static_cast<cudaError_t>(heddle_library_call(&call, stream)));
    check(cudaStreamSynchronize(stream));
    return distance;
}

CUdeviceptr address_of(const void *pointer)
{
    return reinterpret_cast<CUdeviceptr>(pointer);
}

void *on_host(const void *pointer, ptrdiff_t to_host)
{
    CUdeviceptr address = address_of(pointer);
    return reinterpret_cast<void *>(address + (heddle_is_device_address(address) ? to_host : 0));
}

HeddleAccess access_to(const Tensor &tensor, bool writes)
{
    size_t span =
        at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
    return {address_of(tensor.const_data_ptr()), span, !writes, writes,
            !tensor.is_non_overlapping_and_dense()};
}

void take_layout(const Tensor &tensor, const Tensor &model)
{
    c10::TensorImpl *impl = tensor.unsafeGetTensorImpl();
    bool is_same = tensor.sizes() == model.sizes() && tensor.strides() == model.strides() &&
                   tensor.storage_offset() == model.storage_offset();
    if (!is_same)
        impl->set_sizes_and_strides(model.sizes(), model.strides(), model.storage_offset());
    impl->_set_conj(model.is_conj());
    impl->_set_neg(model.is_neg());
}

Tensor tensor_like(const Tensor &model, Storage storage, DispatchKey key)
{
    auto tensor = at::detail::make_tensor<c10::TensorImpl>(std::move(storage),
                                                           c10::DispatchKeySet(key), model.dtype());
    take_layout(tensor, model);
    return tensor;
}

/* Gives the value with each defined tensor in it changed. */
template <class Change> IValue map_tensors(const IValue &value, const Change &change)
{
    if (value.isTensor())
        return value.toTensor().defined() ? change(value.toTensor()) : value.toTensor();
    if (!value.isTensorList() && !value.isOptionalTensorList())
        return value;
    c10::impl::GenericList list = value.toList().copy();
    for (size_t i = 0; i < list.size(); i++)
        list.set(i, map_tensors(list.get(i), change));
    return list;
}

/* Under mixed precision, a GPU's softmax takes halves and gives floats. The CPU's cannot. */
void run_cpu_kernel(const c10::OperatorHandle &op, torch::jit::Stack *stack, size_t first)
{
    const c10::FunctionSchema &schema = op.schema();
    std::optional<int> widens = schema.argumentIndexWithName("half_to_float");
    if (widens && (*stack)[first + *widens].toBool()) {
        (*stack)[first] = (*stack)[first].toTensor().to(at::kFloat);
        (*stack)[first + *widens] = false;
    }
    /* Its gradient is then computed in floats too, and autograd narrows it. */
    std::optional<int> narrows = schema.argumentIndexWithName("input_dtype");
    if (narrows && schema.name().ends_with("softmax_backward_data"))
        (*stack)[first + *narrows] = (*stack)[first].toTensor().scalar_type();
    op.redispatchBoxed(c10::DispatchKeySet(DispatchKey::CPU), stack);
}

/* One call of an operator. */
class HostCall
{
  public:
    explicit HostCall(const c10::FunctionSchema &schema) : schema(schema)
    {
    }

    void run(const c10::OperatorHandle &op, torch::jit::Stack *stack)
    {
        size_t first = stack->size() - schema.arguments().size();
        for (size_t i = 0; i < schema.arguments().size(); i++)
            survey(schema.arguments()[i], (*stack)[first + i]);
        for (const auto &[index, each] : accesses) {
            c10::cuda::CUDAGuard guard(index);
            to_host = await_turn(schema.name().c_str(), each);
        }
        c10::cuda::CUDAGuard guard(device.value_or(c10::cuda::device_at(-1)));
        for (size_t i = 0; i < schema.arguments().size(); i++)
            (*stack)[first + i] = host_argument(schema.arguments()[i], (*stack)[first + i]);
        run_cpu_kernel(op, stack, first);
        for (const TensorPair &pair : written)
            take_changes(pair);
        for (size_t i = first; i < stack->size(); i++)
            (*stack)[i] = map_tensors((*stack)[i], [&](auto &made) { return device_result(made); });
    }

  private:
    struct StoragePair {
        Storage device, host;
        const void *host_start; /* changes if the kernel enlarges the storage */
    };
    struct TensorPair {
        Tensor device, host;
    };

    const c10::FunctionSchema &schema;
    std::optional<c10::Device> device;
    std::map<c10::DeviceIndex, std::vector<HeddleAccess>> accesses;
    ptrdiff_t to_host = 0;
    std::vector<StoragePair> storages;
    std::vector<TensorPair> written;

    static bool is_written(const c10::Argument &argument)
    {
        return argument.alias_info() && argument.alias_info()->isWrite();
    }

    /* As on a GPU: copies, scalars and indices may mix devices. */
    void require_same_device(const c10::Argument &argument, const Tensor &tensor)
    {
        bool is_scalar = tensor.is_cpu() && tensor.dim() == 0 && !is_written(argument);
        bool is_index = *argument.type() == *c10::ListType::ofOptionalTensors();
        if (is_scalar || (is_index && tensor.is_cpu()) || schema.name() == "aten::copy_")
            return;
        TORCH_CHECK(
            !device || *device == tensor.device(),
            "Expected all tensors to be on the same device, but found at least two devices, ",
            *device, " and ", tensor.device(), "! (when checking argument ", argument.name(),
            " of ", schema.name(), ")");
        device = tensor.device();
    }

    void survey(const c10::Argument &argument, const IValue &value)
    {
        if (value.isDevice() && !device)
            device = c10::cuda::device_at(value.toDevice().index());
        if (value.isStorage())
            accesses.try_emplace(value.toStorage().device().index());
        map_tensors(value, [&](const Tensor &tensor) {
            require_same_device(argument, tensor);
            if (!tensor.is_cuda())
                return tensor;
            std::vector<HeddleAccess> &list = accesses[tensor.device().index()];
            if (tensor.numel() > 0)
                list.push_back(access_to(tensor, is_written(argument)));
            return tensor;
        });
    }

    Storage host_storage(const Storage &storage)
    {
        for (const StoragePair &pair : storages)
            if (pair.device.is_alias_of(storage))
                return pair.host;
        void *start = on_host(storage.data(), to_host);
        Storage host(Storage::use_byte_size_t(), storage.nbytes(), c10::DataPtr(start, c10::kCPU),
                     c10::GetAllocator(c10::kCPU), storage.resizable());
        storages.push_back({storage, host, start});
        return host;
    }

    IValue host_argument(const c10::Argument &argument, const IValue &value)
    {
        static const auto generator_type = c10::OptionalType::create(c10::GeneratorType::get());
        if (*argument.type() == *generator_type)
            return host_generator(value.toOptional<at::Generator>());
        if (value.isDevice())
            return c10::Device(c10::kCPU);
        if (value.isStorage())
            return host_storage(value.toStorage());
        return map_tensors(value, [&](const Tensor &tensor) {
            Tensor host = tensor.is_cuda() ? tensor_like(tensor, host_storage(tensor.storage()),
                                                         DispatchKey::CPU)
                                           : tensor;
            if (is_written(argument))
                written.push_back({tensor, host});
            return host;
        });
    }

    static c10::DataPtr copy_to_device(const Storage &host)
    {
        c10::DataPtr copy = device_allocator()->allocate(host.nbytes());
        if (host.nbytes()) {
            HeddleAccess access = {address_of(copy.get()), host.nbytes(), false, true, false};
            ptrdiff_t distance = await_turn("result of a PyTorch operator", {access});
            std::memcpy(on_host(copy.get(), distance), host.data(), host.nbytes());
        }
        return copy;
    }

    Storage device_storage(const Storage &host)
    {
        for (StoragePair &pair : storages) {
            if (!pair.host.is_alias_of(host))
                continue;
            if (pair.host_start != host.data()) {
                pair.device.set_data_ptr_noswap(copy_to_device(host));
                pair.device.set_nbytes(host.nbytes());
                pair.host_start = host.data();
            }
            return pair.device;
        }
        Storage storage(Storage::use_byte_size_t(), host.nbytes(), copy_to_device(host),
                        device_allocator(), true);
        storages.push_back({storage, host, host.data()});
        return storage;
    }

    /* The kernel may have given an operand another shape or storage. */
    void take_changes(const TensorPair &pair)
    {
        if (!pair.device.is_cuda())
            return;
        Storage storage = device_storage(pair.host.storage());
        if (!storage.is_alias_of(pair.device.storage()))
            pair.device.unsafeGetTensorImpl()->set_storage_keep_dtype(storage);
        take_layout(pair.device, pair.host);
    }

    Tensor device_result(const Tensor &host)
    {
        for (const TensorPair &pair : written)
            if (pair.host.is_same(host))
                return pair.device;
        TORCH_CHECK_NOT_IMPLEMENTED(host.layout() == c10::kStrided && !host.is_quantized(),
                                    "heddle: ", schema.name(), " gives a sparse or quantised ",
                                    "tensor, which the 'cuda' device does not have");
        return tensor_like(host, device_storage(host.storage()), DispatchKey::CUDA);
    }
};

void run_on_host(const c10::OperatorHandle &op, torch::jit::Stack *stack)
{
    HostCall(op.schema()).run(op, stack);
}

/* The kernel of a view touches no element, so it serves any device. */
void make_view(const c10::OperatorHandle &op, torch::jit::Stack *stack)
{
    op.redispatchBoxed(c10::DispatchKeySet(DispatchKey::CPU), stack);
}

bool gives_view(const c10::FunctionSchema &schema)
{
    const auto &results = schema.returns();
    return results.size() == 1 && results[0].alias_info() && !results[0].alias_info()->isWrite();
}

Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
             std::optional<c10::Layout>, std::optional<c10::Device> device, std::optional<bool>,
             std::optional<c10::MemoryFormat> format)
{
    c10::cuda::OptionalCUDAGuard guard(device);
    return at::detail::empty_generic(sizes, device_allocator(),
                                     c10::DispatchKeySet(DispatchKey::CUDA),
                                     c10::dtype_or_default(type), format);
}

Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                     std::optional<c10::ScalarType> type, std::optional<c10::Layout>,
                     std::optional<c10::Device> device, std::optional<bool>)
{
    c10::cuda::OptionalCUDAGuard guard(device);
    return at::detail::empty_strided_generic(sizes, strides, device_allocator(),
                                             c10::DispatchKeySet(DispatchKey::CUDA),
                                             c10::dtype_or_default(type));
}

/* Freeing memory waits for every stream, so there is nothing to note. */
void record_stream(Tensor &, c10::Stream)
{
}

/* These have one kernel for all devices, which would choose NVIDIA's code for ours. */
bool chooses_by_device(const std::string &name)
{
    return name == "aten::copy_" || name == "aten::convolution" ||
           name == "aten::convolution_backward";
}

TORCH_LIBRARY_IMPL(aten, CUDA, library)
{
    library.impl("empty.memory_format", empty);
    library.impl("empty_strided", empty_strided);
    library.impl("record_stream", record_stream);
    c10::Dispatcher &dispatcher = c10::Dispatcher::singleton();
    for (const c10::OperatorName &name : dispatcher.getAllOpNames()) {
        std::optional<c10::OperatorHandle> op = dispatcher.findSchema(name);
        if (!op || name.getNamespace() != "aten" || op->hasKernelForDispatchKey(DispatchKey::CUDA))
            continue;
        if (op->hasKernelForDispatchKey(DispatchKey::CPU) || chooses_by_device(name.name))
            library.impl(c10::toString(name).c_str(),
                         gives_view(op->schema())
                             ? torch::CppFunction::makeFromBoxedFunction<make_view>()
                             : torch::CppFunction::makeFromBoxedFunction<run_on_host>());
    }
}

/* What torch.cuda needs: see cuda_module.py. */
TORCH_LIBRARY(heddle, library)
{
    library.def("default_generator", default_generator);
    library.def("memory_figures", memory_figures);
    library.def("current_stream", [](int64_t index) {
        return c10::cuda::getCurrentCUDAStream(static_cast<c10::DeviceIndex>(index)).id();
    });
    library.def("set_stream", [](int64_t index, int64_t id) {
        c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromExternal(
            reinterpret_cast<cudaStream_t>(id), static_cast<c10::DeviceIndex>(index)));
    });
}

} // namespace
} // namespace heddle
