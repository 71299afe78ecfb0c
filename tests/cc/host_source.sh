# -cuda makes a file that a plain C++ compiler turns into the object.
. "$HERE/cc.bash"

write_hello
cat >>hello.cu <<'END'
#include <string>
static std::string greeting = "what?\?!";
static struct Early { Early() { try { throw greeting; } catch (std::string s) { puts(s.c_str()); } } } early;
END
expect_prints "" nvcc -cuda -g hello.cu
g++ -g -O2 -std=c++11 hello.cu.cpp.ii -lcudart -o app
expect_prints $'what??!\nhello from 750' ./app

expect_prints "" nvcc --cuda -rdc=true -O2 hello.cu -o named.cpp
g++ -c named.cpp
expect_prints $'what??!\nhello from 750' nvcc named.o -run
expect_refusal "-cuda needs CUDA source" -- nvcc -cuda named.cpp
