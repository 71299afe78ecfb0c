/* Shuffles whose pattern is known only at run time. LLVM makes a fixed shuffle of each of these
 * once it knows the sources. */
#include "assembler/codegen/emitter.h"

enum { AVX2_LANES = 8, AVX512_LANES = 16 };

static Ref permute_avx512(const Emitter *e, Ref values, Ref sources)
{
    unsigned registers = vector_length(values) / AVX512_LANES;
    Ref low = subvector(e, values, 0, AVX512_LANES), results[WARP_SIZE / AVX512_LANES];
    Ref high = subvector(e, values, (registers - 1) * AVX512_LANES, AVX512_LANES);
    for (unsigned i = 0; i < registers; i++)
        results[i] =
            intrinsic(e, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0,
                      (Ref[]){low, subvector(e, sources, i * AVX512_LANES, AVX512_LANES), high}, 3);
    return concatenate(e, results, registers);
}

static Ref permute_avx2(const Emitter *e, Ref values, Ref sources)
{
    unsigned lanes = vector_length(values);
    Ref results[WARP_SIZE / AVX2_LANES];
    for (unsigned i = 0; i < lanes / AVX2_LANES; i++) {
        Ref wanted = subvector(e, sources, i * AVX2_LANES, AVX2_LANES);
        for (unsigned from = 0; from < lanes; from += AVX2_LANES) {
            Ref moved = intrinsic(e, "llvm.x86.avx2.permd", NULL, 0,
                                  (Ref[]){subvector(e, values, from, AVX2_LANES), wanted}, 2);
            results[i] = from ? choose(e, compare(e, LLVMIntSGE, wanted, const_like(wanted, from)),
                                       moved, results[i])
                              : moved;
        }
    }
    return concatenate(e, results, lanes / AVX2_LANES);
}

static Ref permute_by_lane(const Emitter *e, Ref values, Ref sources)
{
    Ref result = values;
    for (unsigned lane = 0; lane < vector_length(values); lane++) {
        Ref source = LLVMBuildExtractElement(e->builder, sources, const_i32(e, lane), "");
        result = LLVMBuildInsertElement(e->builder, result,
                                        LLVMBuildExtractElement(e->builder, values, source, ""),
                                        const_i32(e, lane), "");
    }
    return result;
}

Ref permute(const Emitter *e, Ref values, Ref sources)
{
    bool is_words = LLVMTypeOf(values) == LLVMTypeOf(sources);
    if (is_words && e->options->cpu == CUBIN_CPU_X86_64_V4)
        return permute_avx512(e, values, sources);
    if (is_words && e->options->cpu == CUBIN_CPU_X86_64_V3)
        return permute_avx2(e, values, sources);
    return permute_by_lane(e, values, sources);
}

Ref look_up(const Emitter *e, Ref values, Ref sources)
{
    unsigned lanes = vector_length(values);
    if (e->options->cpu == CUBIN_CPU_X86_64_V4 && lanes == AVX512_LANES)
        return intrinsic(e, "llvm.x86.avx512.permvar.si.512", NULL, 0, (Ref[]){values, sources}, 2);
    return permute(e, values, binary_imm(e, LLVMAnd, sources, lanes - 1));
}
