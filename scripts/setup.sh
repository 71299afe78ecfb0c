#!/usr/bin/env bash
# Installs what the named groups of dependencies.txt lack: from the system's packages where they
# include LLVM 22, else from conda-forge, else it says what to install. It removes nothing.
#
#   scripts/setup.sh GROUP...
#
# HEDDLE_SETUP=apt|conda|none chooses the source; none only reports, and conda takes from
# conda-forge whatever it has, even what the system has too.
# HEDDLE_TOOLCHAIN holds the conda environment and the private copies. It lies outside the checkout,
# which may be deleted.
set -euo pipefail
shopt -s extglob

table=$(dirname "$0")/dependencies.txt
toolchain=${HEDDLE_TOOLCHAIN:-${XDG_DATA_HOME:-${HOME:-/tmp}/.local/share}/heddle/toolchain}
PATH=$toolchain/bin:$PATH
private=$toolchain/private
sources=$toolchain/sources
groups=" $* "
apt_options=()

llvm_prefix() {
    local config
    for config in llvm-config-22 llvm-config; do
        if [[ $("$config" --version 2>/dev/null) == 22.* ]]; then
            "$config" --prefix
            return
        fi
    done
    echo /nonexistent
}

is_present() {
    local name=${1#*:}
    compgen -G "$private/${name##*/}" >/dev/null && return
    case $1 in
    program:*) command -v "$name" ;;
    header:*) [ -n "$(find {"$toolchain",/usr}/include{,/cccl}/"$name" -maxdepth 0)" ] ;;
    library:*) [ -e "$toolchain/lib/$name" ] || PATH=$PATH:/sbin ldconfig -p | grep -F "$name" ;;
    llvm:*) compgen -G "$llvm/$name" ;;
    python:*) python3 -c "import $name" ;;
    pkg-config:*) pkg-config --exists "$name" ;;
    source:*) [[ -e $sources/${name##*/} || -e /usr/lib/python3/dist-packages/$name ]] ;;
    *) return 1 ;;
    esac >/dev/null 2>&1
}

# is_satisfied PROBE CONDA_PACKAGE
is_satisfied() {
    if [[ ${HEDDLE_SETUP:-} == conda && $2 == headers:* ]]; then
        [ -e "$toolchain/${1#*:}" ]
    elif [[ ${HEDDLE_SETUP:-} == conda && $2 != - && $2 != source:* ]]; then
        compgen -G "$toolchain/conda-meta/${2%=*}-[0-9]*.json" >/dev/null
    else
        is_present "$1"
    fi
}

# Fills debian_packages and conda_packages with the names of what is missing.
find_missing() {
    local group probe debian conda llvm
    llvm=$(llvm_prefix)
    debian_packages=() conda_packages=()
    while read -r group probe debian conda; do
        if [[ -n $group && $groups == *" $group "* ]] && ! is_satisfied "$probe" "$conda"; then
            debian_packages+=("$debian")
            [[ $conda == - || " ${conda_packages[*]} " == *" $conda "* ]] || conda_packages+=("$conda")
        fi
    done <"$table"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_offers_llvm() {
    as_root apt-get "${apt_options[@]}" update -qq || true
    apt-cache "${apt_options[@]}" show llvm-22-dev >/dev/null 2>&1
}

# Debian 12 has LLVM 22 in its security suite, which a system made by debootstrap does not list.
borrow_security_suite() {
    local mirror
    # shellcheck disable=SC2016 # apt's own variable
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm')
    [ -n "$mirror" ] || return 1
    mirror=${mirror%%$'\n'*}
    echo "setup: using Debian's bookworm-security suite too, for this run only"
    suites=$(mktemp --suffix=.list)
    trap 'rm -f "$suites"' EXIT
    cat /etc/apt/sources.list >"$suites" 2>/dev/null || true
    echo "deb ${mirror%/}-security bookworm-security main" >>"$suites"
    apt_options=(-o "Dir::Etc::SourceList=$suites")
}

apt_has_llvm() {
    command -v apt-get >/dev/null || return 1
    [ "$(id -u)" = 0 ] || command -v sudo >/dev/null || return 1
    echo "setup: updating the package lists"
    apt_offers_llvm || { borrow_security_suite && apt_offers_llvm; }
}

# unpack_privately PACKAGE...: keeps their shared libraries, Clang's headers and licences.
unpack_privately() (
    echo "setup: unpacking private copies into $private: $*"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    apt-get "${apt_options[@]}" -o APT::Sandbox::User="$(id -un)" download -qq "$@"
    mkdir -p "$private/include" "$private/licenses"
    for package; do
        dpkg-deb --extract "$package"_*.deb tree
        find tree -path "*/$package/copyright" -exec cp {} "$private/licenses/$package" \;
    done
    find tree -path '*/clang/*/include/*.h' -exec cp -t "$private/include" {} +
    find tree -type f \( -name 'libomp.so*' -o -name 'libopenblas*.so' \) | while read -r library; do
        soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
        cp "$library" "$private/$soname"
        ln -sf "$soname" "$private/${soname%.so.*}.so"
    done
)

# keep_source PACKAGE TREE LICENCE: keeps the file for which the table names the unpacked package.
keep_source() {
    local probe file
    probe=$(awk -v package="source:$1" '$3 == package || $4 == package { print $2 }' "$table")
    file=$(find "$2" -path "*/${probe#source:}" -print -quit)
    echo "setup: keeping ${file##*/} from $1 in $sources"
    mkdir -p "$sources"
    cp "$3" "$sources/${file##*/}.license"
    cp "$file" "$sources"
}

# take_source_from_apt PACKAGE
take_source_from_apt() (
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    (cd "$work" && apt-get "${apt_options[@]}" -o APT::Sandbox::User="$(id -un)" download -qq "$1") &&
        dpkg-deb --extract "$work/$1"_*.deb "$work/tree" &&
        keep_source "$1" "$work/tree" "$work/tree/usr/share/doc/$1/copyright"
)

# take_source_from_conda PROGRAM PACKAGE
take_source_from_conda() (
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    CONDA_PKGS_DIRS=$work/packages "$1" create --yes --quiet --no-deps --download-only \
        --prefix "$work/unused" --override-channels --channel conda-forge "$2" || return
    licence=$(find "$work" -path "*/$2-*/info/licenses/LICENSE*" -print -quit)
    [ -n "$licence" ] && keep_source "$2" "${licence%/info/licenses/*}" "$licence"
)

# take_headers_from_conda PROGRAM PACKAGE
take_headers_from_conda() (
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    "$1" create --yes --quiet --no-deps --prefix "$work/alone" --override-channels \
        --channel conda-forge "$2" || return
    [ -d "$work/alone/include" ] && mkdir -p "$toolchain" && cp -RL "$work/alone/include" "$toolchain"
)

install_with_apt() {
    local package shared=() unshared=()
    for package in "${debian_packages[@]}"; do
        if [[ $package == private:* ]]; then
            IFS=+ read -ra names <<<"${package#private:}"
            unshared+=("${names[@]}")
        elif [[ $package == source:* ]]; then
            take_source_from_apt "${package#source:}" || return
        else
            shared+=("$package")
        fi
    done
    if [ ${#shared[@]} -gt 0 ]; then
        echo "setup: installing with apt: ${shared[*]}"
        as_root env DEBIAN_FRONTEND=noninteractive apt-get "${apt_options[@]}" install -y -qq \
            --no-remove --no-upgrade --no-install-recommends "${shared[@]}" || return
    fi
    [ ${#unshared[@]} -eq 0 ] || unpack_privately "${unshared[@]}"
}

# link_unless_taken PROGRAM NAME
link_unless_taken() {
    [ -e "$toolchain/bin/$2" ] || ln -s "$1" "$toolchain/bin/$2"
}

# install_with_conda PACKAGE...
install_with_conda() {
    local program package packages=()
    program=$(type -P micromamba mamba conda | head -n 1) || true
    [ -n "$program" ] || return 0
    for package; do
        if [[ $package == source:* ]]; then
            take_source_from_conda "$program" "${package#source:}" || true
        elif [[ $package == headers:* ]]; then
            take_headers_from_conda "$program" "${package#headers:}" || true
        else
            packages+=("$package")
        fi
    done
    set -- "${packages[@]}"
    [ $# -gt 0 ] || return 0
    # `create` would empty a folder that holds other files; with this record it is an environment.
    mkdir -p "$toolchain/conda-meta"
    touch "$toolchain/conda-meta/history"
    echo "setup: installing from conda-forge into $toolchain: $*"
    "$program" install --yes --quiet --freeze-installed --prefix "$toolchain" \
        --override-channels --channel conda-forge "$@" || return
    # Debian's names. The packages that would give the first two also replace the C library.
    if [ -e "$toolchain/bin/clang-22" ]; then
        link_unless_taken clang-22 clang
        link_unless_taken clang-22 clang++
        link_unless_taken llvm-config llvm-config-22
    fi
}

# Debian's Thrust and CUB serve programs below C++17, so a current CCCL comes after them, and is
# welcome but not required.
finish_if_complete() {
    find_missing
    [ ${#debian_packages[@]} -eq 0 ] || return 0
    if [[ $groups == *" use "* && ${HEDDLE_SETUP:-auto} == @(auto|conda) ]] &&
        [ ! -d "$toolchain/include/cccl" ]; then
        install_with_conda cccl=3 || echo "setup: going on without CCCL 3" >&2
    fi
    exit 0
}

finish_if_complete

case ${HEDDLE_SETUP:-auto} in
none) ;;
conda) install_with_conda "${conda_packages[@]}" ;;
apt) if apt_has_llvm; then install_with_apt || true; fi ;;
auto) { apt_has_llvm && install_with_apt; } || install_with_conda "${conda_packages[@]}" ;;
*)
    echo "setup: HEDDLE_SETUP is '$HEDDLE_SETUP'; it must be apt, conda or none" >&2
    exit 2
    ;;
esac

finish_if_complete
debian_packages=("${debian_packages[@]#*:}")
conda_packages=("${conda_packages[@]/@(source|headers):*/}")
cat >&2 <<END
setup: dependencies are missing. Install them in either way, then try again.
  Debian 12 or later, or Ubuntu with the packages of https://apt.llvm.org:
    sudo apt-get install ${debian_packages[*]//+lib/ lib}
  Any Linux, without root: put micromamba or conda on PATH, and make will run
    micromamba create --prefix $toolchain --channel conda-forge ${conda_packages[*]}
END
exit 1
