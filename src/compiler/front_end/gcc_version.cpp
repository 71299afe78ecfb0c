/* Clang calls itself GCC 4.2, and libraries that test for a newer one refuse it. The headers of the
 * C and C++ libraries must still see 4.2, as they would use builtins that only GCC has. */
#include "compiler/front_end/unit.h"

namespace heddle
{
namespace
{

class GccVersion : public PPCallbacks
{
  public:
    GccVersion(Preprocessor &preprocessor, const Settings &settings, std::string version)
        : preprocessor(preprocessor), settings(settings),
          name(preprocessor.getIdentifierInfo("__GNUC__")), version(std::move(version))
    {
    }

    void LexedFileChanged(FileID file, LexedFileChangeReason, SrcMgr::CharacteristicKind kind,
                          FileID, SourceLocation) override
    {
        MacroInfo *current = preprocessor.getMacroInfo(name);
        if (!current)
            return;
        if (current != installed)
            clangs = current;
        MacroInfo *wanted = is_toolchains(file, kind) ? clangs : define_installed();
        if (wanted != current)
            preprocessor.appendDefMacroDirective(name, wanted);
    }

  private:
    bool is_toolchains(FileID file, SrcMgr::CharacteristicKind kind) const
    {
        OptionalFileEntryRef entry = preprocessor.getSourceManager().getFileEntryRefForID(file);
        StringRef path = entry ? entry->getName() : "";
        return !entry || kind == SrcMgr::C_ExternCSystem || path.starts_with("/usr/include/") ||
               path.contains("/include/c++/") || settings.is_written_for_clang(path);
    }

    MacroInfo *define_installed()
    {
        if (installed)
            return installed;
        Token number = clangs->getReplacementToken(0);
        preprocessor.CreateString(version, number);
        installed = preprocessor.AllocateMacroInfo(number.getLocation());
        installed->setDefinitionEndLoc(number.getLocation());
        installed->setTokens(number, preprocessor.getPreprocessorAllocator());
        return installed;
    }

    Preprocessor &preprocessor;
    const Settings &settings;
    IdentifierInfo *name;
    std::string version;
    MacroInfo *clangs = nullptr, *installed = nullptr;
};

} // namespace

/* The version of the GCC whose C++ library Clang found; or the oldest with all of C++17. */
static std::string installed_gcc(const HeaderSearchOptions &search)
{
    for (const HeaderSearchOptions::Entry &folder : search.UserEntries) {
        StringRef number = StringRef(folder.Path).split("/include/c++/").second.take_while(isDigit);
        if (!number.empty())
            return number.str();
    }
    return "9";
}

/* Clang names the C++ library's folder by a path that goes up from GCC's own. */
void search_gcc_headers(HeaderSearchOptions &search)
{
    for (const HeaderSearchOptions::Entry &folder : search.UserEntries) {
        auto [gcc, rest] = StringRef(folder.Path).split("/../");
        if (rest.contains("/include/c++/"))
            return search.AddPath((gcc + "/include").str(), frontend::After, false, false);
    }
}

void show_gcc_version(CompilerInstance &compiler, const Settings &settings)
{
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<GccVersion>(
        preprocessor, settings, installed_gcc(compiler.getHeaderSearchOpts())));
}

} // namespace heddle
