# Each phase's product, and its default name.
. "$HERE/cc.bash"

write_hello
echo '#define FROM_HEADER 7' >'my header.h'
printf '#include "my header.h"\nint a = FROM_HEADER, b = GIVEN, c = GONE, d = __CUDA_ARCH__;\n' >text.cu
expect_status 0 nvcc -E -DGIVEN=8,GONE=9 -UGONE -arch=sm_80 text.cu
expect_contains stdout "int a = 7, b = 8, c = GONE, d = 800;"

mkdir user system
echo 'user_header' >user/one.h
echo 'system_header' >system/two.h
echo 'forced_header' >three.h
printf '#include <one.h>\n#include <two.h>\n#include "my header.h"\n' >text.cpp
expect_status 0 nvcc --preprocess -Iuser -isystem system -include three.h text.cpp
expect_equal "$(grep -x '.*_header' stdout | xargs)" "forced_header user_header system_header"

expect_status 0 nvcc -M -Iuser -isystem system text.cpp
expect_contains stdout "text.o"
expect_contains stdout 'my\ header.h'
expect_contains stdout system/two.h
expect_prints "" nvcc -MM -MP -MT goal -MF rule -Iuser -isystem system text.cpp
expect_contains rule "goal"
expect_contains rule "user/one.h:"
expect_lacks rule two.h

expect_prints "" nvcc -ptx hello.cu
expect_contains hello.ptx ".entry _Z5hellov"
expect_prints "" nvcc -cubin hello.ptx
expect_equal "$(head -c 4 hello.cubin)" $'\x7fELF'
mkdir results
expect_prints "" nvcc -fatbin -odir results hello.cu
expect_equal "$(images results/hello.fatbin)" "ptx compute_75,cpu-cubin compute_75"

# A header that only the device pass reads is a dependency too.
printf '#ifdef __CUDA_ARCH__\n#include "my header.h"\n#endif\n' >>hello.cu
expect_prints "" nvcc -c -MD hello.cu
expect_contains hello.d 'my\ header.h'
expect_prints "" nvcc -lib hello.o -o libhello.a
expect_equal "$(ar t libhello.a)" hello.o
expect_prints "hello from 750" nvcc -L. -lhello -run
expect_prints "hello from 750" ./a.out

# CUDA, C and C++ on one command line; and CUDA under another name, in a shared library.
sed 's/int main/extern "C" int greet/' hello.cu >greet.cpp
expect_prints "" nvcc -x cu -shared greet.cpp -o libgreet.so
echo 'int greet(void); int in_c(void) { int class = greet(); return class; }' >plain.c
echo 'extern "C" int in_c(); int in_cxx() { return in_c(); }' >plain.cpp
echo $'#include <stdio.h>\nint in_cxx(); int main(int, char **v) { puts(v[1]), puts(v[2]); return in_cxx(); }' >main.cu
expect_prints $'one\ntwo\nhello from 750' \
    nvcc main.cu plain.c plain.cpp libgreet.so -Xlinker -rpath,"$PWD" -run -run-args one,two

# The driver API finds a static variable by its name in the source.
echo 'static __constant__ int table[4]; __global__ void read(int *p) { *p = table[*p]; }' >static.cu
nvcc -ptx static.cu
expect_contains static.ptx ' table[16]'
