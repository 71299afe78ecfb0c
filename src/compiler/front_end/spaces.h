/* Execution spaces as nvcc has them.
 *
 * To nvcc, a space is a property of a function, checked after names are resolved. To Clang it is a
 * part of the signature, and a function of the wrong side is no candidate for a call. So while
 * Clang parses, every function that device code may call is shown to it as __host__ __device__,
 * which suits any caller. crossings.cpp then checks the calls against the spaces as written. */
#pragma once

#include "compiler/front_end/unit.h"

namespace heddle
{

enum Space { UNSPECIFIED = 0, HOST = 1, DEVICE = 2, HOST_DEVICE = HOST | DEVICE, KERNEL = 4 };

/* What the source says, in any declaration of the function or of its template. */
Space written_space(const FunctionDecl *function);
/* As that, but a plain lambda has the space of the code around it, and a plain function is the
 * host's. The compiler's own functions, and plain constexpr ones, stay unspecified. */
Space space_of(const FunctionDecl *function);
const char *space_name(Space space);
bool is_device_only(const FunctionDecl *function);
/* The function around a lambda's or a local class's member, or null. */
const FunctionDecl *enclosing_function(const Decl *decl);

/* Hears of declarations and bodies as Clang reads them. */
class Spaces
{
  public:
    explicit Spaces(Unit &unit) : unit(unit)
    {
    }

    /* Before Clang compares it with earlier declarations. */
    void declare(FunctionDecl *function);
    /* Once Clang has done so. */
    void finish_declaration();
    void finish_class(CXXRecordDecl *record);
    void show_to_host(const IdentifierInfo *name);

    /* The host pass leaves out the body of device code, as nvcc's host compiler never sees it. */
    bool skips_body(const FunctionDecl *function) const;
    /* Before code generation: takes back what was only shown to Clang. */
    void restore();

  private:
    FunctionDecl *find_earlier(FunctionDecl *function) const;
    bool specialises_template(const FunctionDecl *function) const;
    bool is_written_for_clang(const Decl *decl) const;
    void merge(FunctionDecl *function, FunctionDecl *earlier);
    void check_override(CXXMethodDecl *method, const CXXRecordDecl *base);

    Unit &unit;
    FunctionDecl *specialisation = nullptr;
    Space specialised_space = UNSPECIFIED;
};

/* Gives one declaration the attributes that show Clang this space. */
void show_space(FunctionDecl *function, Space space);
/* Clang compiles a member that is defined in its class for whichever side calls it, unless this
 * leaves it only declared. */
void drop_body(FunctionDecl *function);

/* bodies.cpp: while one lives, Clang checks a function's body without regard to sides. */
class OpenBody
{
  public:
    OpenBody(Sema &sema, FunctionDecl *function, bool may_hide_kernel);
    OpenBody(const OpenBody &) = delete;
    ~OpenBody();
    /* Needed before the body names its own kernel, to launch it. */
    void show_kernel();

    FunctionDecl *const function;

  private:
    Sema &sema;
    const bool was_inline, is_device_code;
    const TemplateSpecializationKind specialisation_kind;
    CUDAGlobalAttr *hidden_kernel = nullptr;
    DenseSet<const VarDecl *> variables_of_host;
    size_t externals_of_host;
};

/* bodies.cpp: Clang holds back some errors in __host__ __device__ functions until it knows that
 * they are compiled. This settles them by the spaces as written, before it reports any. */
void settle_deferred_diagnostics(Unit &unit);

} // namespace heddle
