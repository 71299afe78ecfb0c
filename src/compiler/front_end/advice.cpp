/* For the errors that learners meet: the rule, and the mend. */
#include "compiler/front_end/diagnostics.h"

extern "C" {
#include "compiler/driver/advice.h"
#include "compiler/fixups/characters.h"
}

namespace heddle
{

const char ADVICE_HOST_CALLS_DEVICE[] =
    "host code cannot call a __device__ function; call it from a kernel, or mark it __host__ "
    "__device__ so that it is compiled for both";
const char ADVICE_DEVICE_CALLS_HOST[] =
    "device code cannot call a host function; mark the function __device__, or __host__ "
    "__device__ if both sides use it. The C++ library's containers and streams are host-only";
const char ADVICE_NO_STREAMS[] =
    "C++ streams such as std::cout exist only on the host; print from device code with printf";
const char ADVICE_NEEDS_RDC[] =
    "a kernel may launch a kernel only in relocatable device code; compile with -rdc=true";

/* A row applies if the error or a note on it has one of the identities, and its line has `code`. */
struct Advice {
    std::vector<unsigned> ids;
    const char *code, *text;
};

static const Advice advice_rows[] = {
    {{diag::err_kern_type_not_void_return},
     "",
     "a kernel cannot return a value; make it void and write the result through a pointer to "
     "device memory"},
    {{diag::err_kern_is_nonstatic_method},
     "",
     "a kernel cannot be a member function; define it outside the class and pass the object as an "
     "argument"},
    {{diag::err_attributes_are_not_compatible},
     "__global__",
     "__global__ cannot be combined with __device__ or __host__; keep __global__ alone for a "
     "kernel, or drop it for a function that is called"},
    {{diag::err_global_call_not_config},
     "",
     "a kernel is launched, not called; write kernel<<<blocks, threads>>>(arguments)"},
    {{diag::err_kern_call_not_global_function},
     "",
     "only a kernel can be launched with <<< >>>; mark the function __global__, or call it without "
     "the brackets"},
    {{diag::err_cuda_device_kernel_launch_not_supported,
      diag::err_cuda_device_kernel_launch_require_rdc},
     "",
     ADVICE_NEEDS_RDC},
    {{diag::err_ref_bad_target, diag::note_ovl_candidate_bad_target}, "", ADVICE_HOST_CALLS_DEVICE},
    {{diag::err_typecheck_call_too_few_args, diag::note_ovl_candidate_arity},
     "cudaMemcpy(",
     "cudaMemcpy(to, from, bytes, direction) needs a direction: cudaMemcpyHostToDevice, "
     "cudaMemcpyDeviceToHost or cudaMemcpyDeviceToDevice"},
    {{diag::err_shared_var_init},
     "",
     "shared memory cannot have an initial value; let one thread assign it, then call "
     "__syncthreads()"},
    {{diag::err_cuda_vla, diag::err_vla_decl_has_static_storage},
     "__shared__",
     "a __shared__ array needs a constant size; or write 'extern __shared__ T name[];' and give "
     "its bytes as the launch's third argument"},
    {{diag::err_dynamic_var_init},
     "",
     "no constructor or function runs for a device variable; give it constants and an empty "
     "constructor, or set it from the host with cudaMemcpyToSymbol"},
    {{diag::err_invalid_utf8},
     "",
     "outside comments and strings, only ASCII is safe; save the file as UTF-8 to see the "
     "character"},
};

/* In many fonts, and to text recognition, a capital I is a small l or a 1. */
static std::string advise_on_unknown_name(StringRef name)
{
    for (StringRef stem : {"thread", "block"}) {
        for (StringRef letter : {"l", "1", "i"}) {
            if (name == (stem + letter + "dx").str())
                return ("the name is " + stem + "Idx, with a capital I as in 'Index', not '" +
                        letter + "'")
                    .str();
        }
    }
    if (name == "__global__")
        return "CUDA source must be named .cu, or follow '-x cu'";
    if (name == "_global_" || name == "_device_")
        return ("qualifiers have two underscores on each side: _" + name + "_").str();
    return "";
}

static const char *advise_on_host_variable(StringRef name)
{
    if (name == "cout" || name == "cerr")
        return ADVICE_NO_STREAMS;
    return "device code cannot use a host variable; pass it as an argument, or declare it "
           "__device__, __constant__ or __managed__";
}

/* NAME<<...>>( with too few brackets on one side or both. */
static bool has_short_launch(StringRef line)
{
    std::string packed = line.str();
    llvm::erase(packed, ' ');
    size_t open = packed.find("<<"), close = packed.rfind(">>(");
    if (open == std::string::npos || close == std::string::npos || packed.find(',', open) > close)
        return false;
    return packed[open + 2] != '<' || packed[close - 1] != '>';
}

static std::string advise_in_c(const Report &error, StringRef line)
{
    Arena arena = {};
    const char *text = error.id == diag::err_pp_file_not_found
                           ? advice_for_header(&arena, error.name.c_str())
                           : characters_explain_lookalike(&arena, line.str().c_str());
    std::string advice = text ? text : "";
    arena_free(&arena);
    return advice;
}

static bool has_identity(const Report &error, ArrayRef<unsigned> ids)
{
    return is_contained(ids, error.id) ||
           llvm::any_of(error.notes, [&](const Note &note) { return is_contained(ids, note.id); });
}

std::string advice_for(const Report &error, StringRef line)
{
    static const unsigned unknown_name[] = {
        diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
        diag::err_unknown_typename, diag::err_unknown_typename_suggest};
    std::string advice = advise_in_c(error, line);
    if (advice.empty() && is_contained(unknown_name, error.id))
        advice = advise_on_unknown_name(error.name);
    if (!advice.empty())
        return advice;
    if (has_short_launch(line))
        return "a launch has three angle brackets on each side: kernel<<<blocks, "
               "threads>>>(arguments)";
    if (error.id == diag::err_ref_bad_target && error.names_variable)
        return advise_on_host_variable(error.name);
    /* Code generation has one identity for all that it cannot do. */
    if (error.name == "non-scalar arg to printf")
        return "printf takes only numbers and pointers; print a struct's members, and convert a "
               "half with __half2float";
    for (const Advice &row : advice_rows) {
        if (has_identity(error, row.ids) && line.contains(row.code))
            return row.text;
    }
    return "";
}

} // namespace heddle
