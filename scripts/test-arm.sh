#!/usr/bin/env bash
# Cross-builds Heddle for 64-bit Arm into BUILD_FOLDER/arm, and runs cases there under qemu-user.
#
#   scripts/test-arm.sh BUILD_FOLDER [CASE_OR_FOLDER...]
set -euo pipefail

source=$(realpath "$(dirname "$0")/..")
native=$(realpath "$1")
arm=$native/arm
sysroot=$arm/sysroot
jobs=${JOBS:-$(nproc)}
shift
[ $# -gt 0 ] || set -- "$source"/tests/corpus/{basics,warp}

# Debian's Arm packages of LLVM's and Clang's libraries and all that they need, unpacked without installing them.
unpack_llvm() {
    local state=$arm/apt package
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends libllvm22 libclang-cpp22
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$sysroot.part"
    done
    mv "$sysroot.part" "$sysroot"
    rm -r "$state"
}

[ -d "$sysroot" ] || unpack_llvm
cmake -S "$source" -B "$arm/build" -G Ninja --log-level=WARNING \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu \
    -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined \
    -DHEDDLE_CLANG_LIBRARY="$(echo "$sysroot"/usr/lib/aarch64-linux-gnu/libclang-cpp.so.22*)" \
    -DHEDDLE_LLVM_LIBRARY="$(echo "$sysroot"/usr/lib/aarch64-linux-gnu/libLLVM.so.22*)"
cmake --build "$arm/build" --parallel "$jobs"
qemu=(qemu-aarch64 -L "$sysroot")

# Emulating LLVM is slow, so the cases use the native assembler, once the two are seen to agree.
assembler=libexec/heddle/heddle-as
"$native/bin/heddle" cc -ptx "$source/examples/04_sum.cu" -o "$arm/sum.ptx"
cmp <("${qemu[@]}" "$arm/build/$assembler" "$arm/sum.ptx" --emit asm -o - || echo failed) \
    <("$native/$assembler" "$arm/sum.ptx" --cpu arm64 --emit asm -o -)
cmake --install "$arm/build" --prefix "$arm/tree" >/dev/null
cp --remove-destination "$native/$assembler" "$arm/tree/$assembler"

HEDDLE_BUILD=$native "$source/tests/support/cases.py" run --jobs "$jobs" \
    --flags "-ccbin aarch64-linux-gnu-g++ -L'$arm/tree/lib/heddle/cuda/lib64'" \
    --launcher "${qemu[*]@Q} -E LD_LIBRARY_PATH='$arm/tree/lib'" "$@"
