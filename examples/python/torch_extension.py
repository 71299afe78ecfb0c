"""A PyTorch extension with a forward and a backward kernel, checked and then used in training.

heddle exec python torch_extension.py
"""

import torch
from torch.utils.cpp_extension import load_inline

SOURCE = """
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

template <class T> __global__ void swish(const T *x, T *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i] / (1 + exp(-x[i]));
}

template <class T> __global__ void swish_gradient(const T *x, const T *dy, T *dx, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        T s = 1 / (1 + exp(-x[i]));
        dx[i] = dy[i] * s * (1 + x[i] * (1 - s));
    }
}

at::Tensor forward(at::Tensor x)
{
    TORCH_CHECK(x.is_cuda() && x.is_contiguous());
    const at::cuda::OptionalCUDAGuard guard(device_of(x));
    at::Tensor y = at::empty_like(x);
    int n = x.numel();
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "swish", [&] {
        swish<<<(n + 127) / 128, 128, 0, at::cuda::getCurrentCUDAStream()>>>(
            x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), n);
    });
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    return y;
}

at::Tensor backward(at::Tensor x, at::Tensor dy)
{
    at::Tensor dx = at::empty_like(x);
    int n = x.numel();
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "swish_gradient", [&] {
        swish_gradient<<<(n + 127) / 128, 128, 0, at::cuda::getCurrentCUDAStream()>>>(
            x.data_ptr<scalar_t>(), dy.data_ptr<scalar_t>(), dx.data_ptr<scalar_t>(), n);
    });
    return dx;
}
"""
DECLARATIONS = "at::Tensor forward(at::Tensor); at::Tensor backward(at::Tensor, at::Tensor);"
kernels = load_inline("swish", DECLARATIONS, SOURCE, functions=["forward", "backward"])


class Swish(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return kernels.forward(x)

    @staticmethod
    def backward(context, gradient):
        return kernels.backward(*context.saved_tensors, gradient.contiguous())


torch.manual_seed(0)
point = torch.randn(20, dtype=torch.double, device="cuda", requires_grad=True)
print("gradcheck:", torch.autograd.gradcheck(Swish.apply, point))

x = torch.linspace(-2, 2, 64, device="cuda")[:, None]
first, second = torch.nn.Linear(1, 16).cuda(), torch.nn.Linear(16, 1).cuda()
optimiser = torch.optim.Adam([*first.parameters(), *second.parameters()], lr=0.05)
for _ in range(200):
    optimiser.zero_grad()
    loss = (second(Swish.apply(first(x))) - x * x).square().mean()
    loss.backward()
    optimiser.step()
print("learnt a parabola:", loss.item() < 0.01)
