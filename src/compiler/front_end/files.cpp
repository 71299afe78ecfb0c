/* Sources as editors save them and as web pages hand them over. */
#include "compiler/front_end/unit.h"

extern "C" {
#include "compiler/fixups/characters.h"
}

namespace heddle
{
namespace
{

namespace vfs = llvm::vfs;
using llvm::ErrorOr;
using llvm::MemoryBuffer;

class DecodedFile : public vfs::File
{
  public:
    DecodedFile(const vfs::Status &original, const std::string &text)
        : decoded(vfs::Status::copyWithNewSize(original, text.size())), text(text)
    {
    }
    ErrorOr<vfs::Status> status() override
    {
        return decoded;
    }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool,
                                                     bool) override
    {
        return MemoryBuffer::getMemBufferCopy(text, name);
    }
    std::error_code close() override
    {
        return {};
    }

  private:
    vfs::Status decoded;
    const std::string &text;
};

class DecodingFileSystem : public vfs::ProxyFileSystem
{
  public:
    explicit DecodingFileSystem(const Settings &settings)
        : ProxyFileSystem(vfs::getRealFileSystem()), settings(settings)
    {
    }

    ErrorOr<vfs::Status> status(const Twine &path) override
    {
        ErrorOr<vfs::Status> status = ProxyFileSystem::status(path);
        const std::string *text = status ? decoded(path.str(), *status) : nullptr;
        return text ? vfs::Status::copyWithNewSize(*status, text->size()) : status;
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        ErrorOr<std::unique_ptr<vfs::File>> file = ProxyFileSystem::openFileForRead(path);
        ErrorOr<vfs::Status> status = file ? (*file)->status() : file.getError();
        const std::string *text = status ? decoded(path.str(), *status) : nullptr;
        if (text)
            return std::make_unique<DecodedFile>(*status, *text);
        return file;
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForReadBinary(const Twine &path) override
    {
        return ProxyFileSystem::openFileForRead(path);
    }

  private:
    bool may_be_users_source(StringRef path) const
    {
        bool is_installed = path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
                            path.starts_with(settings.own_headers) ||
                            path.contains("/heddle/cccl/");
        return !is_installed && !path.ends_with(".pch") && !path.ends_with(".bc");
    }

    /* Null if the file is fine as it is. */
    const std::string *decoded(const std::string &path, const vfs::Status &status)
    {
        if (!status.isRegularFile() || !may_be_users_source(path))
            return nullptr;
        auto [entry, is_new] = texts.try_emplace(status.getUniqueID());
        if (is_new)
            entry->second = decode(path);
        return entry->second ? &*entry->second : nullptr;
    }

    static std::optional<std::string> decode(const std::string &path)
    {
        ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
        StringRef bytes = file ? (*file)->getBuffer() : "";
        if (llvm::all_of(bytes, [](char byte) { return isPrintable(byte) || isWhitespace(byte); }))
            return std::nullopt;
        Arena arena = {};
        Text text = {&arena};
        text_append(&text, bytes.data(), bytes.size());
        characters_normalise(&text);
        std::string result(text_string(&text), text.length);
        arena_free(&arena);
        return result;
    }

    const Settings &settings;
    std::map<llvm::sys::fs::UniqueID, std::optional<std::string>> texts;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> make_decoding_file_system(const Settings &settings)
{
    return llvm::makeIntrusiveRefCnt<DecodingFileSystem>(settings);
}

} // namespace heddle
