# The samples' helper headers are found wherever a Makefile looks, unless the project has its own.
. "$HERE/cc.bash"

cat >app.cu <<'END'
#include <cufft.h>
#include <helper_cuda.h>
#include <helper_functions.h>
#include <helper_math.h>
#ifdef __CUDACC__
__global__
#endif
void vectors()
{
    float3 a = make_float3(make_int3(1, 2, 2)), c = cross(a, make_float3(make_float2(0, 1)));
    c += 6 / a - 1;
    int2 i = clamp(make_int2(-a.x * 9, 9), -3, 4) * min(make_int2(2), make_int2(1, 5));
    float3 r = reflect(a, normalize(make_float3(0, 4, 0)));
    printf("%g, %g %g %g, %d %d, %.3f, %g %g %g\n", length(a), c.x, c.y, c.z, i.x, i.y, r.y,
           lerp(a, -a, 0.25f).z, smoothstep(0, 4, 1), fracf(make_float4(a / 8, -0.25f)).w);
}
int main(int argc, char **argv)
{
    const char **words = (const char **)argv;
    findCudaDevice(argc, words);
    char *name;
    getCmdLineArgumentString(argc, words, "name", &name);
    printf("%d %d %d %g %s\n", checkCmdLineFlag(argc, words, "quiet"), checkCmdLineFlag(argc, words, "qui"),
           getCmdLineArgumentInt(argc, words, "size"), getCmdLineArgumentFloat(argc, words, "scale"), name);
#ifdef __CUDACC__
    vectors<<<1, 1>>>();
#else
    vectors();
#endif
    getLastCudaError("vectors");
    checkCudaErrors(cudaDeviceSynchronize());

    StopWatchInterface *timer = NULL;
    sdkCreateTimer(&timer);
    for (int i = 0; i < 2; i++)
        sdkStartTimer(&timer), sdkStopTimer(&timer);
    assert(sdkGetTimerValue(&timer) == 2 * sdkGetAverageTimerValue(&timer));
    sdkResetTimer(&timer);
    assert(sdkGetTimerValue(&timer) == 0 && sdkDeleteTimer(&timer) && !timer);

    float *pixels = NULL, near[] = {0, 0.21f}, *read = NULL;
    unsigned width, height, count;
    assert(sdkLoadPGM(sdkFindFilePath("in.pgm", argv[0]), &pixels, &width, &height) && width == 2 && height == 1);
    assert(compareData(pixels, near, 2, 0.02f, 0) && !compareData(pixels, near, 2, 0.001f, 0));
    assert(sdkCompareL2fe(pixels, near, 2, 0.06f) && !sdkCompareL2fe(pixels, near, 2, 0.04f));
    assert(sdkSavePGM("out.pgm", pixels, 2, 1) && sdkComparePGM("out.pgm", "data/in.pgm", 0, 0, false));
    assert(sdkWriteFile("n.txt", near, 2, 0.f, false) && sdkReadFile("n.txt", &read, &count, false) && read[1] == near[1]);
    fflush(stdout);
    checkCudaErrors(CUFFT_INVALID_PLAN);
}
END
mkdir data
printf 'P5\n# two pixels\n2 1\n255\n\000\063' >data/in.pgm
nvcc -I../../common/inc app.cu -o app
g++ -Wall -Wextra -Wno-deprecated -Werror -I"$CUDA_HOME/samples/common/inc" -x c++ app.cu -lcudart -o by_gxx
for program in app by_gxx; do
    expect_status 1 env HEDDLE_DEVICE=cpu "./$program" --QUIET -size=3 --size=12 scale=0.5 --name=x
    expect_equal "$(cat stdout)" 'GPU Device 0: "Ampere" with compute capability 8.0

1 0 12 0.5 x
3, 3 2 3, -3 8, -2.000, 1 0.15625 0.75'
    expect_contains stderr 'code=1(CUFFT_INVALID_PLAN) "CUFFT_INVALID_PLAN"'
done

mkdir own
echo '#define OWN' >own/helper_cuda.h
printf '#include <helper_cuda.h>\n#ifndef OWN\n#error ours won\n#endif\n' >own.cpp
expect_prints "" nvcc -isystem own -c own.cpp
expect_prints "" g++ -isystem own -c own.cpp
