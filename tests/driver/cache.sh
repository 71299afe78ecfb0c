# shellcheck shell=bash
# Whatever befalls the cache, the next run is right.
. "$HERE/driver.bash"

nvcc "$HERE/sums.cu" --cpu none -o app
entries() { find "$1" -type f | wc -l; }

wrap_assembler ""
for i in {1..8}; do
    ./app >"out.$i" 2>&1 &
done
wait
expect_equal "$(cat out.* | uniq -c | xargs)" "8 right"
expect_equal "$(entries cache)" 1
expect_equal "$(find cache -perm /077)" ""
: >assembled
expect_right ./app
expect_equal "$(cat assembled)" ""

find cache -type f -exec truncate --size=3000 {} +
expect_right ./app
expect_right ./app
expect_equal "$(wc -l <assembled)" 1

# Other code, options or another assembler make other entries.
HEDDLE_SPECIALIZE=always expect_right ./app
expect_equal "$(entries cache)" 2
wrap_assembler ": a newer version"
expect_right ./app
expect_equal "$(entries cache)" 3

# The program is killed while its assembler runs, and the assembler goes with it.
rm -r cache
mkfifo held
wrap_assembler "[ -e '$PWD/killed' ] || { : >'$PWD/killed'; exec sleep 600 >'$PWD/held'; }"
./app &
exec 3<held
kill -9 $!
expect_status 137 wait $!
expect_status 0 timeout 60 cat <&3
expect_right ./app

unset HEDDLE_ASSEMBLER
HEDDLE_CACHE_DIR=/proc/no-such-folder expect_right ./app
mkdir temporary
expect_right env -u HOME -u XDG_CACHE_HOME -u HEDDLE_CACHE_DIR TMPDIR="$PWD/temporary" ./app
expect_equal "$(entries temporary)" 1
