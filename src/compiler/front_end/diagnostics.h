/* Clang's diagnostics and ours, held until the parse ends so that they can be acted on first. */
#pragma once

#include "compiler/front_end/settings.h"

namespace heddle
{

struct Note {
    unsigned id;
    SourceLocation place;
};

struct Report {
    unsigned id; /* 0 for one of ours */
    DiagnosticsEngine::Level level;
    SourceLocation place;
    std::string text;
    std::string printed;     /* in full, with its source line, notes and advice */
    std::string name, scope; /* the first name that it mentions, and the first namespace */
    bool names_variable = false;
    int variable_length_types = 0; /* among those that it mentions */
    std::vector<Note> notes;
    const FunctionDecl *function = nullptr; /* whose body was being read */
    bool is_in_instantiation = false;

    bool is_error() const
    {
        return level >= DiagnosticsEngine::Error;
    }
};

class Diagnostics : public DiagnosticConsumer
{
  public:
    Diagnostics(const Settings &settings, CompilerInstance &compiler);
    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override;

    void error(SourceLocation place, const Twine &text);
    /* An error under -Werror all-warnings. The host compiler's -Werror does not reach it. */
    void warn(SourceLocation place, const Twine &text);
    void warn_nvcc_refuses(SourceLocation place, const Twine &text);
    /* Each adds to the last report. */
    void note(SourceLocation place, const Twine &text);
    void help(const Twine &text);

    void reword_error_at(SourceLocation place, const std::string &printed);
    bool has_errors() const;
    void print() const;

    std::vector<Report> reports;

  private:
    void add(DiagnosticsEngine::Level level, SourceLocation place, const Twine &text);
    std::string render(DiagnosticsEngine::Level level, SourceLocation place, StringRef text,
                       ArrayRef<CharSourceRange> ranges = {}, ArrayRef<FixItHint> hints = {});
    std::string help_line(SourceLocation place, const Twine &text) const;

    const Settings &settings;
    CompilerInstance &compiler;
    std::string output;
    llvm::raw_string_ostream stream{output};
    std::unique_ptr<TextDiagnostic> renderer; /* which remembers the last stack of includes */
    DenseMap<SourceLocation, std::string> rewordings;
};

/* The line of source that holds a place, or where its macro is used. */
StringRef source_line(const SourceManager &sources, SourceLocation place);

/* advice.cpp: the rule that an error broke and how to mend it, or "" if the error says enough. */
std::string advice_for(const Report &error, StringRef line);
extern const char ADVICE_HOST_CALLS_DEVICE[], ADVICE_DEVICE_CALLS_HOST[], ADVICE_NO_STREAMS[],
    ADVICE_NEEDS_RDC[];

} // namespace heddle
