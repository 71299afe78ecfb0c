# Code built for a debugger goes through other passes, and must give the same results.
nvcc -w -G -DIN_RANGE -arch=sm_80 "$HERE/undefined_behaviour.cu" -o app
./app | diff - "$HERE/undefined_behaviour.out"
