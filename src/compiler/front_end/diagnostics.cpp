#include "compiler/front_end/diagnostics.h"

namespace heddle
{

using Engine = DiagnosticsEngine;

namespace
{

/* Leaves out the inside of one of our macros, and of an edit that the front end made. */
class Renderer : public TextDiagnostic
{
  public:
    Renderer(raw_ostream &stream, const Settings &settings, CompilerInstance &compiler)
        : TextDiagnostic(stream, compiler.getLangOpts(), compiler.getDiagnosticOpts()),
          settings(settings)
    {
    }

  private:
    /* Each macro's expansion is rendered as a diagnostic within the one that it explains. */
    void beginDiagnostic(DiagOrStoredDiag, Engine::Level) override
    {
        depth++;
    }
    void endDiagnostic(DiagOrStoredDiag, Engine::Level) override
    {
        depth--;
    }
    bool is_noise(FullSourceLoc place) const
    {
        if (depth == 1 || place.isInvalid())
            return false;
        const SourceManager &sources = place.getManager();
        return sources.isWrittenInScratchSpace(place) ||
               sources.getFilename(place).starts_with(settings.own_headers);
    }
    void emitIncludeLocation(FullSourceLoc place, PresumedLoc at) override
    {
        if (depth == 1 && !place.getManager().isWrittenInBuiltinFile(place))
            TextDiagnostic::emitIncludeLocation(place, at);
    }
    void emitDiagnosticMessage(FullSourceLoc place, PresumedLoc at, Engine::Level level,
                               StringRef text, ArrayRef<CharSourceRange> ranges,
                               DiagOrStoredDiag diagnostic) override
    {
        if (!is_noise(place))
            TextDiagnostic::emitDiagnosticMessage(place, at, level, text, ranges, diagnostic);
    }
    void emitCodeContext(FullSourceLoc place, Engine::Level level,
                         SmallVectorImpl<CharSourceRange> &ranges,
                         ArrayRef<FixItHint> hints) override
    {
        if (!is_noise(place))
            TextDiagnostic::emitCodeContext(place, level, ranges, hints);
    }

    const Settings &settings;
    int depth = 0;
};

} // namespace

Diagnostics::Diagnostics(const Settings &settings, CompilerInstance &compiler)
    : settings(settings), compiler(compiler),
      renderer(std::make_unique<Renderer>(stream, settings, compiler))
{
}

static std::string argument_as_name(const Diagnostic &info, unsigned i)
{
    switch (info.getArgKind(i)) {
    case Engine::ak_std_string: return info.getArgStdStr(i);
    case Engine::ak_identifierinfo:
        return info.getArgIdentifier(i) ? info.getArgIdentifier(i)->getName().str() : "";
    case Engine::ak_declarationname:
        return DeclarationName::getFromOpaqueInteger(info.getRawArg(i)).getAsString();
    case Engine::ak_nameddecl:
        return llvm::bit_cast<const NamedDecl *>(info.getRawArg(i))->getNameAsString();
    default: return "";
    }
}

static void read_arguments(Report &report, const Diagnostic &info)
{
    for (unsigned i = 0; i < info.getNumArgs(); i++) {
        if (report.name.empty())
            report.name = argument_as_name(info, i);
        if (info.getArgKind(i) == Engine::ak_nameddecl)
            report.names_variable |=
                isa<VarDecl>(llvm::bit_cast<const NamedDecl *>(info.getRawArg(i)));
        if (info.getArgKind(i) == Engine::ak_qualtype) {
            QualType type = QualType::getFromOpaquePtr(llvm::bit_cast<void *>(info.getRawArg(i)));
            report.variable_length_types += !type.isNull() && type->isVariablyModifiedType();
        }
        if (info.getArgKind(i) != Engine::ak_declcontext)
            continue;
        const auto *context = llvm::bit_cast<const DeclContext *>(info.getRawArg(i));
        if (const auto *scope = dyn_cast<NamedDecl>(context))
            report.scope = scope->getNameAsString();
    }
}

/* Clang gives these at once even where it defers their error. */
static bool is_stray_note(unsigned id, const std::vector<Report> &reports)
{
    bool is_on_variable =
        id == diag::note_cuda_host_var || id == diag::note_cuda_const_var_unpromoted;
    return reports.empty() || (is_on_variable && reports.back().id != diag::err_ref_bad_target);
}

/* The option that turns a warning off. */
static std::string option_suffix(const Diagnostic &info, Engine::Level level)
{
    const DiagnosticIDs &ids = *info.getDiags()->getDiagnosticIDs();
    StringRef option = const_cast<DiagnosticIDs &>(ids).getWarningOptionForDiag(info.getID());
    bool is_promoted = level == Engine::Error && !ids.isDefaultMappingAsError(info.getID());
    return option.empty() ? "" : ((is_promoted ? " [-Werror,-W" : " [-W") + option + "]").str();
}

void Diagnostics::HandleDiagnostic(Engine::Level level, const Diagnostic &info)
{
    SmallString<128> text;
    info.FormatDiagnostic(text);
    /* `heddle cc` says so itself, after fewer. */
    bool is_at_limit = info.getID() == diag::fatal_too_many_errors;
    std::string printed =
        is_at_limit ? ""
                    : render(level, info.getLocation(), (text + option_suffix(info, level)).str(),
                             info.getRanges(), info.getFixItHints());
    if (level == Engine::Note) {
        if (is_stray_note(info.getID(), reports))
            return;
        reports.back().notes.push_back({info.getID(), info.getLocation()});
        reports.back().printed += printed;
        return;
    }
    Report report = {info.getID(), level, info.getLocation(), text.str().str(), printed};
    read_arguments(report, info);
    if (compiler.hasSema() && compiler.getSema().CurContext) {
        report.function = compiler.getSema().getCurFunctionDecl(/*AllowLambda=*/true);
        report.is_in_instantiation = compiler.getSema().inTemplateInstantiation();
    }
    if (report.is_error() && rewordings.contains(report.place))
        report.printed = rewordings[report.place];
    reports.push_back(report);
}

std::string Diagnostics::render(Engine::Level level, SourceLocation place, StringRef text,
                                ArrayRef<CharSourceRange> ranges, ArrayRef<FixItHint> hints)
{
    FullSourceLoc full;
    if (place.isValid())
        full = FullSourceLoc(place, compiler.getSourceManager());
    else
        stream << "heddle: ";
    renderer->emitDiagnostic(full, level, text, ranges, hints);
    return std::exchange(output, "");
}

void Diagnostics::add(Engine::Level level, SourceLocation place, const Twine &text)
{
    /* The last report, which may be dropped, must not keep this one from quoting its line. */
    renderer = std::make_unique<Renderer>(stream, settings, compiler);
    reports.push_back({0, level, place, text.str(), render(level, place, text.str())});
}

void Diagnostics::error(SourceLocation place, const Twine &text)
{
    add(Engine::Error, place, text);
}

void Diagnostics::warn(SourceLocation place, const Twine &text)
{
    add(settings.warnings_are_errors ? Engine::Error : Engine::Warning, place, text);
}

void Diagnostics::warn_nvcc_refuses(SourceLocation place, const Twine &text)
{
    warn(place, text + "; nvcc 13 refuses this");
}

void Diagnostics::note(SourceLocation place, const Twine &text)
{
    reports.back().printed += render(Engine::Note, place, text.str());
}

std::string Diagnostics::help_line(SourceLocation place, const Twine &text) const
{
    const SourceManager &sources = compiler.getSourceManager();
    PresumedLoc at = sources.getPresumedLoc(sources.getFileLoc(place));
    if (at.isInvalid())
        return ("heddle: help: " + text + "\n").str();
    return (Twine(at.getFilename()) + ":" + Twine(at.getLine()) + ":" + Twine(at.getColumn()) +
            ": help: " + text + "\n")
        .str();
}

void Diagnostics::help(const Twine &text)
{
    reports.back().printed += help_line(reports.back().place, text);
}

void Diagnostics::reword_error_at(SourceLocation place, const std::string &printed)
{
    rewordings[place] = printed;
}

bool Diagnostics::has_errors() const
{
    return llvm::any_of(reports, [](const Report &report) { return report.is_error(); });
}

StringRef source_line(const SourceManager &sources, SourceLocation place)
{
    auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(place));
    StringRef text = sources.getBufferData(file);
    return text.slice(text.find_last_of('\n', offset) + 1, text.find('\n', offset));
}

void Diagnostics::print() const
{
    for (const Report &report : reports) {
        llvm::errs() << report.printed;
        if (!report.id || !report.is_error() || report.place.isInvalid())
            continue;
        std::string advice =
            advice_for(report, source_line(compiler.getSourceManager(), report.place));
        if (!advice.empty())
            llvm::errs() << help_line(report.place, advice);
    }
}

} // namespace heddle
