# `%load_ext heddle` and its %%cuda cells, run by IPython.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

PYTHON=${HEDDLE_TEST_PYTHON:-venv/bin/python}
if [ -z "${HEDDLE_TEST_PYTHON:-}" ]; then
    python3 -m venv venv
    expect_status 0 venv/bin/pip install --no-compile ipython
fi
expect_status 0 env -i PATH=/usr/bin:/bin HOME="$PWD" HEDDLE_DEVICE=cpu \
    HEDDLE_CACHE_DIR="$HEDDLE_CACHE_DIR" PYTHONPATH="$HEDDLE_BUILD/lib/heddle/python" \
    "$PYTHON" "$HERE/notebook_cells.py"
