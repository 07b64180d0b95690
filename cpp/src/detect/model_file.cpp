#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>

#include "faintly/limits.hpp"
#include "faintly/model.hpp"
#include "image/require.hpp"

namespace faintly {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Closer>;

fs::filesystem_error last_error(const char* action, const fs::path& path) {
  return {action, path, std::error_code(errno, std::generic_category())};
}

bool write(const File& file, const std::string& text) {
  return file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

Model Model::load(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw last_error("cannot read the model", path);
  std::error_code no_size;  // A pipe has none.
  const auto bytes = fs::file_size(path, no_size);
  require(no_size || bytes <= limits::model_bytes, path.string(),
          ": the model is over the limit of ", limits::model_bytes, " bytes");
  constexpr std::size_t chunk = 1 << 16;
  std::string text;
  while (std::feof(file.get()) == 0 && std::ssize(text) <= limits::model_bytes) {
    const std::size_t size = text.size();
    text.resize(size + chunk);
    text.resize(size + std::fread(text.data() + size, 1, chunk, file.get()));
    if (std::ferror(file.get()) != 0) throw last_error("cannot read the model", path);
  }
  try {
    return from_json(text);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path.string() + ": " + error.what());
  }
}

void Model::save(const fs::path& path) const {
  const std::string text = to_json();
  require(std::ssize(text) <= limits::model_bytes, "the model is over the limit of ",
          limits::model_bytes, " bytes, and could not be opened again");
  std::error_code absent;
  const fs::file_status older = fs::status(path, absent);
  if (fs::is_other(older)) {  // A pipe or a device is written to, not replaced.
    const File file(std::fopen(path.c_str(), "wb"));
    if (!write(file, text)) throw last_error("cannot write the model", path);
    return;
  }
  const fs::path target = fs::weakly_canonical(path);
  fs::path draft = target;
  draft += ".part" + std::to_string(std::random_device()());
  const File file(std::fopen(draft.c_str(), "wbx"));
  if (!file) throw last_error("cannot write the model", path);
  if (fs::exists(older)) fchmod(fileno(file.get()), static_cast<mode_t>(older.permissions()));
  if (!write(file, text) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::error_code cause(errno, std::generic_category());
    unlink(draft.c_str());
    throw fs::filesystem_error("cannot write the model", path, cause);
  }
}

}  // namespace faintly
