# The wheel, installed in a new environment, works with what it carries and the system's g++.
# Set HEDDLE_TEST_WHEEL to try a wheel that is made already.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

wheel=${HEDDLE_TEST_WHEEL:-}
if [ -z "$wheel" ]; then
    expect_status 0 env -u PYTHONPATH make -C "$HEDDLE_SOURCE" wheel BUILD="$PWD/making"
    mv making/heddle_cuda-*.whl .
    rm -r making
    wheel=$(echo "$PWD"/heddle_cuda-*.whl)
fi
[ "$(stat -c %s "$wheel")" -lt 100000000 ] || fail "PyPI would refuse a wheel of this size"

user=(env -i "PATH=$PWD/venv/bin:/usr/bin:/bin" "HOME=$PWD/a home" HEDDLE_DEVICE=cpu)
python3 -m venv venv
expect_status 0 env -u PYTHONPATH venv/bin/pip install --no-index "$wheel"
find venv -type f | sort >installed

# Several first calls at once leave one tree, and clear away one that was left half unpacked.
trees="$PWD/a home/.local/share/heddle/wheels"
mkdir -p "$trees/.unpacking-abandoned/new"
for i in 1 2 3; do
    "${user[@]}" heddle --version >version$i &
done
wait
expect_equal "$(sort -u version? | wc -l) $(grep -l '[0-9]' version? | wc -l)" "1 3"
tree=$("${user[@]}" heddle-unpack)
expect_equal "$(find "$trees" -mindepth 1 -maxdepth 1 -type d)" "$tree"
expect_equal "$(find "$tree" -xtype l)" ""
expect_equal "$(find venv -type f | sort)" "$(cat installed)"

# The tag names the newest glibc that any file asks for, and no run path leads to a fixed folder.
find "$tree" -type f -exec objdump -p {} + >headers 2>/dev/null || true
glibc=$(grep -oP ' GLIBC_2\.\K[0-9]+' headers | sort -n | tail -n 1)
[[ $wheel == *-manylinux_2_${glibc}_* ]] || fail "$wheel needs glibc 2.$glibc"
expect_equal "$(grep -E '^ +R(UN)?PATH.*[ :]/' headers)" ""
compgen -G 'venv/lib/*/site-packages/heddle_cuda/licenses/libllvm*/*' >/dev/null || fail "no licence"

# traced STATUS COMMAND...: the command uses nothing that only this machine has.
traced() {
    expect_status "$1" "${user[@]}" HEDDLE_SPECIALIZE=always \
        strace --seccomp-bpf -f -qq -z -s 4096 -e trace=open,openat,execve -o trace "${@:2}"
    grep -v O_DIRECTORY trace | cut -s -d '"' -f 2 | sort -u | xargs -d '\n' realpath -m |
        grep -vF "$PWD/" >outside
    expect_equal "$(grep -E -i 'llvm|clang|blas|gfortran|thrust|heddle/|/cuda' outside | grep -v ^/tmp/)" ""
    expect_lacks outside "$HEDDLE_SOURCE/"
}

cp "$HERE/libraries.cu" "$HEDDLE_SOURCE"/examples/python/tinygrad_fit.py .
traced 0 heddle run "$tree/share/heddle/examples/04_sum.cu"
expect_equal "$(cat stdout stderr)" "1 + 2 + ... + 1000000 = 500000500000"
expect_contains trace "$tree/libexec/heddle/llvm/bin/clang++"
expect_lacks trace bin/python
traced 66 heddle check "$tree/share/heddle/examples/07_find_the_race.cu"
expect_contains stderr "error: race"
traced 0 heddle run libraries.cu -lcublas
expect_contains stdout "mean 384"

expect_status 0 env -u PYTHONPATH venv/bin/pip install --no-compile ipython \
    "$(grep ^tinygrad "$HEDDLE_SOURCE/tests/python/requirements.txt")"
traced 0 python -c 'import heddle; assert heddle.activate(); import tinygrad_fit'
expect_contains stdout "y = 3.000 x + 2.000"
# A notebook's kernel often runs without its environment on PATH.
expect_status 0 "${user[@]}" PATH=/usr/bin:/bin venv/bin/python "$HEDDLE_SOURCE/tests/python/notebook_cells.py"

# A user with no home gets a private temporary folder, and never one that others may write.
homeless=("${user[@]}" HOME=/dev/null "TMPDIR=$PWD")
mkdir -m 777 "heddle-wheels-$(id -u)"
expect_status 1 "${homeless[@]}" heddle --version
expect_contains stderr "is not a private folder"
chmod 700 heddle-wheels-*
expect_status 0 "${homeless[@]}" heddle --version

# A damaged wheel leaves no tree behind.
truncate -c -s 1000 venv/lib/*/site-packages/heddle_cuda/payload/*.xz
expect_status 1 "${user[@]}" XDG_DATA_HOME="$PWD/data" heddle --version
expect_contains stderr "is damaged; install the wheel again"
expect_equal "$(ls data/heddle/wheels)" ""
