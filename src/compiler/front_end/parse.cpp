/* The way of a CUDA source through one pass:
 *
 *     preprocess ─ edit tokens ─ parse ─ forgive ─ check calls ─ generate IR ─ define stubs
 *                       └──── repairs ─────┘
 *
 * Clang's code generator hears nothing until the syntax tree is whole and says what nvcc's would.
 */
#include "compiler/front_end/gcc_extensions.h"
#include "compiler/front_end/lambdas.h"
#include "compiler/front_end/spaces.h"
#include "compiler/front_end/variables.h"

namespace heddle
{
namespace
{

class Parse;
Parse *current_parse;

/* Keeps what Sema tells the code generator, to repeat it later. */
class DelayingConsumer : public ASTConsumer
{
  public:
    explicit DelayingConsumer(std::unique_ptr<ASTConsumer> generator)
        : generator(std::move(generator))
    {
    }

    void Initialize(ASTContext &context) override
    {
        generator->Initialize(context);
    }
    bool HandleTopLevelDecl(DeclGroupRef group) override;
    void HandleTagDeclDefinition(TagDecl *tag) override;
    bool shouldSkipFunctionBody(Decl *decl) override;

#define DELAYED(Name, Type)                              \
    void Name(Type argument) override                    \
    {                                                    \
        delay([=, this] { generator->Name(argument); }); \
    }
    DELAYED(HandleInlineFunctionDefinition, FunctionDecl *)
    DELAYED(HandleInterestingDecl, DeclGroupRef)
    DELAYED(HandleTagDeclRequiredDefinition, const TagDecl *)
    DELAYED(HandleCXXStaticMemberVarInstantiation, VarDecl *)
    DELAYED(CompleteExternalDeclaration, DeclaratorDecl *)
    DELAYED(HandleVTable, CXXRecordDecl *)
#undef DELAYED

    void generate(ASTContext &context)
    {
        is_generating = true;
        for (const std::function<void()> &event : events)
            event();
        generator->HandleTranslationUnit(context);
    }

  private:
    void delay(std::function<void()> event)
    {
        if (is_generating)
            event();
        else
            events.push_back(std::move(event));
    }

    std::unique_ptr<ASTConsumer> generator;
    std::vector<std::function<void()>> events;
    bool is_generating = false;
};

/* Clang's hooks into one parse, passed on to the parts that act on them. */
class Parse
{
  public:
    explicit Parse(Unit &unit)
        : unit(unit), spaces(unit), variables(unit), lambdas(unit), target_pragmas(unit),
          attribute_questions(unit)
    {
    }

    void run(const Repairs &repairs);
    void on_declaration(Decl *decl);
    void on_instantiation(const Sema::CodeSynthesisContext &context);
    void on_instantiation_end();
    void on_definition_end(const Decl *decl);

    Unit &unit;
    Spaces spaces;
    Variables variables;
    Lambdas lambdas;
    TargetPragmas target_pragmas;
    AttributeQuestions attribute_questions;
    bool has_exec_check_pragma = false;

  private:
    /* What pragmas did to Sema as they were preprocessed, which must wait for their token. */
    struct PragmaEffects {
        int forced_host_device = 0;
        bool unchecks_next = false;
    };
    void install_hooks();
    void read_tokens();
    void on_token(const Token &token);
    void follow_body(const Token &token);
    void choose_deferral();
    void choose_delay(const Token &token);
    void close_finished_body();

    AttributeFactory attribute_factory;
    AttributePool attributes{attribute_factory};
    DenseMap<SourceLocation, PragmaEffects> pragmas;
    bool has_new_pragma = false, unchecks_next = false, follows_brace = false;
    std::optional<OpenBody> parsed_body;
    std::deque<OpenBody> instantiated_bodies;
    std::vector<const FunctionDecl *> instantiations; /* null for what is no function's body */
    DenseSet<const Decl *> names_itself;

    friend struct DirectiveHook;
};

bool DelayingConsumer::HandleTopLevelDecl(DeclGroupRef group)
{
    if (current_parse && group.isSingleDecl())
        current_parse->on_definition_end(group.getSingleDecl());
    delay([=, this] { generator->HandleTopLevelDecl(group); });
    return true;
}

void DelayingConsumer::HandleTagDeclDefinition(TagDecl *tag)
{
    if (auto *record = dyn_cast<CXXRecordDecl>(tag)) {
        current_parse->spaces.finish_class(record);
        current_parse->lambdas.answer_traits(record);
    }
    delay([=, this] { generator->HandleTagDeclDefinition(tag); });
}

bool DelayingConsumer::shouldSkipFunctionBody(Decl *decl)
{
    current_parse->spaces.finish_declaration();
    return current_parse->spaces.skips_body(decl->getAsFunction());
}

constexpr const char *HOOK_ATTRIBUTE = "heddle_declaration";

/* An attribute that every function and variable gets, as by `#pragma clang attribute`. Clang calls
 * its handler after the written attributes, and before it looks for an earlier declaration. */
struct DeclarationHook : ParsedAttrInfo {
    DeclarationHook()
    {
        static constexpr Spelling spelling = {ParsedAttr::AS_GNU, HOOK_ATTRIBUTE};
        Spellings = spelling;
    }
    AttrHandling handleDeclAttribute(Sema &, Decl *decl, const ParsedAttr &) const override
    {
        if (current_parse)
            current_parse->on_declaration(decl);
        return AttributeApplied;
    }
};
const ParsedAttrInfoRegistry::Add<DeclarationHook> declaration_hook(HOOK_ATTRIBUTE, "");

struct InstantiationHook : TemplateInstantiationCallback {
    void initialize(const Sema &) override
    {
    }
    void finalize(const Sema &) override
    {
    }
    void atTemplateBegin(const Sema &, const Sema::CodeSynthesisContext &context) override
    {
        current_parse->on_instantiation(context);
    }
    void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override
    {
        current_parse->on_instantiation_end();
    }
};

/* Sema asks this after the last instantiation, and before it reports what it has deferred. */
struct EndHook : ExternalSemaSource {
    void ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<Decl *, 4> &) override
    {
        current_parse->unit.sema.PragmaAttributeStack.clear();
        current_parse->variables.restore();
        current_parse->spaces.restore();
        settle_deferred_diagnostics(current_parse->unit);
    }
};

struct DirectiveHook : PPCallbacks {
    void PragmaDirective(SourceLocation, PragmaIntroducerKind) override
    {
        current_parse->has_new_pragma = true;
    }
    void InclusionDirective(SourceLocation place, const Token &, StringRef name, bool,
                            CharSourceRange, OptionalFileEntryRef file, StringRef, StringRef,
                            const Module *, bool, SrcMgr::CharacteristicKind) override
    {
        note_include(current_parse->unit, place, name, file ? file->getName() : "");
    }
    void Endif(SourceLocation end, SourceLocation start) override
    {
        current_parse->lambdas.conditionals.emplace_back(start, end);
    }
};

struct ExecCheckPragma : PragmaHandler {
    using PragmaHandler::PragmaHandler;
    void HandlePragma(Preprocessor &, PragmaIntroducer, Token &) override
    {
        current_parse->has_exec_check_pragma = true;
    }
};

struct CrashPlace : llvm::PrettyStackTraceEntry {
    explicit CrashPlace(const Parser &parser) : parser(parser)
    {
    }
    void print(raw_ostream &out) const override
    {
        parser.getCurToken().getLocation().print(out, parser.getPreprocessor().getSourceManager());
        out << ": the parser had come this far\n";
    }
    const Parser &parser;
};

void Parse::install_hooks()
{
    Sema &sema = unit.sema;
    Preprocessor &preprocessor = sema.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<DirectiveHook>());
    preprocessor.AddPragmaHandler(new ExecCheckPragma("nv_exec_check_disable"));
    preprocessor.AddPragmaHandler(new ExecCheckPragma("hd_warning_disable"));
    sema.TemplateInstCallbacks.push_back(std::make_unique<InstantiationHook>());
    sema.addExternalSource(llvm::makeIntrusiveRefCnt<EndHook>());
    ParsedAttr *hook = attributes.create(preprocessor.getIdentifierInfo(HOOK_ATTRIBUTE), {}, {},
                                         nullptr, 0, ParsedAttr::Form::GNU());
    sema.PragmaAttributeStack.push_back(
        {{},
         hook->getAttrName(),
         {{{},
           hook,
           {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable_not_is_parameter},
           true}}});
}

/* Clang's pragma force_cuda_host_device counts up and down from this, so that we can read it. */
constexpr int FORCING_MARGIN = 4;

void Parse::read_tokens()
{
    SemaCUDA &cuda = unit.sema.CUDA();
    auto add_margin = [&] {
        for (int i = 0; i < FORCING_MARGIN; i++)
            cuda.PushForceHostDevice();
    };
    auto take_count = [&] {
        int count = -FORCING_MARGIN;
        while (cuda.PopForceHostDevice())
            count++;
        return count;
    };
    add_margin();
    unit.tokens.read([&](const Token &token) {
        if (!std::exchange(has_new_pragma, false))
            return;
        PragmaEffects effects = {take_count(), std::exchange(has_exec_check_pragma, false)};
        add_margin();
        if (effects.forced_host_device || effects.unchecks_next)
            pragmas[token.getLocation()] = effects;
    });
    take_count();
}

/* Clang can put off a failed call that might have meant a function of the other side, and then
 * forgets it in code that this side does not compile. Elsewhere that would only lose the trail of
 * instantiations, or turn a substitution failure into an error. */
void Parse::choose_deferral()
{
    const FunctionDecl *body = parsed_body ? parsed_body->function : nullptr;
    if (!instantiations.empty())
        body = instantiations.back();
    bool defers = body ? !(unit.is_device() && is_device_only(body)) : instantiations.empty();
    const_cast<LangOptions &>(unit.sema.getLangOpts()).GPUDeferDiag = defers;
}

void Parse::close_finished_body()
{
    if (!parsed_body || parsed_body->function->willHaveBody())
        return;
    parsed_body.reset();
    choose_deferral();
}

/* Clang has no hook for the start and the end of a body that it parses. */
void Parse::follow_body(const Token &token)
{
    close_finished_body();
    auto *function = dyn_cast<FunctionDecl>(unit.sema.CurContext);
    if (!parsed_body && function && function->willHaveBody()) {
        parsed_body.emplace(unit.sema, function, true);
        choose_deferral();
    }
    if (parsed_body && token.is(tok::identifier) &&
        token.getIdentifierInfo() == parsed_body->function->getIdentifier()) {
        names_itself.insert(parsed_body->function->getCanonicalDecl());
        parsed_body->show_kernel();
    }
}

/* Clang's option to parse templates late is on from a delayed template's name to its body. */
void Parse::choose_delay(const Token &token)
{
    auto &language = const_cast<LangOptions &>(unit.sema.getLangOpts());
    if (std::exchange(follows_brace, token.is(tok::l_brace)))
        language.DelayedTemplateParsing = false;
    if (unit.delayed.contains(token.getLocation()))
        language.DelayedTemplateParsing = true;
}

void Parse::on_token(const Token &token)
{
    spaces.finish_declaration();
    variables.follow();
    attribute_questions.answer_at(token);
    if (unit.unevaluated.contains(token.getLocation()))
        spaces.show_to_host(token.getIdentifierInfo());
    follow_body(token);
    choose_delay(token);
    auto found = pragmas.find(token.getLocation());
    if (found == pragmas.end())
        return;
    unchecks_next |= found->second.unchecks_next;
    for (int i = 0; i < found->second.forced_host_device; i++)
        unit.sema.CUDA().PushForceHostDevice();
    for (int i = 0; i > found->second.forced_host_device; i--)
        unit.sema.CUDA().PopForceHostDevice();
}

void Parse::on_declaration(Decl *decl)
{
    auto *function = dyn_cast<FunctionDecl>(decl);
    if (!function)
        return variables.declare(cast<VarDecl>(decl));
    spaces.declare(function);
    if (isLambdaCallOperator(function))
        lambdas.declare(cast<CXXMethodDecl>(function));
    if (std::exchange(unchecks_next, false))
        unit.unchecked.insert(function->getLocation());
}

void Parse::on_instantiation(const Sema::CodeSynthesisContext &context)
{
    bool is_definition = context.Kind == Sema::CodeSynthesisContext::TemplateInstantiation;
    auto *function = is_definition ? dyn_cast_or_null<FunctionDecl>(context.Entity) : nullptr;
    instantiations.push_back(function);
    variables.follow_instantiation();
    choose_deferral();
    if (!function)
        return;
    const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    const Decl *first = pattern ? pattern->getCanonicalDecl() : nullptr;
    unit.functions.push_back(function);
    unit.instantiated.insert(first);
    instantiated_bodies.emplace_back(unit.sema, function, !names_itself.contains(first));
}

void Parse::on_definition_end(const Decl *decl)
{
    if (!instantiated_bodies.empty() && instantiated_bodies.back().function == decl)
        instantiated_bodies.pop_back();
    close_finished_body();
}

void Parse::on_instantiation_end()
{
    if (instantiations.back())
        on_definition_end(instantiations.back());
    instantiations.pop_back();
    choose_deferral();
}

void Parse::run(const Repairs &repairs)
{
    Sema &sema = unit.sema;
    Preprocessor &preprocessor = sema.getPreprocessor();
    Parser parser(preprocessor, sema, /*SkipFunctionBodies=*/!unit.is_device());
    CrashPlace crash_place(parser);
    install_hooks();
    preprocessor.EnterMainSourceFile();
    if (ExternalASTSource *precompiled = sema.Context.getExternalSource())
        precompiled->StartTranslationUnit(&sema.Consumer);

    /* The parser sets up its scope as it takes a first token, and the prelude's names need that. */
    Token empty_declaration;
    empty_declaration.startToken();
    empty_declaration.setKind(tok::semi);
    preprocessor.EnterToken(empty_declaration, /*IsReinject=*/true);
    parser.Initialize();

    read_tokens();
    normalise_spellings(unit);
    attribute_questions.find();
    repairs_apply(unit, repairs);
    unit.tokens.give_to_parser();
    preprocessor.setTokenWatcher([this](const Token &token) { on_token(token); });
    parser.ConsumeToken();

    Parser::DeclGroupPtrTy group;
    Sema::ModuleImportState imports;
    EnterExpressionEvaluationContext evaluated(
        sema, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    for (bool at_end = parser.ParseFirstTopLevelDecl(group, imports); !at_end;
         at_end = parser.ParseTopLevelDecl(group, imports)) {
        if (group)
            sema.Consumer.HandleTopLevelDecl(group.get());
    }
    for (Decl *weak : sema.WeakTopLevelDecls())
        sema.Consumer.HandleTopLevelDecl(DeclGroupRef(weak));
    preprocessor.setTokenWatcher(nullptr);
}

class CudaAction : public EmitLLVMOnlyAction
{
  public:
    CudaAction(const Settings &settings, Diagnostics &diagnostics, Repairs &repairs, bool &again)
        : settings(settings), diagnostics(diagnostics), repairs(repairs), again(again)
    {
    }

  private:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                   StringRef file) override
    {
        std::unique_ptr<ASTConsumer> generator = CodeGenAction::CreateASTConsumer(compiler, file);
        return generator ? std::make_unique<DelayingConsumer>(std::move(generator)) : nullptr;
    }

    void ExecuteAction() override
    {
        CompilerInstance &compiler = getCompilerInstance();
        compiler.createSema(TU_Complete, nullptr);
        Unit unit = {settings, compiler.getSema(), diagnostics, Tokens(compiler.getPreprocessor())};
        Parse parse(unit);
        llvm::SaveAndRestore<Parse *> current(current_parse, &parse);
        parse.run(repairs);
        forgive(unit);
        again = repairs_find(unit, repairs);
        if (again || diagnostics.has_errors())
            return;
        check_crossings(unit);
        if (unit.is_device()) {
            warn_of_extensions(unit);
            warn_of_missing_includes(unit);
        }
        paste_text_operands(unit);
        trust_cast_alignment(unit);
        cast_printf_arguments(unit);
        parse.target_pragmas.apply();
        parse.lambdas.name_for_both_sides();
        if (!diagnostics.has_errors())
            generate(compiler, unit);
    }

    void generate(CompilerInstance &compiler, const Unit &unit)
    {
        /* Any errors that Clang has counted were forgiven. */
        compiler.getDiagnostics().Reset(/*soft=*/true);
        compiler.getCodeGenOpts().ClearASTBeforeBackend = false;
        static_cast<DelayingConsumer &>(compiler.getASTConsumer()).generate(unit.sema.Context);
        if (diagnostics.has_errors())
            return;
        define_stubs(unit, *getCodeGenerator());
        if (!unit.is_device() && !settings.exports_device_entities)
            hide_device_entities(*getCodeGenerator());
        if (auto output = compiler.createDefaultOutputFile(/*Binary=*/true))
            llvm::WriteBitcodeToFile(*getCodeGenerator()->GetModule(), *output,
                                     compiler.getCodeGenOpts().EmitLLVMUseLists);
    }

    const Settings &settings;
    Diagnostics &diagnostics;
    Repairs &repairs;
    bool &again;
};

} // namespace

std::unique_ptr<FrontendAction> make_cuda_action(const Settings &settings, Diagnostics &diagnostics,
                                                 Repairs &repairs, bool &again)
{
    return std::make_unique<CudaAction>(settings, diagnostics, repairs, again);
}

} // namespace heddle
