# A source gives the same program however it was saved, and whatever it is called.
. "$HERE/cc.bash"

cat >clean <<'END'
// 向量加法
#define LAUNCH(kernel) \
    kernel<<<1, 1>>>()
namespace NAME {
__global__ void show() { printf("line %d: %d\n", __LINE__, 6 * 7); }
static int shown = (LAUNCH(show), cudaDeviceSynchronize());
}
END
declare -A forms=(
    [bom]='1s/^/\xef\xbb\xbf/'
    [crlf]='s/$/\r/'
    [latin1]='1s|.*|// d\xe9j\xe0 vu|'
    [gbk_ending_in_backslash]='1s|.*|// \xcf\xf2\xc1\xbf\xd5\x5c|'
    [no_break_spaces]='2,3s/ /\xc2\xa0/g'
    [latin1_no_break_spaces]='3s/ /\xa0/g'
    [ideographic_spaces]='3s/ /\xe3\x80\x80/g'
    [zero_width_spaces]='5s/void/\xe2\x80\x8bvoid/'
    [space_after_backslash]='2s/$/ /'
)
for form in "${!forms[@]}"; do
    LC_ALL=C sed "${forms[$form]}" clean >"$form.cuh"
done
iconv -f UTF-8 -t GBK clean >gbk.cuh
iconv -f UTF-8 -t UTF-16BE clean >utf16be.cuh
iconv -f UTF-8 -t UTF-16 crlf.cuh >utf16.cuh
head -c -1 clean >no_final_newline.cuh
tr '\n' '\r' <clean >old_mac.cuh
count=0
echo '#include <stdio.h>' >all
for header in *.cuh; do
    printf '#define NAME %s\n#include "%s"\n#undef NAME\n#undef LAUNCH\n' "${header%.*}" "$header"
    count=$((count + 1))
done >>all
echo 'int main() {}' >>all
iconv -f UTF-8 -t UTF-16 all >all.cu
expect_prints "$(yes "line 5: 42" | head -n $count)" nvcc all.cu -run -Xcompiler -Wno-backslash-newline-escape

# shellcheck disable=SC2016 # the name must reach no shell
folder='课程 1, "a" & '\''b'\'' $(touch pwned) `touch pwned`; #%s\n'
mkdir "$folder" "$folder/tmp"
write_hello "$folder/hello, 世界.cuh"
echo '#include <hello, 世界.cuh>' >"$folder/$folder.cu"
expect_prints "hello from 750" env TMPDIR="$PWD/$folder/tmp" \
    nvcc -I "$folder" "$folder/$folder.cu" -rdc=true -MD -odir "$folder" -o "$folder/$folder" -run
expect_prints "hello from 750" "$HEDDLE" run -I "$folder" "$folder/$folder.cu"
expect_equal "$(find . -name pwned)" ""
