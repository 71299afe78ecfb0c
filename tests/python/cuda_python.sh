# cuda.core and cuda-bindings, from PyPI.
. "$HERE/packages.bash"

runs_cleanly "$EXAMPLES/cuda_core_saxpy.py"

cat >bindings.py <<'END'
import heddle
assert heddle.activate()

import numpy as np
from cuda import pathfinder
from cuda.bindings import driver, nvml, runtime

def value(result):
    assert result[0] == 0, result
    return result[1] if len(result) > 1 else None

memory, words = value(runtime.cudaMalloc(16)), np.zeros(4, np.uint32)
value(runtime.cudaMemset(memory, 1, 16))
value(driver.cuMemsetD32(memory, 42, 1))
value(runtime.cudaMemcpy(words, memory, 16, runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost))
assert words.tolist() == [42] + 3 * [0x01010101]
assert value(runtime.cudaGetDeviceProperties(0)).warpSize == 32
assert runtime.cudaLogsCurrent(0)[0] == runtime.cudaError_t.cudaErrorNotSupported

nvml.init_v2()
assert "Heddle" in nvml.device_get_name(nvml.device_get_handle_by_index_v2(0))
try:
    pathfinder.load_nvidia_dynamic_lib("cufile")
except pathfinder.DynamicLibNotFoundError as error:
    print(error)
END
# With no `heddle exec` around it, and with a decoy for a wheel of NVIDIA's runtime.
install -D /dev/null site-packages/nvidia/cu13/lib/libcudart.so.13
(
    unset HEDDLE_STAND_INS LD_LIBRARY_PATH CUDA_HOME CUDA_PATH
    PYTHONPATH=$PYTHONPATH:$PWD/site-packages runs_cleanly bindings.py
)
expect_contains stderr "cudaLogsCurrent is not supported"
expect_contains stdout "NVIDIA's library cufile does not run on the CPU device"
