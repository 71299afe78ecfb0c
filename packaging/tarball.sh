#!/usr/bin/env bash
# Builds BUILD_FOLDER/heddle-VERSION-linux-MACHINE.tar.gz, which carries Clang and runs wherever it
# is unpacked.
#
#   packaging/tarball.sh BUILD_FOLDER
set -euo pipefail

oldest_glibc=2.35
build=$(realpath -m "$1")
work=$build/portable
"$(dirname "$0")/portable.sh" "$build"

needed=$(cat "$work/glibc")
if [ "$(printf '%s\n' "$needed" "$oldest_glibc" | sort -V | tail -n 1)" != "$oldest_glibc" ]; then
    echo "tarball: this build needs glibc $needed, not $oldest_glibc; make it on Debian 12" >&2
    exit 1
fi

name=heddle-$(cat "$work/version")-linux-$(uname -m)
tar -C "$work" --owner=0 --group=0 --transform "s/^heddle/$name/S" -czf "$build/$name.tar.gz" heddle
echo "tarball: wrote $build/$name.tar.gz, for glibc $needed and later"
