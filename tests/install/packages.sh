# The .deb and the tarball, unpacked elsewhere, build and run an example with what they hold.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
need dpkg-deb dpkg-shlibdeps micromamba

# runs_example PREFIX
runs_example() {
    expect_status 0 env -i PATH=/usr/bin:/bin HEDDLE_DEVICE=cpu HEDDLE_CACHE_DIR="$1/cache" \
        HEDDLE_SPECIALIZE=always strace -f -qq -z -e trace=%file -o trace \
        "$1/bin/heddle" run "$1/share/heddle/examples/04_sum.cu"
    expect_equal "$(cat stdout stderr)" "1 + 2 + ... + 1000000 = 500000500000"
    expect_lacks trace "$HEDDLE_SOURCE/"
}

expect_status 0 "$HEDDLE_SOURCE/packaging/deb.sh" "$HEDDLE_BUILD"
dpkg-deb --field "$HEDDLE_BUILD"/heddle_*.deb Depends >depends
expect_contains depends libllvm22
expect_contains depends clang-22
dpkg-deb --extract "$HEDDLE_BUILD"/heddle_*.deb deb
runs_example "$PWD/deb/usr"

expect_status 0 "$HEDDLE_SOURCE/packaging/tarball.sh" making
mkdir unpacked
tar -xf making/heddle-*.tar.gz -C unpacked --strip-components=1
rm -r making
runs_example "$PWD/unpacked"
expect_contains trace "$PWD/unpacked/libexec/heddle/llvm/bin/clang++"
expect_lacks trace /usr/lib/llvm-
expect_lacks trace /usr/lib/"$(gcc -dumpmachine)"/libLLVM
expect_status 0 env -i PATH=/usr/bin:/bin HEDDLE_DEVICE=cpu HEDDLE_CACHE_DIR="$PWD/cache" \
    unpacked/bin/heddle run "$HERE/libraries.cu" -lcublas
expect_contains stdout "mean 384"
