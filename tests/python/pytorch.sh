# PyTorch built for the CPU, from conda-forge.
if [ -z "${HEDDLE_TEST_PYTHON:-}" ]; then
    . "$HEDDLE_SOURCE/tests/support/lib.bash"
    conda=$(type -P micromamba mamba conda | head -n 1)
    [ -n "$conda" ] || skip "PyTorch for the CPU comes from conda-forge"
    prefix=$HEDDLE_BUILD/tests/pytorch
    [ -x "$prefix/bin/pytest" ] || expect_status 0 "$conda" create --yes --prefix "$prefix" \
        --override-channels --channel conda-forge python=3.12 pytorch-cpu=2.13 ninja pip pytest
    expect_status 0 "$prefix/bin/python" -m pip install "$(grep ^triton "$HERE/requirements.txt")"
    HEDDLE_TEST_PYTHON=$prefix/bin/python
fi
. "$HERE/packages.bash"
export TORCH_EXTENSIONS_DIR=$PWD/extensions PATH=$PATH:${PYTHON%/*}

HEDDLE_CPU_DEVICES=2 runs_cleanly -m pytest -q -p no:cacheprovider "$HERE/torch_device.py"

runs_cleanly "$EXAMPLES/torch_extension.py"
expect_contains stdout "gradcheck: True"
expect_contains stdout "learnt a parabola: True"

expect_status 0 "$HEDDLE" check "$PYTHON" "$HERE/torch_overrun.py"
expect_status 66 "$HEDDLE" check "$PYTHON" "$HERE/torch_overrun.py" overrun
expect_contains stderr "torch_overrun.py:$(marked "$HERE/torch_overrun.py"): error: out-of-bounds"
expect_contains stderr "of 400 bytes"
