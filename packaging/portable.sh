#!/usr/bin/env bash
# Builds BUILD_FOLDER/portable/heddle, an installation that carries Clang and runs wherever it is
# put. The tarball and the wheel hold it. BUILD_FOLDER/portable/glibc names the glibc that it needs.
# The compiler is conda-forge's, since a distribution's needs that distribution's glibc.
#
#   packaging/portable.sh BUILD_FOLDER
set -euo pipefail

source=$(realpath "$(dirname "$0")/..")
work=$(realpath -m "$1")/portable
tree=$work/heddle
llvm=$tree/libexec/heddle/llvm
# CMake makes a run path relative if it leads into its build folder, so the toolchain goes there.
export HEDDLE_TOOLCHAIN=$work/toolchain
# These, which `heddle exec` sets, would leave a folder of this machine in the run paths.
unset LD_RUN_PATH CMAKE_TOOLCHAIN_FILE

build() {
    HEDDLE_SETUP=conda "$source/scripts/setup.sh" use build
    export PATH=$HEDDLE_TOOLCHAIN/bin:$PATH
    cmake -S "$source" -B "$work" -G Ninja --log-level=WARNING -DHEDDLE_PRIVATE=OFF \
        -DCMAKE_C_COMPILER="$HEDDLE_TOOLCHAIN/bin/clang" \
        -DHEDDLE_LLVM_CONFIG="$HEDDLE_TOOLCHAIN/bin/llvm-config"
    cmake --build "$work"
    rm -rf "$tree"
    cmake --install "$work" --prefix "$tree" >/dev/null
}

# carry FILE...: copies files of the toolchain, with the libraries that they load from it.
carry() {
    local file
    for file; do
        install -D "$HEDDLE_TOOLCHAIN/$file" "$llvm/$file"
        ldd "$HEDDLE_TOOLCHAIN/$file" | awk -v root="$HEDDLE_TOOLCHAIN/" \
            'index($3, root) == 1 { print $3 }' | xargs -r cp -Lu -t "$llvm/lib"
    done
}

carry_toolchain() {
    mkdir -p "$llvm/lib"
    carry bin/{clang,ld.lld,llvm-addr2line} lib/{libomp.so,libopenblas.so.0}
    ln -s clang "$llvm/bin/clang++"
    # Our libraries look for OpenBLAS there.
    ln -sT ../../libexec/heddle/llvm/lib "$tree/lib/heddle/private"
    strip --strip-unneeded "$llvm"/bin/* "$llvm"/lib/*.so*
    cp -RL "$HEDDLE_TOOLCHAIN/lib/clang" "$llvm/lib"
    find "$llvm/lib/clang" -name 'lib*_rt*' -regextype egrep \
        ! -regex '.*/libclang_rt\.(asan|ubsan_standalone|tsan|profile|builtins)[^/]*' -delete
    find "$llvm/lib/clang" \( -name '*.a' -o -name '*.so' \) -exec strip --strip-debug {} +
}

# Each package's record names the folder that it was unpacked in, which holds its licence.
carry_licences() {
    local record package
    for record in "$HEDDLE_TOOLCHAIN"/conda-meta/*.json; do
        package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
        if [ -d "$package/info/licenses" ]; then
            cp -R "$package/info/licenses" "$tree/share/doc/heddle/licenses/$(basename "$record" .json)"
        fi
    done
}

# objdump fails on the scripts among these files.
needed_glibc() {
    { find "$tree" -type f \( -executable -o -name '*.so*' \) -exec objdump -p {} + 2>/dev/null || true; } |
        grep -oP ' GLIBC_\K[0-9]+\.[0-9]+' | sort -V | tail -n 1
}

build
carry_toolchain
carry_licences
needed_glibc >"$work/glibc"
