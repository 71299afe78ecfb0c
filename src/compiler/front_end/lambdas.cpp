#include "compiler/front_end/lambdas.h"

#include "compiler/front_end/spaces.h"

namespace heddle
{

/* A number reads as the line, and then as many digits for the place in it. */
constexpr unsigned NUMBERS_PER_LINE = 1000;
constexpr unsigned NUMBERS_PER_ELEMENT = 1 << 20; /* of a pack */

/* Where the lambda is written; or, as each side may have its own version of one, the start of the
 * innermost #if that holds it within its function. */
SourceLocation Lambdas::anchor_of(const Decl *decl) const
{
    const SourceManager &sources = unit.sema.getSourceManager();
    SourceLocation place = sources.getFileLoc(decl->getLocation());
    const FunctionDecl *around = enclosing_function(decl);
    SourceLocation start = around ? sources.getFileLoc(around->getLocation()) : place;
    for (SourceRange conditional : conditionals) {
        if (start < conditional.getBegin() && conditional.getBegin() < place &&
            place < conditional.getEnd() &&
            sources.isWrittenInSameFile(conditional.getBegin(), place))
            return conditional.getBegin();
    }
    return place;
}

unsigned Lambdas::number_at(SourceLocation place) const
{
    const SourceManager &sources = unit.sema.getSourceManager();
    return sources.getExpansionLineNumber(place) * NUMBERS_PER_LINE +
           sources.getExpansionColumnNumber(place) % NUMBERS_PER_LINE;
}

/* Of the lambdas at one anchor, plain ones take the even numbers, and so move no extended one. */
void Lambdas::declare(CXXMethodDecl *call_operator)
{
    bool is_annotated = written_space(call_operator) && !unit.settings.default_device;
    if (is_annotated && !unit.is_in_system_header(call_operator))
        annotated.push_back(call_operator);
    const CXXRecordDecl *closure = call_operator->getParent();
    const auto *scope = cast<Decl>(closure->getDeclContext());
    unsigned number = (number_at(anchor_of(closure)) & ~1U) + is_annotated;
    while (!taken.emplace(scope, number).second)
        number += 2;
    numbers[closure->getLocation()] = number;
}

static bool is_extended(const CXXRecordDecl *closure)
{
    const FunctionDecl *around = enclosing_function(closure);
    return closure->isLambda() && (written_space(closure->getLambdaCallOperator()) & DEVICE) &&
           around && !is_device_only(around);
}

void Lambdas::answer_traits(CXXRecordDecl *record) const
{
    auto *traits = dyn_cast<ClassTemplateSpecializationDecl>(record);
    if (!traits || traits->getName() != "__heddle_closure_traits")
        return;
    const CXXRecordDecl *closure = traits->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
    if (!closure || !is_extended(closure))
        return;
    const CXXMethodDecl *call_operator = closure->getLambdaCallOperator();
    bool is_for_both = written_space(call_operator) == HOST_DEVICE;
    bool names_result = !call_operator->getDeclaredReturnType()->getContainedAutoType();
    const bool answers[] = {!is_for_both, is_for_both, !is_for_both && names_result};
    const auto *questions =
        cast<EnumDecl>(*llvm::find_if(traits->decls(), llvm::IsaPred<EnumDecl>));
    for (auto [question, answer] : llvm::zip(questions->enumerators(), answers)) {
        llvm::APSInt value = question->getInitVal();
        question->setInitVal(unit.sema.Context, value = answer);
    }
}

namespace
{

/* Finds the types in a mangled name that the two sides might name differently. */
struct LocalTypeFinder : DynamicRecursiveASTVisitor {
    bool VisitTagType(TagType *type) override
    {
        visit_scope(type->getDecl());
        return true;
    }

    void visit_scope(Decl *decl)
    {
        if (!seen.insert(decl).second || decl->getDeclContext() == nullptr)
            return;
        if (auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(decl))
            TraverseTemplateArguments(instance->getTemplateArgs().asArray());
        auto *function = dyn_cast<FunctionDecl>(decl);
        if (function && function->getTemplateSpecializationArgs())
            TraverseTemplateArguments(function->getTemplateSpecializationArgs()->asArray());
        auto *record = dyn_cast<CXXRecordDecl>(decl);
        if ((record && record->isLambda()) ||
            (isa<TagDecl>(decl) && isa<FunctionDecl>(decl->getDeclContext())))
            found.push_back(cast<TagDecl>(decl));
        visit_scope(cast<Decl>(decl->getDeclContext()));
    }

    DenseSet<const Decl *> seen;
    std::vector<TagDecl *> found;
};

} // namespace

/* A pack expansion makes several closures of one lambda. This counts those before `closure`. */
static unsigned index_in_expansion(const CXXRecordDecl *closure)
{
    unsigned index = 0;
    for (const Decl *sibling : closure->getDeclContext()->decls()) {
        if (sibling == closure)
            break;
        index += isa<CXXRecordDecl>(sibling) && sibling->getLocation() == closure->getLocation();
    }
    return index;
}

/* Local classes of one name are told apart by a count, in an order that the sides do not share. */
void Lambdas::rename(TagDecl *local) const
{
    auto *closure = dyn_cast<CXXRecordDecl>(local);
    if (closure && closure->isLambda()) {
        CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
        if (auto written = numbers.find(closure->getLocation()); written != numbers.end())
            numbering.ManglingNumber =
                written->second + index_in_expansion(closure) * NUMBERS_PER_ELEMENT;
        closure->setLambdaNumbering(numbering);
        return;
    }
    SourceLocation place = unit.sema.getSourceManager().getFileLoc(local->getLocation());
    std::string name = (local->getName() + "_" + Twine(number_at(place))).str();
    for (TagDecl *declaration : local->redecls())
        declaration->setDeclName(&unit.sema.Context.Idents.get(name));
}

/* Why nvcc, which passes a lambda to a kernel as a template of its enclosing function's address,
 * cannot pass this one; or null. */
static const char *fault_of_extended(const CXXMethodDecl *call_operator)
{
    const CXXRecordDecl *closure = call_operator->getParent();
    if (llvm::any_of(closure->captures(),
                     [](const LambdaCapture &c) { return c.getCaptureKind() == LCK_ByRef; }))
        return "captures by reference";
    for (const LambdaCapture &capture : closure->captures()) {
        const ValueDecl *variable = capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
        if (variable && variable->isInitCapture() && written_space(call_operator) == HOST_DEVICE)
            return "is __host__ __device__ and has an initialiser in its captures";
    }
    if (closure->isGenericLambda() && written_space(call_operator) == HOST_DEVICE)
        return "is generic and __host__ __device__";
    const FunctionDecl *around = enclosing_function(closure);
    for (; around && isLambdaCallOperator(around); around = enclosing_function(around)) {
        if (cast<CXXMethodDecl>(around)->getParent()->isGenericLambda())
            return "is inside a generic lambda";
    }
    if (!around)
        return nullptr;
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(around))
        return "is in a constructor or a destructor";
    if (around->getDeclaredReturnType()->getContainedAutoType())
        return "is in a function whose return type is deduced";
    const Decl *member =
        around->getDescribedTemplate() ? around->getDescribedTemplate() : (const Decl *)around;
    if (member->getAccess() == AS_private || member->getAccess() == AS_protected)
        return "is in a private or protected function";
    return nullptr;
}

static void warn_of_annotated(Unit &unit, const CXXMethodDecl *call_operator)
{
    SourceLocation place = call_operator->getParent()->getLocation();
    const char *fault =
        is_extended(call_operator->getParent()) ? fault_of_extended(call_operator) : nullptr;
    if (fault)
        unit.diagnostics.warn_nvcc_refuses(place, Twine("this extended lambda ") + fault);
}

static void warn_of_argument(Unit &unit, const TagDecl *local)
{
    const auto *closure = dyn_cast<CXXRecordDecl>(local);
    const FunctionDecl *around = enclosing_function(local);
    if (!around || space_of(around) != HOST || unit.is_in_system_header(local))
        return;
    if (!closure || !closure->isLambda())
        unit.diagnostics.warn_nvcc_refuses(
            local->getLocation(),
            "a type that is local to a host function is an argument of a kernel template");
    else if (!is_extended(closure))
        unit.diagnostics.warn_nvcc_refuses(local->getLocation(),
                                           "a kernel gets a lambda that is not marked __device__");
}

static bool captures_element_of_pack(const LambdaCapture &capture)
{
    const ValueDecl *variable = capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
    const auto *function = variable ? dyn_cast<FunctionDecl>(variable->getDeclContext()) : nullptr;
    const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    return pattern && llvm::any_of(pattern->parameters(), [&](const ParmVarDecl *parameter) {
               return parameter->isParameterPack() &&
                      parameter->getDeclName() == variable->getDeclName();
           });
}

/* These show only once the template around the lambda is instantiated. */
static void warn_of_packs(Unit &unit, const CXXRecordDecl *closure)
{
    SourceLocation place = closure->getLocation();
    if (llvm::any_of(closure->captures(), captures_element_of_pack))
        unit.diagnostics.warn_nvcc_refuses(place, "this extended lambda captures a pack");
    else if (index_in_expansion(closure) == 1)
        unit.diagnostics.warn_nvcc_refuses(place, "this extended lambda is in a pack expansion");
}

void Lambdas::name_for_both_sides()
{
    if (!unit.settings.extended_lambda && !annotated.empty())
        unit.diagnostics.warn(
            annotated[0]->getParent()->getLocation(),
            "this lambda has an execution space; nvcc 13 needs --extended-lambda for this");
    for (const CXXMethodDecl *call_operator : annotated)
        warn_of_annotated(unit, call_operator);

    LocalTypeFinder finder;
    for (FunctionDecl *function : unit.functions) {
        if (written_space(function) == KERNEL && !function->isDependentContext())
            finder.visit_scope(function);
    }
    DenseSet<SourceLocation> enclosing;
    for (const TagDecl *local : finder.found) {
        for (const FunctionDecl *f = enclosing_function(local); f; f = enclosing_function(f))
            enclosing.insert(cast<Decl>(f->getDeclContext())->getLocation());
    }
    for (TagDecl *local : finder.found) {
        if (enclosing.insert(local->getLocation()).second)
            warn_of_argument(unit, local);
        auto *closure = dyn_cast<CXXRecordDecl>(local);
        if (closure && is_extended(closure))
            warn_of_packs(unit, closure);
        rename(local);
    }
}

} // namespace heddle
