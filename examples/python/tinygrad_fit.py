"""Fits a line on tinygrad's CUDA back end.  Run: heddle exec python tinygrad_fit.py"""

from tinygrad import Tensor

x = Tensor([i / 32 - 1 for i in range(64)], device="CUDA")
y = 3 * x + 2
line = Tensor([0.0, 0.0], device="CUDA")

for _ in range(40):
    loss = (line[0] * x + line[1] - y).square().mean()
    line = (line - 0.5 * loss.gradient(line)[0]).realize()

slope, offset = line.tolist()
print(f"y = {slope:.3f} x + {offset:.3f}")
assert abs(slope - 3) < 1e-3 and abs(offset - 2) < 1e-3
