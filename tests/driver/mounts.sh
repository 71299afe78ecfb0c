# shellcheck shell=bash
# File systems as containers have them, made in a mount namespace of the test's own.
. "$HERE/driver.bash"

if [ "${1-}" != inside ]; then
    need unshare
    mkdir cache temporary
    unshare --map-root-user --mount mount -t tmpfs none cache 2>/dev/null ||
        skip "this user cannot make a mount namespace"
    nvcc "$HERE/sums.cu" --cpu none -o app
    exec unshare --map-root-user --mount bash -eu "$0" inside
fi

mount -t tmpfs -o size=64m,noexec none /dev/shm
mount -t tmpfs -o noexec none temporary
mount -t tmpfs -o noexec,mode=700 none cache
export TMPDIR=$PWD/temporary
expect_right ./app 1 300000 # 110 MiB of managed memory
wrap_assembler ""
expect_right ./app
expect_right ./app
expect_equal "$(wc -l <assembled)" 1

mount -o remount,ro cache
mount -o remount,ro temporary
HEDDLE_SPECIALIZE=always expect_right ./app

mount -t tmpfs -o size=4k,mode=700 none cache
head -c 4096 /dev/zero >cache/filler
expect_right ./app
expect_equal "$(find cache -type f)" cache/filler

# A cgroup's limit, as the kernel would show it.
mount -t tmpfs none /sys/fs/cgroup
echo $((256 << 20)) >/sys/fs/cgroup/memory.max
expect_right ./app 1 300000
expect_status 0 ./app 1 1000000
expect_contains stderr "more than this machine has free"

# In version 1, page cache that a group below has filled can be reclaimed too.
mount -t tmpfs none /sys/fs/cgroup
echo $((256 << 20)) | tee /sys/fs/cgroup/memory.{limit,usage}_in_bytes >/dev/null
printf 'inactive_file 0\nactive_file 0\n' >/sys/fs/cgroup/memory.stat
expect_status 0 ./app 1 300000
expect_contains stderr "more than this machine has free"
printf 'total_inactive_file %d\ntotal_active_file %d\n' $((120 << 20)) $((120 << 20)) \
    >>/sys/fs/cgroup/memory.stat
expect_right ./app 1 300000
