# A repeated compilation comes from the cache, and without a compiler so does one made elsewhere.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

cat >show.c <<'END'
#include <nvrtc.h>
#include <stdio.h>
int main(int count, char **words)
{
    static char text[1 << 16];
    nvrtcProgram program;
    nvrtcCreateProgram(&program, "#include \"name.h\"\n__device__ int NAME;", 0, 0, 0, 0);
    nvrtcResult result = nvrtcCompileProgram(program, count - 1, (const char **)words + 1);
    (result ? nvrtcGetProgramLog : nvrtcGetPTX)(program, text);
    puts(text);
    return result != NVRTC_SUCCESS;
}
END
gcc show.c -lnvrtc -o show
export HEDDLE_CACHE_DIR=$PWD/cache
echo '#define NAME first' >name.h
touch -d '1 minute ago' name.h
expect_status 0 ./show
expect_status 0 strace -f -qq -e trace=execve -o trace ./show
expect_contains stdout first
expect_lacks trace heddle-rtc

echo '#define NAME second' >name.h
expect_status 0 ./show
expect_contains stdout second

# A header that appears earlier on the search path is read.
mkdir -p search/{early,late}
echo '#define NAME late' >search/late/name.h
(cd search && expect_status 0 ../show -Iearly -Ilate && expect_contains stdout " late")
echo '#define NAME early' >search/early/name.h
(cd search && expect_status 0 ../show -Iearly -Ilate && expect_contains stdout " early")

mkdir -p elsewhere/lib
cp -a cache show elsewhere
cp "$HEDDLE_BUILD/lib/libheddle-nvrtc.so.1" elsewhere/lib
cd elsewhere || exit
export HEDDLE_CACHE_DIR=$PWD/cache LD_LIBRARY_PATH=$PWD/lib
expect_status 0 ./show
expect_contains stdout second
expect_status 1 ./show -DOTHER
expect_contains stdout "answers only from the cache"
echo '#define NAME second' >name.h
expect_status 0 ./show
echo '#define NAME third' >name.h
expect_status 1 ./show
