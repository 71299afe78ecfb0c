# heddle run passes on arguments, input and status, and builds again exactly when it must.
. "$HERE/cc.bash"

export HEDDLE_CACHE_DIR=$PWD/cache
echo '#define VALUE 1' >value.h
cat >app.cu <<'END'
#include <stdio.h>
#include "value.h"
__global__ void show(int c) { printf("%d %c\n", VALUE, c); }
int main(int count, char **words)
{
    show<<<1, 1>>>(getchar());
    cudaDeviceSynchronize();
    return count > 1 ? atoi(words[1]) : 0;
}
END
touch -d '1 minute ago' app.cu value.h
expect_prints "1 a" "$HEDDLE" run app.cu <<<a
expect_status 3 strace -f -qq -e trace=execve -o trace "$HEDDLE" run app.cu -- 3 <<<b
expect_equal "$(cat stdout)" "1 b"
expect_lacks trace clang

echo '#define VALUE 2' >value.h
expect_prints "2 c" "$HEDDLE" run app.cu <<<c
expect_equal "$(echo *)" "app.cu cache stderr stdout trace value.h"

# So must a header that appears earlier on the search path, or where __has_include looked.
mkdir -p early late/sub
echo '#define FOUND "late"' | tee late/quoted.h >late/sub/angled.h
cat >search.c <<'END'
#include <stdio.h>
#include "quoted.h"
static const char *quoted = FOUND;
#undef FOUND
#include <sub/angled.h>
int main(void)
{
    printf("%s %s", quoted, FOUND);
#if __has_include(<optional.h>)
    printf(" optional");
#endif
}
END
search() { "$HEDDLE" run -Iearly -Ilate search.c; }
expect_prints "late late" search
mkdir early/sub
echo '#define FOUND "early"' >early/sub/angled.h
expect_prints "late early" search
echo '#define FOUND "beside"' >quoted.h
expect_prints "beside early" search
touch late/optional.h
expect_prints "beside early optional" search
touch early/unrelated.h
expect_status 0 strace -f -qq -e trace=execve -o trace "$HEDDLE" run -Iearly -Ilate search.c
expect_lacks trace clang
rm late/optional.h
expect_prints "beside early" search

# The precompiled prelude gives way to a header that replaces one of its own.
printf '#include_next <assert.h>\n#define REPLACED 7\n' >early/assert.h
echo 'int main() { return REPLACED; }' >replaced.cu
expect_status 7 "$HEDDLE" run -Iearly replaced.cu
expect_status 7 env CPATH="$PWD/early" "$HEDDLE" run replaced.cu
