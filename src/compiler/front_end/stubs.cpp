/* A call to the other side that is no error, because it may never run, still needs a callee. nvcc's
 * makes the program misbehave in silence. Ours names itself and fails as an assertion does. */
#include "compiler/front_end/spaces.h"

namespace heddle
{

static void define_stub(const Unit &unit, llvm::Function &stub, const Twine &text, const Decl *decl)
{
    llvm::Module &module = *stub.getParent();
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &stub));
    stub.setLinkage(llvm::GlobalValue::InternalLinkage);
    stub.setSubprogram(nullptr);
    stub.setMemoryEffects(llvm::MemoryEffects::unknown());
    stub.removeFnAttr(llvm::Attribute::WillReturn);
    auto string = [&](const Twine &value) { return builder.CreateGlobalString(value.str()); };

    const SourceManager &sources = unit.sema.getSourceManager();
    PresumedLoc at = sources.getPresumedLoc(
        decl ? decl->getLocation() : sources.getLocForStartOfFile(sources.getMainFileID()));
    std::vector<llvm::Value *> arguments = {
        string(text), string(at.isValid() ? at.getFilename() : ""),
        builder.getInt32(at.isValid() ? at.getLine() : 0),
        string(decl ? cast<NamedDecl>(decl)->getQualifiedNameAsString() : "throw")};
    if (unit.is_device())
        arguments.push_back(builder.getInt64(sizeof(char)));
    auto types =
        llvm::map_to_vector(arguments, [](llvm::Value *value) { return value->getType(); });
    llvm::FunctionCallee fail =
        module.getOrInsertFunction(unit.is_device() ? "__assertfail" : "__assert_fail",
                                   llvm::FunctionType::get(builder.getVoidTy(), types, false));
    builder.CreateCall(fail, arguments);
    builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
    builder.CreateUnreachable();
}

static bool is_for_throwing(const llvm::Function &function)
{
    return is_contained({"__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow"},
                        function.getName());
}

/* One that is only declared here may have a definition for the host in another file. */
static bool is_missing_on_host(const FunctionDecl *function)
{
    return written_space(function) == DEVICE && function->isDefined() &&
           (!function->isExternC() || function->getAttr<CUDADeviceAttr>()->isImplicit());
}

/* Each use of the variable first calls a stub, and so never happens. */
static void guard_host_variable(const Unit &unit, llvm::GlobalVariable &variable, const Decl *decl)
{
    llvm::Module &module = *variable.getParent();
    auto *type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), false);
    auto *stub = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage,
                                        "__heddle_host_variable" + variable.getName(), module);
    define_stub(unit, *stub, "device code used this host variable", decl);
    llvm::convertUsersOfConstantsToInstructions({&variable});
    for (llvm::Use &use : llvm::make_early_inc_range(variable.uses())) {
        auto *user = dyn_cast<llvm::Instruction>(use.getUser());
        if (!user)
            continue;
        if (auto *phi = dyn_cast<llvm::PHINode>(user))
            user = phi->getIncomingBlock(use)->getTerminator();
        llvm::IRBuilder<>(user).CreateCall(stub);
        use.set(llvm::Constant::getNullValue(variable.getType()));
    }
}

static void guard_host_variables(const Unit &unit, CodeGenerator &generator)
{
    for (llvm::GlobalVariable &variable : generator.GetModule()->globals()) {
        if (!variable.isDeclaration())
            continue;
        const auto *decl =
            dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(variable.getName()));
        bool is_hosts = decl && unit.sema.CUDA().IdentifyTarget(decl) == SemaCUDA::CVT_Host;
        if (is_hosts && !decl->getType().isConstQualified())
            guard_host_variable(unit, variable, decl);
    }
}

void define_stubs(const Unit &unit, CodeGenerator &generator)
{
    if (unit.is_device())
        guard_host_variables(unit, generator);
    for (llvm::Function &function : *generator.GetModule()) {
        if (!function.isDeclaration() || function.isIntrinsic() || function.use_empty())
            continue;
        const auto *decl =
            dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
        if (!unit.is_device()) {
            if (decl && is_missing_on_host(decl))
                define_stub(unit, function, "host code called this __device__ function", decl);
        } else if (is_for_throwing(function)) {
            define_stub(unit, function, "device code cannot throw an exception", nullptr);
        } else if (decl && unit.unavailable.contains(decl->getCanonicalDecl())) {
            define_stub(unit, function, "device code called this host function", decl);
        }
    }
}

} // namespace heddle
