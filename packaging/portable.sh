#!/usr/bin/env bash
# Builds BUILD_FOLDER/heddle-VERSION-linux-MACHINE.tar.gz, which carries Clang and runs wherever it
# is unpacked. The compiler is conda-forge's, since a distribution's needs that distribution's glibc.
#
#   packaging/tarball.sh BUILD_FOLDER
set -euo pipefail

oldest_glibc=2.35
source=$(realpath "$(dirname "$0")/..")
build=$(realpath -m "$1")
work=$build/tarball
export HEDDLE_TOOLCHAIN=$work/toolchain
# These, which `heddle exec` sets, would leave a folder of this machine in the run paths.
unset LD_RUN_PATH CMAKE_TOOLCHAIN_FILE

HEDDLE_SETUP=conda "$source/scripts/setup.sh" use build
export PATH=$HEDDLE_TOOLCHAIN/bin:$PATH
cmake -S "$source" -B "$work/build" -G Ninja --log-level=WARNING \
    -DCMAKE_C_COMPILER="$HEDDLE_TOOLCHAIN/bin/clang" \
    -DHEDDLE_LLVM_CONFIG="$HEDDLE_TOOLCHAIN/bin/llvm-config"
cmake --build "$work/build"

name=heddle-$(cat "$work/build/version")-linux-$(uname -m)
tree=$work/$name
llvm=$tree/libexec/heddle/llvm
rm -rf "$tree"
cmake --install "$work/build" --prefix "$tree" >/dev/null

# carry FILE...: copies files of the toolchain, with the libraries that they load from it.
carry() {
    local file
    for file; do
        install -D "$HEDDLE_TOOLCHAIN/$file" "$llvm/$file"
        ldd "$HEDDLE_TOOLCHAIN/$file" | awk -v root="$HEDDLE_TOOLCHAIN/" \
            'index($3, root) == 1 { print $3 }' | xargs -r cp -Lu -t "$llvm/lib"
    done
}

mkdir -p "$llvm/lib" "$llvm/licenses"
carry bin/clang bin/ld.lld lib/libomp.so lib/libopenblas.so.0
ln -s clang "$llvm/bin/clang++"
cp -RL "$HEDDLE_TOOLCHAIN/lib/clang" "$llvm/lib"
find "$llvm/lib/clang" -name 'libclang_rt.*' -regextype egrep \
    ! -regex '.*/libclang_rt\.(asan|ubsan_standalone|tsan|profile|builtins)[^/]*' -delete

# Each package's record names the folder that it was unpacked in, which holds its licence.
for record in "$HEDDLE_TOOLCHAIN"/conda-meta/*.json; do
    package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
    if [ -d "$package/info/licenses" ]; then
        cp -R "$package/info/licenses" "$llvm/licenses/$(basename "$record" .json)"
    fi
done

needed=$(find "$tree" -type f -executable -exec objdump -p {} + 2>/dev/null |
    grep -oP ' GLIBC_\K[0-9.]+' | sort -V | tail -n 1) || true
if [ "$(printf '%s\n' "${needed:?}" "$oldest_glibc" | sort -V | tail -n 1)" != "$oldest_glibc" ]; then
    echo "tarball: this build needs glibc $needed, not $oldest_glibc; make it on Debian 12" >&2
    exit 1
fi

tar -C "$work" --owner=0 --group=0 -czf "$build/$name.tar.gz" "$name"
echo "tarball: wrote $build/$name.tar.gz, for glibc $needed and later"
