"""PyTorch's operators on the `cuda` device agree with the same operators on the CPU."""

import copy
import io

import pytest
import torch
from torch import nn


def test_the_device_is_found():
    assert torch.cuda.is_available() and torch.cuda.device_count() == 2
    assert torch.cuda.get_device_capability() == (8, 0)
    assert torch.cuda.get_device_name().startswith("Heddle")
    assert torch.accelerator.current_accelerator().type == "cuda"
    assert 0 < torch.cuda.mem_get_info()[0] <= torch.cuda.get_device_properties(0).total_memory


@pytest.mark.parametrize(
    "compute",
    [
        lambda x: x @ x.T + 2,
        lambda x: torch.softmax(x[1:, ::2], -1),
        lambda x: torch.cat([x, x.flip(0)]).sort(0).values,
        lambda x: x[x > 0],
        lambda x: x[torch.tensor([2, 0])].half().float(),
        lambda x: torch.add(x, x, out=x.new_empty(0)),
        lambda x: x.clone().resize_(10, 10).view(-1)[:24],
        lambda x: x.new_empty(0).set_(x.untyped_storage(), 3, (4,)),
        lambda x: x.clone().t().mul_(3).unfold(0, 2, 1).contiguous(),
        lambda x: torch.view_as_real(torch.fft.rfft(x).conj().resolve_conj()),
        lambda x: torch.linalg.solve(x[:, :4], x),
        lambda x: torch.arange(7, device=x.device) * x[0, 0].item(),
        lambda x: torch.tril_indices(3, 3, device=x.device),
        lambda x: nn.functional.scaled_dot_product_attention(x[None], x[None], x[None]),
        lambda x: copy.deepcopy(x),
    ],
)
def test_operators(compute):
    x = torch.randn(4, 6, generator=torch.Generator().manual_seed(1))
    got = compute(x.cuda())
    assert got.device == torch.device("cuda:0")
    torch.testing.assert_close(got.cpu(), compute(x))


def test_views_share_memory():
    x = torch.zeros(3, 4, device="cuda")
    x[1].view(2, 2)[1] = 5
    assert x.sum(1).tolist() == [0, 10, 0] and "device='cuda:0'" in repr(x)


def test_devices_do_not_mix():
    with pytest.raises(RuntimeError, match="same device"):
        torch.ones(3, device="cuda") + torch.ones(3)
    with pytest.raises(RuntimeError, match="same device"):
        torch.ones(3, device="cuda:0") + torch.ones(3, device="cuda:1")
    with pytest.raises(TypeError, match="Tensor.cpu"):
        torch.ones(3, device="cuda").numpy()
    assert (torch.ones(3, device="cuda").to("cuda:1") * torch.tensor(2)).tolist() == [2, 2, 2]


def test_generators_are_apart_from_the_cpus():
    torch.manual_seed(3)
    on_host, first = torch.rand(4), torch.rand(4, device="cuda")
    torch.manual_seed(3)
    assert torch.equal(torch.rand(4, device="cuda"), first) and torch.equal(torch.rand(4), on_host)
    own = torch.Generator("cuda").manual_seed(3)
    assert torch.equal(torch.rand(4, device="cuda", generator=own), first)


def test_streams_and_events():
    side, start, end = torch.cuda.Stream(), *(torch.cuda.Event(enable_timing=True) for _ in "se")
    pinned = torch.ones(1000).pin_memory()
    with torch.cuda.stream(side):
        assert torch.cuda.current_stream().cuda_stream == side.cuda_stream != 0
        start.record()
        x = pinned.to("cuda", non_blocking=True) * 2
        end.record()
    torch.cuda.current_stream().wait_stream(side)
    end.synchronize()
    assert pinned.is_pinned() and end.query() and start.elapsed_time(end) > 0 and x.sum() == 2000
    assert torch.cuda.current_stream() == torch.cuda.default_stream()


def test_memory_is_counted():
    before = torch.cuda.memory_allocated()
    x = torch.empty(1 << 20, dtype=torch.uint8, device="cuda")
    assert torch.cuda.memory_allocated() == before + len(x) <= torch.cuda.max_memory_allocated()
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 50, device="cuda")


def test_tensors_are_saved_and_loaded():
    file = io.BytesIO()
    torch.save(torch.arange(5, device="cuda"), file)
    file.seek(0)
    loaded = torch.load(file)
    assert loaded.is_cuda and loaded.tolist() == [0, 1, 2, 3, 4]


def test_a_model_trains_as_on_the_cpu():
    def train(device):
        torch.manual_seed(0)
        layers = [nn.Conv2d(1, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()]
        model = nn.Sequential(*layers, nn.LayerNorm(36), nn.Linear(36, 3)).to(device)
        images, labels = torch.randn(8, 1, 8, 8).to(device), torch.randint(3, (8,)).to(device)
        optimiser = torch.optim.AdamW(model.parameters())
        for _ in range(3):
            optimiser.zero_grad()
            loss = nn.functional.cross_entropy(model(images), labels)
            loss.backward()
            optimiser.step()
        return loss.item()

    assert train("cuda") == pytest.approx(train("cpu"), rel=1e-4)


def test_mixed_precision():
    x = torch.randn(4, 4, device="cuda", requires_grad=True)
    with torch.autocast("cuda", torch.float16):
        product = x @ x
        assert product.dtype == torch.float16
        torch.testing.assert_close(product.softmax(0), product.cpu().float().softmax(0).cuda())
        product.log_softmax(0)[0, 0].backward()
    assert x.grad.isfinite().all() and x.grad.any()


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
def test_recurrent_layers(kind):
    def gradient(layer, x):
        layer(x)[0].sum().backward()
        return layer.weight_hh_l0.grad.cpu()

    layer, x = kind(3, 5), torch.randn(4, 2, 3)
    torch.testing.assert_close(gradient(copy.deepcopy(layer).cuda(), x.cuda()), gradient(layer, x))
