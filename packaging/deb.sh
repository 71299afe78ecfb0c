#!/usr/bin/env bash
# Packs a finished build as BUILD_FOLDER/heddle_VERSION_ARCHITECTURE.deb.
#
#   packaging/deb.sh BUILD_FOLDER
set -euo pipefail
umask 022

build=$(realpath "$1")
source=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if ! grep -q '^HEDDLE_LLVM_LIBRARY:FILEPATH=/usr/' "$build/CMakeCache.txt"; then
    echo "deb: $build does not use the system's LLVM, so no package could supply it" >&2
    exit 1
fi

tree=debian/heddle
cmake --install "$build" --prefix "$work/$tree/usr" >/dev/null
mv "$tree/usr/share/doc/heddle/"{LICENSE,copyright}
find "$tree/usr/share/man" -type f -exec gzip -9n {} +
mkdir "$tree/DEBIAN"
echo "activate-noawait ldconfig" >"$tree/DEBIAN/triggers"

# Precompiled headers depend on the machine's C++ library, so they are made there.
printf '#!/bin/sh\nheddle cc --precompile || true\n' >"$tree/DEBIAN/postinst"
printf '#!/bin/sh\nrm -rf /usr/lib/heddle/pch\n' >"$tree/DEBIAN/prerm"
chmod +x "$tree/DEBIAN/"{postinst,prerm}

touch debian/control
mapfile -t binaries < <(find "$tree/usr/"{bin,lib,libexec} -type f -executable)
linked=$(dpkg-shlibdeps -O --ignore-missing-info --warnings=0 "${binaries[@]}")
used=
while read -r group _ package _; do
    # What set-up would unpack privately is a dependency only if this build has the system's.
    package=${package#private:} package=${package%%+*}
    if [[ $group == use && ! -e $tree/usr/lib/heddle/private/licenses/$package ]]; then
        used+=", $package"
    fi
done <"$source/scripts/dependencies.txt"

cat >"$tree/DEBIAN/control" <<END
Package: heddle
Version: $(cat "$build/version")
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The Heddle developers} <${DEBEMAIL:-heddle@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}$used
Suggests: gdb
Section: devel
Priority: optional
Description: open CUDA toolkit for CPUs and NVIDIA GPUs
 Heddle builds unmodified CUDA programs. They run on an NVIDIA GPU where there
 is one, and on the CPU's vector units where there is none. It includes an
 nvcc-compatible compiler driver, a checker and a profiler.
END
dpkg-deb --root-owner-group --build "$tree" "$build"
