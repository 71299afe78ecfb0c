#!/usr/bin/env bash
# Turns SciPy's arrays poly.npy and vinit.npy, in the current folder, into C initialisers.
set -euo pipefail

header_bytes=128

# convert NAME LAYOUT
convert() {
    if ! head -c $header_bytes "$1.npy" | grep -qaF "{'descr': '<i8', 'fortran_order': $2, }"; then
        echo "$0: SciPy's $1.npy is not laid out as sobol.c expects" >&2
        exit 1
    fi
    od -An -v -t u8 -j $header_bytes "$1.npy" | sed 's/ *\([0-9][0-9]*\)/\1,/g' >"$1.inc"
}

convert poly "False, 'shape': (21201,)"
convert vinit "True, 'shape': (21201, 18)"
