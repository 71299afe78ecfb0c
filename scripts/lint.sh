#!/usr/bin/env bash
# Checks the format and runs the linters on every tracked file, reporting all before it fails.
#
#   scripts/lint.sh BUILD_FOLDER
set -euo pipefail

build=$(realpath "$1")
cd -P "$(dirname "$0")/.."
llvm=$("$(type -P llvm-config-22 llvm-config | head -n 1)" --bindir)
venv=$build/lint-venv
status=0

if ! cmp -s scripts/lint-requirements.txt "$venv/requirements.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt
    cp scripts/lint-requirements.txt "$venv/requirements.txt"
fi

# check COMMAND... < NUL-separated files
check() {
    xargs -0 -r "$@" || status=1
}

files() {
    git ls-files -z -- "$@"
}

bench_scripts() {
    git grep -lz '^#!/usr/bin/env python3' -- bench
}

# clang-tidy needs a file's flags, so it sees what the build compiles. It skips a file that has
# passed since its object was last made, which the build does whenever a header changes.
untidied_files() {
    local object file
    sed -n 's/^ *"command": .* -o \([^ ]*\) -c .*/\1/p; s/^ *"file": "\(.*\)",\{0,1\}$/\1/p' \
        "$build/compile_commands.json" | while read -r object && read -r file; do
        local stamp=$build/tidied/${file#"$PWD"/}
        [[ $file == "$build"/* || ($stamp -nt $build/$object && $stamp -nt .clang-tidy) ]] ||
            printf '%s\0' "${file#"$PWD"/}"
    done | sort -zu
}

# shellcheck disable=SC2317 # xargs calls it
tidy() {
    "$llvm/clang-tidy" --quiet -p "$build" "$1" && install -D /dev/null "$build/tidied/$1"
}
export -f tidy
export llvm build

echo "lint: clang-format"
check "$llvm/clang-format" --dry-run --Werror < <(files {src,tests,examples}/'*.[ch]' 'src/compiler/front_end/*.cpp' 'python/*.cpp' 'python/*.h')
echo "lint: ruff and mypy"
check "$venv/bin/ruff" check --quiet < <(files '*.py' && bench_scripts)
check "$venv/bin/ruff" format --quiet --diff < <(files '*.py' && bench_scripts)
mypy=("$venv/bin/mypy" --no-error-summary --scripts-are-modules --cache-dir "$build/mypy")
check "${mypy[@]}" < <(files '*.py')
check "${mypy[@]}" < <(bench_scripts)
echo "lint: shellcheck"
check shellcheck --shell=bash --exclude=SC1091 < <(files '*.sh' '*.bash' .ci/run ':!tests/corpus')
echo "lint: clang-tidy"
check -P "${JOBS:-$(nproc)}" -n 1 bash -c 'tidy "$@"' - < <(untidied_files)
# The front end is compiled as one file, which includes the others.
check "$llvm/clang-tidy" --quiet -p "$build" --config-file=.clang-tidy \
    --checks=-bugprone-suspicious-include < <(find "$build/src/compiler" -name 'unity_*.cxx' -print0)
exit "$status"
