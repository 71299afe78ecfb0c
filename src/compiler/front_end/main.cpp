/* heddle-front, which only `heddle cc` runs: Clang, with nvcc's rules for CUDA source.
 *
 *     heddle-front [OPTION]... PATH/clang++ CLANG_OPTION... */
#include "compiler/front_end/unit.h"

#include <unistd.h>

extern "C" {
#include "base/options.h"
}

namespace heddle
{

/* Each parse but the last has found a new repair. Real sources need two at most. */
constexpr int MOST_PARSES = 16;

static const Option option_rows[] = {
    {"own-headers", nullptr, "DIR", option_set_string, offsetof(Settings, own_headers)},
    {"relaxed-constexpr", nullptr, nullptr, option_set_flag, offsetof(Settings, relaxed_constexpr)},
    {"extended-lambda", nullptr, nullptr, option_set_flag, offsetof(Settings, extended_lambda)},
    {"export-device-entities", nullptr, nullptr, option_set_flag,
     offsetof(Settings, exports_device_entities)},
    {"default-device", nullptr, nullptr, option_set_flag, offsetof(Settings, default_device)},
    {"warnings-are-errors", nullptr, nullptr, option_set_flag,
     offsetof(Settings, warnings_are_errors)},
    {"crossings-are-errors", nullptr, nullptr, option_set_flag,
     offsetof(Settings, crossings_are_errors)},
    {"name-refused-options", nullptr, nullptr, option_set_flag,
     offsetof(Settings, names_refused_options)},
};

namespace
{

/* What every kind of source gets, whatever is made of it. */
class SourceAction : public WrapperFrontendAction
{
  public:
    SourceAction(std::unique_ptr<FrontendAction> action, const Settings &settings)
        : WrapperFrontendAction(std::move(action)), settings(settings)
    {
    }

  private:
    bool BeginInvocation(CompilerInstance &compiler) override
    {
        match_host_layouts(compiler);
        return WrapperFrontendAction::BeginInvocation(compiler);
    }

    void ExecuteAction() override
    {
        CompilerInstance &compiler = getCompilerInstance();
        /* A precompiled header would keep the macro as it last was. */
        if (compiler.hasPreprocessor() &&
            compiler.getFrontendOpts().ProgramAction != frontend::GeneratePCH)
            show_gcc_version(compiler, settings);
        WrapperFrontendAction::ExecuteAction();
    }

    const Settings &settings;
};

/* Prints each option that Clang does not have, or not for this source, on a line of its own. */
struct RefusedOptionPrinter : DiagnosticConsumer {
    void HandleDiagnostic(DiagnosticsEngine::Level, const Diagnostic &info) override
    {
        static const unsigned refusals[] = {
            diag::err_drv_unknown_argument,
            diag::err_drv_unknown_argument_with_suggestion,
            diag::err_drv_unsupported_opt,
            diag::err_drv_unsupported_opt_with_suggestion,
            diag::err_drv_unsupported_opt_for_target,
            diag::err_drv_argument_not_allowed_with,
            diag::err_drv_argument_only_allowed_with,
        };
        if (!is_contained(refusals, info.getID()))
            return;
        bool is_string = info.getArgKind(0) == DiagnosticsEngine::ak_std_string;
        llvm::outs() << (is_string ? info.getArgStdStr(0) : info.getArgCStr(0)) << "\n";
    }
};

} // namespace

static void pass_options_to_llvm(const std::vector<std::string> &options)
{
    std::vector<const char *> words = {"heddle-front"};
    for (const std::string &option : options)
        words.push_back(option.c_str());
    llvm::cl::ParseCommandLineOptions(int(words.size()), words.data());
}

static bool run_compiler(const Settings &settings, const CompilerInvocation &invocation)
{
    Repairs repairs;
    bool is_cuda = invocation.getLangOpts().CUDA &&
                   invocation.getFrontendOpts().ProgramAction == frontend::EmitBC;
    for (int parse = 1;; parse++) {
        /* Never freed, as taking a syntax tree apart would only delay the build. */
        auto *compiler = new CompilerInstance(std::make_shared<CompilerInvocation>(invocation));
        auto *diagnostics = new Diagnostics(settings, *compiler);
        llvm::append_range(compiler->getPreprocessorOpts().Includes, repairs.headers);
        compiler->getDiagnosticOpts().ShowColors = false;
        compiler->createVirtualFileSystem(make_decoding_file_system(settings), diagnostics);
        compiler->createDiagnostics(diagnostics);
        compiler->LoadRequestedPlugins();

        bool again = false;
        auto *action =
            new SourceAction(is_cuda ? make_cuda_action(settings, *diagnostics, repairs, again)
                                     : CreateFrontendAction(*compiler),
                             settings);
        compiler->ExecuteAction(*action);
        if (again && parse < MOST_PARSES)
            continue;
        diagnostics->print();
        return !again && !diagnostics->has_errors();
    }
}

/* Clang's driver plans the commands. Those of its compiler run here, and the rest as programs. */
static bool run_command(const Settings &settings, const driver::Command &command,
                        DiagnosticsEngine &engine)
{
    ArrayRef<const char *> words = command.getArguments();
    if (words.empty() || words[0] != StringRef("-cc1"))
        return settings.names_refused_options || command.Execute({}, nullptr, nullptr) == 0;
    CompilerInvocation invocation;
    if (!CompilerInvocation::CreateFromArgs(invocation, words.drop_front(), engine,
                                            command.getExecutable()))
        return false;
    if (settings.names_refused_options)
        return true;
    pass_options_to_llvm(invocation.getFrontendOpts().LLVMArgs);
    search_gcc_headers(invocation.getHeaderSearchOpts());
    return run_compiler(settings, invocation);
}

static bool run_driver(const Settings &settings, ArrayRef<const char *> words)
{
    DiagnosticOptions options;
    TextDiagnosticPrinter printer(llvm::errs(), options);
    printer.setPrefix("clang");
    DiagnosticsEngine engine(DiagnosticIDs::create(), options, &printer, /*ShouldOwnClient=*/false);
    if (settings.names_refused_options)
        engine.setClient(new RefusedOptionPrinter);
    driver::Driver driver(words[0], llvm::sys::getDefaultTargetTriple(), engine);
    driver.setTargetAndMode(driver::ToolChain::getTargetAndModeFromProgramName(words[0]));
    std::unique_ptr<driver::Compilation> plan(driver.BuildCompilation(words));
    if (!plan || engine.hasErrorOccurred())
        return false;
    return llvm::all_of(plan->getJobs(), [&](const driver::Command &command) {
        return run_command(settings, command, engine);
    });
}

} // namespace heddle

int main(int argc, const char **argv)
{
    using namespace heddle;
    Arena arena = {};
    Diag diag = {};
    diag.text.arena = &arena;
    Settings settings;
    const OptionTable table = {option_rows, std::size(option_rows)};
    const char *const *words = argv + 1;
    while (*words && option_take(&table, &words, &settings, &diag)) {
    }
    if (!*words || diag.errors) {
        llvm::errs() << "heddle-front is a stage of 'heddle cc', which runs it.\n";
        return 1;
    }
    noteBottomOfStack();
    llvm::setBugReportMsg("");
    llvm::EnablePrettyStackTrace();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
    bool done = run_driver(settings, ArrayRef<const char *>(words, argv + argc));
    llvm::outs().flush();
    _exit(done ? 0 : 1);
}
