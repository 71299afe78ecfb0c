# Where NVIDIA's driver answers, it keeps its name unless the user chooses the CPU.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
[ -n "${HEDDLE_STAND_INS:-}" ] || skip "a GPU is the device"

mkdir nvidia
cat >driver.c <<'END'
#include <stdlib.h>
#include <string.h>
int cuInit(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible && !*visible ? 100 : atoi(getenv("INIT_STATUS"));
}
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGetName(char *name, int size, int device) { return strcpy(name, "Mock GPU"), 0; }
END
gcc -shared -fPIC -Wl,-soname,libcuda.so.1 driver.c -o nvidia/libcuda.so.1
cat >name.py <<'END'
import ctypes, sys
if "activate" in sys.argv:
    import heddle
    heddle.activate()
prefix = "heddle_" if "ours" in sys.argv else ""
cuda = ctypes.CDLL("libheddle.so.1" if prefix else "libcuda.so.1")
name = ctypes.create_string_buffer(64)
getattr(cuda, prefix + "cuInit")(0)
getattr(cuda, prefix + "cuDeviceGetName")(name, 64, 0)
print(name.value.decode()[:10])
END
outside=(env -u HEDDLE_STAND_INS -u HEDDLE_DEVICE LD_LIBRARY_PATH="$PWD/nvidia" INIT_STATUS=0)
under_exec() {
    "${outside[@]}" "$@" "$HEDDLE" exec python3 name.py
}
no_device=100 driver_mismatch=803

expect_equal "$(under_exec)" "Mock GPU"
expect_equal "$(under_exec HEDDLE_DEVICE=gpu)" "Mock GPU"
expect_equal "$(under_exec CUDA_VISIBLE_DEVICES=)" "Mock GPU"
expect_equal "$(under_exec INIT_STATUS=$driver_mismatch)" "Mock GPU"
expect_equal "$(under_exec INIT_STATUS=$no_device)" "Heddle CPU"
expect_equal "$(under_exec HEDDLE_DEVICE=cpu)" "Heddle CPU"

expect_equal "$("${outside[@]}" python3 name.py activate)" "Mock GPU"
expect_equal "$("${outside[@]}" HEDDLE_DEVICE=cpu python3 name.py activate)" "Heddle CPU"
expect_status 1 "${outside[@]}" HEDDLE_DEVICE=cpu python3 -c \
    'import ctypes, heddle; ctypes.CDLL("libcuda.so.1"); heddle.activate()'
expect_contains stderr "NVIDIA's libcuda.so.1 is loaded already"

# A command within may choose the GPU again. Heddle then looks past its own stand-in.
within_cpu=("${outside[@]}" HEDDLE_DEVICE=cpu "$HEDDLE" exec env HEDDLE_DEVICE=gpu)
expect_equal "$("${within_cpu[@]}" python3 name.py ours)" "Mock GPU"
expect_equal "$("${within_cpu[@]}" "$HEDDLE" exec python3 name.py)" "Mock GPU"

# With no driver behind it, the stand-in is not taken for one.
expect_status 0 env HEDDLE_DEVICE=gpu timeout 20 python3 name.py
expect_contains stderr "no NVIDIA GPU answers"
