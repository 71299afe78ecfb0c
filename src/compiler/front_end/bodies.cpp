/* Clang refuses a call to the other side at once in a kernel, and in any function that it is sure
 * to compile. In an inline __host__ __device__ function it resolves the call as plain C++ does, and
 * defers its complaint. So that is what each function is shown as, while its body is read. */
#include "compiler/front_end/spaces.h"

namespace heddle
{

static void set_specialisation_kind(FunctionDecl *function, TemplateSpecializationKind kind)
{
    if (auto *info = function->getTemplateSpecializationInfo())
        info->setTemplateSpecializationKind(kind);
    else if (auto *member = function->getMemberSpecializationInfo())
        member->setTemplateSpecializationKind(kind);
}

OpenBody::OpenBody(Sema &sema, FunctionDecl *function, bool may_hide_kernel)
    : function(function), sema(sema), was_inline(function->isInlined()),
      is_device_code(sema.getLangOpts().CUDAIsDevice && is_device_only(function)),
      specialisation_kind(function->getTemplateSpecializationKind()),
      externals_of_host(sema.Context.CUDAExternalDeviceDeclODRUsedByHost.size())
{
    if (is_device_code)
        std::swap(variables_of_host, sema.Context.CUDADeviceVarODRUsedByHost);
    if (space_of(function) == HOST)
        return;
    function->setImplicitlyInline();
    if (specialisation_kind == TSK_ExplicitInstantiationDefinition)
        set_specialisation_kind(function, TSK_ImplicitInstantiation);
    if (may_hide_kernel && is_device_code &&
        (hidden_kernel = function->getAttr<CUDAGlobalAttr>())) {
        function->dropAttr<CUDAGlobalAttr>();
        show_space(function, DEVICE);
    }
}

void OpenBody::show_kernel()
{
    if (!hidden_kernel)
        return;
    show_space(function, UNSPECIFIED);
    function->addAttr(std::exchange(hidden_kernel, nullptr));
}

OpenBody::~OpenBody()
{
    show_kernel();
    function->setImplicitlyInline(was_inline);
    if (specialisation_kind == TSK_ExplicitInstantiationDefinition)
        set_specialisation_kind(function, specialisation_kind);
    if (!is_device_code)
        return;
    /* Clang took the variables of this body for ones that the host uses too, which it must keep. */
    std::swap(variables_of_host, sema.Context.CUDADeviceVarODRUsedByHost);
    while (sema.Context.CUDAExternalDeviceDeclODRUsedByHost.size() > externals_of_host)
        sema.Context.CUDAExternalDeviceDeclODRUsedByHost.pop_back();
}

static bool is_about_variable(const PartialDiagnostic &deferred)
{
    return deferred.getDiagID() == diag::err_ref_bad_target &&
           deferred.getStorage()->DiagArgumentsVal[1] != 0;
}

/* crossings.cpp checks the calls. A constexpr function's paths that only the host can take, such
 * as one that throws or reads a host variable, become stubs. */
static bool is_checked_later(const FunctionDecl *function, const PartialDiagnostic &deferred)
{
    bool is_for_both = space_of(function) == UNSPECIFIED;
    if (deferred.getDiagID() == diag::err_cuda_device_exceptions)
        return is_for_both;
    if (is_about_variable(deferred))
        return is_for_both && function->isUserProvided() && !isLambdaCallOperator(function);
    return deferred.getDiagID() == diag::err_ref_bad_target;
}

/* Clang has put the space that it was shown into these. */
static void name_true_space(const FunctionDecl *function, PartialDiagnostic &deferred)
{
    static const std::pair<unsigned, int> space_arguments[] = {
        {diag::err_cuda_vla, 0},
        {diag::err_cuda_device_exceptions, 1},
        {diag::err_ref_bad_target, 3}};
    CUDAFunctionTarget target =
        space_of(function) == KERNEL ? CUDAFunctionTarget::Global : CUDAFunctionTarget::Device;
    for (auto [id, argument] : space_arguments) {
        if (deferred.getDiagID() == id && is_device_only(function))
            deferred.getStorage()->DiagArgumentsVal[argument] = uint64_t(target);
    }
}

static void drop_with_notes(Sema &sema, const FunctionDecl *function,
                            std::vector<PartialDiagnosticAt> &deferred)
{
    bool drops = false;
    llvm::erase_if(deferred, [&](const PartialDiagnosticAt &each) {
        if (!sema.Diags.getDiagnosticIDs()->isNote(each.second.getDiagID()))
            drops = is_checked_later(function, each.second);
        return drops;
    });
}

static void report_now(Sema &sema, std::vector<PartialDiagnosticAt> &deferred)
{
    for (const auto &[place, each] : std::exchange(deferred, {}))
        each.Emit(sema.Diags.Report(place, each.getDiagID()));
}

/* An error in a template's own text would leave a hole in its instances. */
static bool spoils_instances(const Unit &unit, const FunctionDecl *function,
                             ArrayRef<PartialDiagnosticAt> deferred)
{
    auto is_plain_error = [&](const PartialDiagnosticAt &each) {
        const DiagnosticIDs &ids = *unit.sema.Diags.getDiagnosticIDs();
        unsigned id = each.second.getDiagID();
        return ids.isDeferrable(id) && ids.isDefaultMappingAsError(id);
    };
    return written_space(function) && unit.instantiated.contains(function->getCanonicalDecl()) &&
           llvm::any_of(deferred, is_plain_error);
}

void settle_deferred_diagnostics(Unit &unit)
{
    for_each_function(unit, [&](FunctionDecl *function) {
        auto found = unit.sema.DeviceDeferredDiags.find(function);
        if (found == unit.sema.DeviceDeferredDiags.end())
            return;
        std::vector<PartialDiagnosticAt> &deferred = found->second;
        drop_with_notes(unit.sema, function, deferred);
        for (auto &[place, each] : deferred)
            name_true_space(function, each);
        if (is_device_only(function) && !unit.is_device() && !function->hasAttr<CUDAHostAttr>())
            deferred.clear();
        bool is_certain = function->isDependentContext()
                              ? spoils_instances(unit, function, deferred)
                              : is_device_only(function) && unit.is_device() &&
                                    !unit.is_in_system_header(function);
        if (is_certain)
            report_now(unit.sema, deferred);
        for (const auto &[place, each] : deferred) {
            if (is_about_variable(each) && function->isUsed())
                unit.if_reached.push_back({function, place, "a host variable"});
            else if (each.getDiagID() == diag::err_cuda_device_exceptions)
                unit.if_reached.push_back({function, place, "exceptions"});
        }
    });
    /* The functions of the precompiled prelude, and those that the compiler defines. */
    for (auto &[function, deferred] : unit.sema.DeviceDeferredDiags)
        drop_with_notes(unit.sema, function, deferred);
}

} // namespace heddle
