# With nothing installed and no way to install, the set-up names the packages.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

mkdir bin
for tool in bash dirname head id cat find grep mkdir touch mktemp rm; do
    ln -s "$(type -P $tool)" bin
done
setup() {
    env -i PATH="$PWD/bin" HOME="$PWD" "$HEDDLE_SOURCE/scripts/setup.sh" "$@"
}

expect_status 1 setup use build
expect_contains stderr "sudo apt-get install g++ clang-22 lld-22"
expect_contains stderr "llvmdev=22"
expect_lacks stderr shellcheck

# Where there is conda but no apt, it asks conda-forge, and no other channel.
printf '#!%s\necho "$*" >>%s\n' "$BASH" "$PWD/asked" >bin/conda
chmod +x bin/conda
expect_status 1 setup build
expect_contains stdout "installing from conda-forge"
expect_contains asked "--override-channels --channel conda-forge cmake ninja llvmdev=22"

# With apt, it removes nothing, and installs neither libomp nor OpenBLAS: it unpacks them.
need dpkg-deb objdump
rm bin/conda asked
for tool in env cp ln awk dpkg-deb tar objdump true; do
    ln -s "$(type -P $tool)" bin
done
ln -s "$(type -P true)" bin/apt-cache
ln -s "$(type -P env)" bin/sudo

# offer PACKAGE FILE [SONAME]
offer() {
    mkdir -p "$1/DEBIAN" "$1/$(dirname "$2")" offered
    printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: t\nDescription: t\n' "$1" \
        >"$1/DEBIAN/control"
    gcc -shared -x c /dev/null -Wl,-soname,"${3-none}" -o "$1/$2"
    dpkg-deb -Znone --build "$1" offered >/dev/null
}
offer libomp-22-dev usr/lib/llvm-22/lib/clang/22/include/omp.h
offer libomp5-19 usr/lib/libomp.so.5 libomp.so.5
offer libopenblas0-pthread usr/lib/libopenblasp-r0.3.so libopenblas.so.0
cat >bin/apt-get <<END
#!$BASH
echo "\$*" >>$PWD/asked
[[ \$* != *download* ]] || cp $PWD/offered/* .
END
chmod +x bin/apt-get

expect_status 1 setup use
grep '^install' asked >installed
expect_contains installed "--no-remove"
expect_contains installed clang-22
expect_lacks installed libomp
expect_lacks installed openblas
private=.local/share/heddle/toolchain/private
expect_status 0 ls $private/{libomp.so,include/omp.h}

# The next time, it is content with its copies.
rm asked
expect_status 1 setup use
expect_lacks asked download
expect_lacks stderr libomp
