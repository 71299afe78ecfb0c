# shellcheck source=tests/support/lib.bash
# Real programs' IR reads back as the same text, and assembles to the same code as their PTX.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
assembler=$HEDDLE_BUILD/libexec/heddle/heddle-as

# The text does not say which line a constant came from, so line tables are left out.
code_of() {
    "$assembler" "$@" --emit llvm | sed -E '/^![0-9]+ = /d; s/, !dbg ![0-9]+//; s/![0-9]+/!/g'
}

while read -r program options; do
    read -ra options <<<"$options"
    [ -e "${program#*/}.ptx" ] || nvcc -arch=sm_80 -ptx "$HEDDLE_SOURCE/tests/corpus/$program.cu"
    ptx=${program#*/}.ptx
    "$assembler" "$ptx" "${options[@]}" --passes= --emit ir -o first.ir
    "$assembler" "$ptx" "${options[@]}" --emit ir -o last.ir
    code_of "$ptx" "${options[@]}" >wanted.ll
    expect_contains wanted.ll define
    for text in first.ir last.ir; do
        "$assembler" $text --passes= --emit ir | diff $text - || fail "$program: $text changes"
        code_of $text | diff wanted.ll - || fail "$program: $text gives other code"
    done
done <<'END'
language/function_pointers_and_recursion
language/function_pointers_and_recursion --hooks check
language/variable_spaces -g
warp/spin_lock_within_warp --block 64 --hooks profile
apps/tiled_matmul --block 16,16
END

# The pipeline can be taken up again after any pass.
"$assembler" "$ptx" --block 16,16 --print-after=all --emit ir -o last.ir 2>stages
csplit --quiet --elide-empty-files --prefix=stage- stages '/^; after /' '{*}'
expect_contains stage-00 "; after inline"
for stage in stage-*; do
    "$assembler" "$stage" --emit ir | grep -E '^ +(plan|place|assume) ' >plans
    grep -E '^ +(plan|place|assume) ' last.ir | diff - plans || fail "$(head -n 1 "$stage")"
done

while IFS='|' read -r options message; do
    read -ra options <<<"$options"
    expect_status 1 "$assembler" "${options[@]}" -o out
    expect_contains stderr "$message"
done <<END
$ptx --passes=ssa,tidy|there is no pass 'tidy'
$ptx --passes=simplify|since it needs SSA form: run 'ssa' first
$ptx --passes=ssa,lower|since it needs the stage 'placed', not 'source'
$ptx --passes=ssa|give '--emit ir'
last.ir --block 32|block=16,16,1', not 'module
last.ir --hooks check|hooks=check'
END
