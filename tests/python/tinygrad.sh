# tinygrad's CUDA back end, from PyPI.
. "$HERE/packages.bash"

runs_cleanly "$EXAMPLES/tinygrad_fit.py"
expect_contains stdout "y = 3.000 x + 2.000"

# From its third call on, a TinyJit function runs as a CUDA graph whose parameters are updated.
cat >graph.py <<'END'
import numpy as np
from tinygrad import Tensor, TinyJit

@TinyJit
def layers(x, w):
    return ((x @ w).relu().realize() @ w).realize()

random = np.random.default_rng(1)
for _ in range(5):
    x, w = random.integers(-4, 4, (2, 32, 32)).astype(np.float32)
    assert (layers(Tensor(x), Tensor(w)).numpy() == np.maximum(x @ w, 0) @ w).all()
END
DEV=CUDA expect_status 0 "$HEDDLE" prof "$PYTHON" graph.py
expect_contains stderr cuGraphLaunch
DEV=CUDA:PTX expect_status 0 "$HEDDLE" check "$PYTHON" graph.py
