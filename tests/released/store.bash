#!/usr/bin/env bash
# Stores what a release makes of program.cu, as tests/released/VERSION.tar.xz. Run it on x86-64, with
# that release installed in a folder whose name may be seen by anyone.
#
#   tests/released/store.bash HEDDLE
set -euo pipefail
heddle=$(realpath "$1") here=$(realpath "$(dirname "$0")")
version=$("$heddle" --version | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here/program.cu" .

cc() {
    "$heddle" cc --extended-lambda -O2 --cpu x86-64 program.cu "$@"
}
cc -o program
cc -c -o program.o
cc -rdc=true -o relocatable
cc -dc -o relocatable.o
cc -fatbin -o program.fatbin
cc -cubin -o program.cubin
HEDDLE_DEVICE=cpu "$heddle" prof --analysis-metrics -o trace.json ./program
rm program.cu
tar --owner=0 --group=0 -cJf "$here/$version.tar.xz" -- *
