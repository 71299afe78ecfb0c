# shellcheck shell=bash
# The device as a guest in the program's process.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu
ulimit -c 0

nvcc "$HERE/process.cu" -o app
nvcc -shared -Xcompiler -fPIC "$HERE/plugin.cu" -o plugin.so

for scenario in threads forks plugin flat_memory idles reads_before_a_large_array; do
    expect_status 0 ./app $scenario
    expect_equal "$(cat stderr)" ""
done
expect_status 0 ./app own_handler
expect_status 0 ./app reset_after_fault
expect_status 0 ./app late_fault
expect_status 0 ./app prints_a_wild_string
expect_contains stderr "thread (3,0,0) of block (0,0,0): 0x40"
expect_status 130 ./app interrupted
BOOKENDS=1 expect_status 0 ./app compute
expect_equal "$(xargs <stdout)" "constructed compute destroyed"

expect_status 139 ./app host_reads_device_memory
expect_contains stderr "heddle: host code dereferenced the device pointer"
expect_contains stderr "byte 12 of an allocation of 400"
expect_status 139 ./app host_crashes
expect_lacks stderr heddle

expect_status 0 ./app never_waits
expect_contains stderr "without waiting for count("
expect_status 0 ./app never_asks
expect_contains stderr "the launch of count(unsigned int*) failed"
HEDDLE_CPU_DEVICES=2 expect_status 0 ./app forgets_peer_access
expect_contains stderr "is memory of device 0, and device 1 has not been given that access"
HEDDLE_QUIET=1 expect_status 0 ./app never_asks
expect_equal "$(cat stderr)" ""

expect_status 0 ./app out_of_memory
HEDDLE_CPU_MEMORY=64M expect_status 0 ./app out_of_memory
expect_contains stdout "64 MiB of 64"

# A locale whose decimal point is a comma. localedef warns of the categories that it lacks.
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n' >comma.def
localedef -c -i comma.def ./comma >/dev/null 2>&1 || true
LOCPATH=$PWD LANG=C LC_ALL='' LC_NUMERIC=comma expect_status 0 ./app rounding_and_locale
expect_contains stdout 0.333

expect_equal "$(./app four_million_lines | grep -c 'fills some memory$')" 4000000

# Ranks on one host divide its cores, unless the user has chosen.
cores=$(env -u HEDDLE_THREADS ./app workers | cut -d' ' -f1)
expect_equal "$(env -u HEDDLE_THREADS OMPI_COMM_WORLD_LOCAL_SIZE="$cores" ./app workers)" "1 workers"
expect_equal "$(env -u HEDDLE_THREADS MPI_LOCALNRANKS=4096 ./app workers)" "1 workers"
expect_equal "$(HEDDLE_THREADS=3 OMPI_COMM_WORLD_LOCAL_SIZE=2 ./app workers)" "3 workers"

for setting in HEDDLE_THREADS=0 HEDDLE_CPU_DEVICES=many HEDDLE_CPU_MEMORY=lots HEDDLE_SCHEDULE=odd \
    HEDDLE_SPECIALIZE=maybe; do
    expect_status 1 env $setting ./app compute
    expect_contains stderr "heddle: ${setting%=*} is '${setting#*=}'; set it to"
done
