#!/usr/bin/env bash
# run.bash FILE: runs the passes on the file's `; passes:` line, and gives the result to FileCheck,
# after any notes. An `; options:` line has more of the command line.
# If the file is named after a pass, as PASS.ir or PASS.MORE.ir, it must fail without that pass.
set -euo pipefail
. "$(dirname "$0")/../support/lib.bash"
assembler=${HEDDLE_BUILD:-$(dirname "$0")/../../build}/libexec/heddle/heddle-as
# Debian and conda-forge keep FileCheck in different folders of LLVM's prefix.
llvm=${LLVM_BINDIR:-$(llvm-config-22 --bindir)}
PATH=$llvm:$llvm/../libexec/llvm:$PATH
file=$1
pass=$(basename "$file" | cut -d. -f1)
passes=$(sed -n 's/^; passes: *//p' "$file")

read -ra options <<<"$(sed -n 's/^; options: *//p' "$file")"
notes=$(mktemp)
trap 'rm "$notes"' EXIT

result=$("$assembler" "$file" "${options[@]}" --passes="$passes" --verify-each --emit ir 2>"$notes") ||
    fail "$(cat "$notes")"
cat "$notes" - <<<"$result" | FileCheck "$file"
expect_equal "$("$assembler" - --passes= --emit ir <<<"$result")" "$result"

[[ ,$passes, == *,$pass,* ]] || exit 0
others=$(tr , '\n' <<<"$passes" | { grep -vx "$pass" || true; } | paste -sd,)
result=$("$assembler" "$file" "${options[@]}" --passes="$others" --emit ir 2>&1)
! FileCheck "$file" <<<"$result" 2>/dev/null || fail "$file passes without '$pass'"
