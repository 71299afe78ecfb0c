/* One parse of one CUDA source for one side, and the steps that act on it. */
#pragma once

#include "compiler/front_end/diagnostics.h"
#include "compiler/front_end/tokens.h"

namespace heddle
{

struct Repair;

/* What parses of this source have learnt for the next one. */
struct Repairs {
    std::vector<Repair> edits;
    std::vector<std::string> headers; /* to be read before the source */
};

/* Something that a function uses, which is an error only if the function runs on a device. */
struct HostOnlyUse {
    const FunctionDecl *function;
    SourceLocation place;
    const char *what;
};

struct Unit {
    const Settings &settings;
    Sema &sema;
    Diagnostics &diagnostics;
    Tokens tokens;

    /* Each function that was declared in the source or defined from a template. */
    std::vector<FunctionDecl *> functions;
    DenseSet<const Decl *> instantiated; /* the templates of the latter, by first declaration */
    DenseSet<const Decl *> reached;      /* by device code; likewise */
    DenseSet<const Decl *> unavailable;  /* host functions among those */
    DenseSet<SourceLocation> unchecked;  /* declarations after `#pragma nv_exec_check_disable` */
    DenseSet<SourceLocation> delayed;    /* names of templates to parse only when instantiated */
    DenseSet<SourceLocation>
        unevaluated;              /* names of functions in the operand of decltype or sizeof */
    DenseSet<StringRef> included; /* of the headers that only our prelude has */
    std::vector<HostOnlyUse> if_reached;
    bool has_text_operands = false;

    bool is_device() const
    {
        return sema.getLangOpts().CUDAIsDevice;
    }
    bool is_in_system_header(const Decl *decl) const
    {
        return sema.getSourceManager().isInSystemHeader(decl->getLocation());
    }
    StringRef file_of(const Decl *decl) const
    {
        const SourceManager &sources = sema.getSourceManager();
        return sources.getFilename(sources.getExpansionLoc(decl->getLocation()));
    }
};

/* spellings.cpp: edits that the tokens alone decide. */
void normalise_spellings(Unit &unit);

/* repairs.cpp: edits that depend on what names mean, and so on Clang's diagnostics. */

/* Identifies a token in any parse of the source, by where it was written and where expanded. */
struct TokenKey {
    std::string file;
    unsigned expansion_offset, spelling_offset;
    bool operator==(const TokenKey &) const = default;
};
struct Repair {
    size_t rule;
    TokenKey token;
    std::string error; /* as it was printed */
};
void repairs_apply(Unit &unit, const Repairs &repairs);
/* Adds what would cure this parse's errors, and returns whether any of it is new. */
bool repairs_find(Unit &unit, Repairs &repairs);

/* rewrites.cpp: each edits at the token of an error, or returns false if the tokens do not fit. */
using Rewrite = bool(Tokens &tokens, const Token *at);
Rewrite rewrite_sized_extern_shared, rewrite_legacy_reference, rewrite_needless_template,
    rewrite_missing_template, rewrite_missing_global, rewrite_untagged_class,
    rewrite_void_arithmetic, rewrite_long_shift, rewrite_narrow_pointer_cast,
    rewrite_pointer_against_zero, rewrite_initialised_vla, rewrite_static_member_access,
    rewrite_guide_for_device, rewrite_enum_out_of_range, rewrite_constant_string_call,
    rewrite_bad_unroll, rewrite_nested_template, rewrite_division_by_zero, rewrite_friend_kernel,
    rewrite_old_null_pointer, rewrite_pointer_to_vla, rewrite_restricted_parameters;

/* implied_headers.cpp: the header that declares the name which an error misses, if nvcc would have
 * included it; or null. */
const char *implied_header(const Unit &unit, const Report &error);

/* leniency.cpp: drops or downgrades the diagnostics that nvcc and GCC would not give. */
void forgive(Unit &unit);

/* crossings.cpp: checks each reference from one execution space to another. */
void check_crossings(Unit &unit);
/* extensions.cpp: for the device's side, after that. */
void warn_of_extensions(Unit &unit);
/* missing_includes.cpp: the first hears of each #include; the second is for the device's side. */
void note_include(Unit &unit, SourceLocation place, StringRef name, StringRef path);
void warn_of_missing_includes(Unit &unit);
/* stubs.cpp: defines the functions of the other side that the module calls, to fail if they run. */
void define_stubs(const Unit &unit, CodeGenerator &generator);

/* abi.cpp: the first gives the device the host's long double; call it before the preprocessor is
 * made. The second makes kernels and device variables hidden symbols of the host's module. */
void match_host_layouts(CompilerInstance &compiler);
void hide_device_entities(CodeGenerator &generator);

/* casts.cpp: makes an access through a cast as aligned as the type that it is cast to. */
void trust_cast_alignment(Unit &unit);

/* inline_ptx.cpp: pastes the operands with the constraint "C" into their instructions. */
void paste_text_operands(Unit &unit);
/* What spellings.cpp makes of that constraint, as Clang takes any operand for this one. */
constexpr StringRef TEXT_CONSTRAINT = "X";

/* printf.cpp: lets device code pass small structures to printf. */
void cast_printf_arguments(Unit &unit);

/* Calls `visit` on each function of the unit, and on each lambda and local class's member in it. */
void for_each_function(const Unit &unit, llvm::function_ref<void(FunctionDecl *)> visit);

/* parse.cpp: makes LLVM IR of a CUDA source, unless it adds to `repairs` and sets `again`. */
std::unique_ptr<FrontendAction> make_cuda_action(const Settings &settings, Diagnostics &diagnostics,
                                                 Repairs &repairs, bool &again);

/* files.cpp: the disk, with each source in UTF-8 and with plain blanks. */
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_decoding_file_system(const Settings &settings);

/* gcc_version.cpp: gives __GNUC__ the installed GCC's version, outside the toolchain's headers. */
void show_gcc_version(CompilerInstance &compiler, const Settings &settings);
/* Adds, last, the folder of the headers that come with GCC, such as <quadmath.h>. */
void search_gcc_headers(HeaderSearchOptions &search);

} // namespace heddle
