/* Calls from one execution space to another, judged as nvcc 13 judges them:
 *
 *     caller               callee      verdict
 *     __device__           host        error, if the caller is compiled for the device
 *     __host__ __device__  host        warning, likewise; the call fails if it runs
 *     host, or both        __device__  error; but in a template's instance it only fails if it runs
 *
 * A constexpr function serves both sides, with a warning where nvcc would need an option. */
#include "compiler/front_end/references.h"
#include "compiler/front_end/spaces.h"

namespace heddle
{

constexpr int MOST_CALLERS_SHOWN = 8;

static std::string quoted_name(const FunctionDecl *function)
{
    return isLambdaCallOperator(function) ? "lambda"
                                          : "function '" + function->getNameAsString() + "'";
}

static std::string describe_call(const FunctionDecl *caller, Space from, const FunctionDecl *callee)
{
    return "the " + std::string(space_name(from)) + " " + quoted_name(caller) + " calls the " +
           space_name(space_of(callee)) + " " + quoted_name(callee);
}

/* nvcc has device versions of these. Of <cmath>'s templates, which promote, it has only pow. */
static bool is_known_to_nvcc(const Unit &unit, const FunctionDecl *function)
{
    StringRef path = unit.file_of(function), header = llvm::sys::path::filename(path);
    if (!unit.is_in_system_header(function))
        return false;
    std::string name = function->getNameAsString();
    if (header == "cmath")
        return !function->getPrimaryTemplate() || name == "pow";
    return path.starts_with(unit.settings.own_headers) || header == "std_abs.h" ||
           header == "initializer_list" || name == "move" || name == "forward";
}

/* Clang's own <algorithm> and <complex> put parts of the C++ library on the device. */
static bool is_host_code_to_nvcc(const Unit &unit, const FunctionDecl *function)
{
    bool is_clangs = function->isInStdNamespace() && unit.file_of(function).contains("/lib/clang/");
    bool is_plain = space_of(function) == UNSPECIFIED && function->isUserProvided() &&
                    !function->isImplicit() && !isLambdaCallOperator(function);
    return (is_clangs || is_plain) && !is_known_to_nvcc(unit, function);
}

static void warn_of_constexpr(Unit &unit, const Reference &call)
{
    const char *start = unit.is_device() ? "device code calls the constexpr host "
                                         : "host code calls the constexpr __device__ ";
    unit.diagnostics.warn(call.place, start + quoted_name(call.function) +
                                          "; nvcc 13 needs --expt-relaxed-constexpr for this");
}

namespace
{

/* Follows the calls from each kernel, and then from the other functions that are compiled. */
class DeviceWalk
{
  public:
    explicit DeviceWalk(Unit &unit) : unit(unit)
    {
    }

    void from(const FunctionDecl *root)
    {
        reach({root, space_of(root), nullptr, {}});
        for (; next < visits.size(); next++) {
            References references = references_in(visits[next].function);
            for (const Reference &reference : references.functions)
                follow(visits[next], reference);
            for (const DeclRefExpr *constant : references.constants_in_memory)
                check_constant(visits[next], constant);
        }
    }

  private:
    struct Visit {
        const FunctionDecl *function;
        Space space;
        const Visit *caller;
        SourceLocation call;
    };

    void reach(Visit visit)
    {
        if (visit.function->hasBody(visit.function) &&
            unit.reached.insert(visit.function->getCanonicalDecl()).second)
            visits.push_back(visit);
    }

    void follow(const Visit &caller, const Reference &reference)
    {
        const FunctionDecl *callee = reference.function;
        if (reference.kind == Reference::LAUNCH &&
            !unit.sema.getLangOpts().GPURelocatableDeviceCode)
            return refuse(caller, reference, "device code launches a kernel", ADVICE_NEEDS_RDC);
        bool is_on_device = unit.sema.CUDA().IdentifyTarget(callee) != CUDAFunctionTarget::Host;
        if (is_on_device && reference.kind == Reference::CALL)
            check_known_to_nvcc(caller, reference);
        if (reference.is_folded && reference.kind == Reference::CALL)
            return;
        if (is_on_device)
            reach({callee, space_when_called(callee, caller), &caller, reference.place});
        else if (reference.kind != Reference::VIRTUAL && !reference.is_folded)
            cross(caller, reference);
    }

    static Space space_when_called(const FunctionDecl *callee, const Visit &caller)
    {
        if (!callee->isUserProvided() || callee->isImplicit())
            return caller.space == KERNEL ? DEVICE : caller.space;
        /* Only a lambda of the host's gets this far. */
        return space_of(callee) == HOST ? DEVICE : space_of(callee);
    }

    void check_known_to_nvcc(const Visit &caller, const Reference &call)
    {
        bool is_allowed = call.function->isConsteval() ||
                          (call.function->isConstexpr() && unit.settings.relaxed_constexpr);
        bool is_users_device_code =
            is_device_only(caller.function) && !unit.is_in_system_header(caller.function);
        if (is_allowed || !is_users_device_code || !is_host_code_to_nvcc(unit, call.function))
            return;
        bool is_first = warned.insert(call.function->getLocation()).second;
        if (!is_first)
            return;
        if (call.function->isConstexpr())
            return warn_of_constexpr(unit, call);
        unit.diagnostics.warn_nvcc_refuses(call.place, "device code calls the C++ library's " +
                                                           quoted_name(call.function));
    }

    /* Clang gives the device a copy of each of the host's constants. nvcc only folds their values.
     */
    void check_constant(const Visit &user, const DeclRefExpr *use)
    {
        const auto *constant = cast<VarDecl>(use->getDecl());
        bool is_hosts = unit.sema.CUDA().IdentifyTarget(constant) == SemaCUDA::CVT_Both &&
                        !constant->hasAttr<CUDADeviceAttr>();
        bool is_users_device_code =
            written_space(user.function) && !unit.is_in_system_header(user.function);
        if (!is_hosts || !is_users_device_code || unit.settings.default_device)
            return;
        bool is_first = warned.insert(constant->getLocation()).second;
        if (is_first)
            unit.diagnostics.warn_nvcc_refuses(
                use->getLocation(), "device code needs the address of the host's constant '" +
                                        constant->getName() + "'");
    }

    bool is_unchecked(const FunctionDecl *function) const
    {
        const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
        return llvm::any_of((pattern ? pattern : function)->redecls(), [&](const Decl *decl) {
            return unit.unchecked.contains(decl->getLocation());
        });
    }

    void cross(const Visit &caller, const Reference &call)
    {
        const FunctionDecl *callee = call.function;
        unit.unavailable.insert(callee->getCanonicalDecl());
        if (caller.space == UNSPECIFIED || is_unchecked(caller.function))
            return;
        std::string text = describe_call(caller.function, caller.space, callee);
        if (unit.file_of(callee).starts_with(unit.settings.own_headers))
            return call_runtime(caller, call, text);
        if (caller.space != HOST_DEVICE || unit.settings.crossings_are_errors)
            return refuse(caller, call, text, advice_on_host_call(call));
        if (!warned.insert(call.place).second)
            return;
        unit.diagnostics.warn(call.place, text + "; on a device, that call fails");
        show_callers(caller);
    }

    /* nvcc declares the runtime API for the device too, and defines it only with -rdc. */
    void call_runtime(const Visit &caller, const Reference &call, const std::string &text)
    {
        const Visit *root = &caller;
        while (root->caller)
            root = root->caller;
        if (root->space == KERNEL && caller.space != HOST_DEVICE)
            refuse(
                caller, call, text,
                "a kernel may call only a part of the runtime API, and only with -rdc=true; most "
                "programs make such calls on the host");
    }

    const char *advice_on_host_call(const Reference &call) const
    {
        bool is_stream = unit.is_in_system_header(call.function) &&
                         unit.file_of(call.function).contains("ostream");
        return is_stream ? ADVICE_NO_STREAMS : ADVICE_DEVICE_CALLS_HOST;
    }

    void refuse(const Visit &caller, const Reference &call, const Twine &text, const char *advice)
    {
        if (!warned.insert(call.place).second)
            return;
        unit.diagnostics.error(call.place, text);
        show_callers(caller);
        unit.diagnostics.help(advice);
    }

    /* The nearest callers, and any farther ones that are the program's own. */
    void show_callers(const Visit &first)
    {
        int shown = 0;
        for (const Visit *visit = &first; visit->caller; visit = visit->caller) {
            const FunctionDecl *caller = visit->caller->function;
            if (shown++ < MOST_CALLERS_SHOWN || !unit.is_in_system_header(caller))
                unit.diagnostics.note(visit->call, "called by the " + quoted_name(caller));
        }
    }

    Unit &unit;
    std::deque<Visit> visits;
    size_t next = 0;
    DenseSet<SourceLocation> warned;
};

} // namespace

static bool is_always_compiled(const FunctionDecl *function)
{
    return !isDiscardableGVALinkage(function->getASTContext().GetGVALinkageForFunction(function));
}

static void check_device_code(Unit &unit)
{
    DeviceWalk walk(unit);
    std::vector<const FunctionDecl *> others;
    for_each_function(unit, [&](FunctionDecl *function) {
        if (function->isDependentContext() || !function->doesThisDeclarationHaveABody())
            return;
        if (written_space(function) == KERNEL)
            walk.from(function);
        else if (function->hasAttr<CUDADeviceAttr>() && is_always_compiled(function))
            others.push_back(function);
    });
    for (const FunctionDecl *function : others)
        walk.from(function);
    for (const Decl *function : unit.unavailable)
        drop_body(const_cast<FunctionDecl *>(cast<FunctionDecl>(function)));

    for (const auto &[function, place, what] : unit.if_reached) {
        bool is_checked =
            !function->isTemplated() || unit.instantiated.contains(function->getCanonicalDecl());
        bool is_exempt = function->isConstexpr() || function->isTemplateInstantiation() ||
                         unit.is_in_system_header(function);
        if (written_space(function) == HOST_DEVICE && is_checked && !is_exempt)
            unit.diagnostics.warn_nvcc_refuses(
                place, Twine("a __host__ __device__ function uses ") + what);
    }
}

static void check_host_call(Unit &unit, const FunctionDecl *caller, const Reference &call)
{
    const FunctionDecl *callee = call.function;
    Space from = space_of(caller);
    bool is_instance = caller->isTemplateInstantiation();
    if (callee->isTemplated() || (caller->isTemplated() && callee->isTemplateInstantiation()))
        return; /* nvcc resolves it only in the template's instances */
    if (callee->isConstexpr()) {
        if (!unit.settings.relaxed_constexpr && from == HOST && !is_instance &&
            !isLambdaCallOperator(callee))
            warn_of_constexpr(unit, call);
        if (!isLambdaCallOperator(callee))
            return;
    }
    std::string text = describe_call(caller, from, callee);
    bool is_compiled =
        !caller->isDependentContext() && (caller->isUsed() || is_always_compiled(caller));
    if (is_instance) {
        if (from == HOST)
            unit.diagnostics.warn(call.place, text + "; on the host, that call fails");
    } else if (is_compiled || (from == HOST && !caller->isDependentContext())) {
        unit.diagnostics.error(call.place, text);
        unit.diagnostics.help(ADVICE_HOST_CALLS_DEVICE);
    } else {
        unit.diagnostics.warn_nvcc_refuses(call.place, text);
    }
}

static void check_host_code(Unit &unit)
{
    for_each_function(unit, [&](FunctionDecl *caller) {
        if (!(space_of(caller) & HOST) || !caller->doesThisDeclarationHaveABody() ||
            unit.is_in_system_header(caller))
            return;
        for (const Reference &reference : references_in(caller).functions) {
            if (reference.kind == Reference::CALL && written_space(reference.function) == DEVICE)
                check_host_call(unit, caller, reference);
        }
    });
}

void check_crossings(Unit &unit)
{
    if (unit.is_device())
        check_device_code(unit);
    else
        check_host_code(unit);
}

} // namespace heddle
