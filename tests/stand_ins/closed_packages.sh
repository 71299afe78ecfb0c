# Packages that need NVIDIA's closed code are refused by name, before any of them runs.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
[ -n "${HEDDLE_STAND_INS:-}" ] || skip "a GPU is the device"

# package NAME FILE: a mock of the package, which has that file.
package() {
    install -D /dev/null "$1/$2"
    echo 'print("it ran")' >"$1/__init__.py"
}
package cupy _core/core.so
package warp bin/warp.so
package torch lib/libtorch_cuda.so
for name in cupy:CuPy warp:Warp "torch:this CUDA build of PyTorch"; do
    expect_status 1 python3 -c "import ${name%:*}"
    expect_contains stderr "ImportError: heddle: ${name#*:} cannot run on the CPU device"
    expect_lacks stdout "it ran"
done

# Asking whether one is installed is no error, and a user's own module may have the same name.
python3 -c 'import importlib.util; assert importlib.util.find_spec("cupy")'
rm -r warp/bin
expect_equal "$(python3 -c 'import warp')" "it ran"

# The system's own sitecustomize still runs.
mkdir site
echo 'print("customised")' >site/sitecustomize.py
expect_equal "$(PYTHONPATH=$PYTHONPATH:$PWD/site python3 -c pass)" "customised"
