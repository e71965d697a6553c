#include "coordinator/revision/shared_paths.h"

#include <re2/re2.h>

#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/command/rules.h"

namespace boardbench::revision {
namespace {

constexpr char kSendIt[] =
    "give a relative path, and send it with `files` or --file";

std::set<std::string> AbsolutePathsOf(const v1::Job& job) {
  std::set<std::string> paths;
  for (const v1::Case& job_case : job.cases())
    paths.merge(AbsolutePathsIn(job_case));
  return paths;
}

// What tools leave behind, which no work reads.
bool IsLitter(const os::Path& path) {
  static const RE2* const names = new RE2(
      R"(\.git(ignore|keep|attributes)?|\.DS_Store|__pycache__|\.\w+_cache|)"
      R"(.*\.(lock(\.line)?|log|md)|(results|report)(-boardbench(-\d+)?)?\.(json|html))");
  return path.filename() == suite::kOutputsFolder ||
         RE2::FullMatch(path.filename().string(), *names);
}

// Nothing about a text, table, array or archive shows that it holds no settings
// or weights. So only formats made for recordings and records are data.
bool IsData(const os::Path& file) {
  static const RE2* const extensions = new RE2(
      R"((?i)\.(parquet|arrow|tfrecords?|jpe?g|png|bmp|gif|tiff?|webp|p[gp]m|)"
      R"(wav|flac|mp[34]|ogg|avi|mkv|mov))");
  return RE2::FullMatch(file.extension().string(), *extensions);
}

class NewWorkFinder {
 public:
  NewWorkFinder(const Checkout& checkout, os::Path lab,
                std::set<os::Path> additions)
      : checkout_(checkout),
        lab_(std::move(lab)),
        additions_(std::move(additions)) {}

  // The first file at or below `path` that may be part of the change.
  std::optional<os::Path> In(const os::Path& path) {
    std::error_code error;
    const os::Path real = canonical(path, error);
    if (error || !seen_.insert(real).second) return std::nullopt;
    const std::optional<os::Path> place = checkout_.Counterpart(real);
    if (!place || IsSharedOnPurpose(real)) return std::nullopt;
    return Below(real, *place);
  }

  // The files that were passed over as data.
  std::set<os::Path> TakeData() { return std::move(data_); }

 private:
  bool IsEnvironmentOrLab(const os::Path& folder) const {
    std::error_code ignored;
    return suite::EnvironmentOf(folder / "bin/python") ||
           equivalent(folder, lab_, ignored);
  }

  bool IsSharedOnPurpose(os::Path path) const {
    for (; checkout_.Counterpart(path.parent_path());
         path = path.parent_path()) {
      if (IsEnvironmentOrLab(path)) return true;
      if (!path.has_relative_path()) break;
    }
    return false;
  }

  std::optional<os::Path> Below(const os::Path& path, const os::Path& place) {
    std::error_code error;
    if (!is_directory(path, error)) {
      if (!is_regular_file(path, error) || os::Exists(place))
        return std::nullopt;
      if (!IsData(path) || additions_.contains(path)) return path;
      data_.insert(path);
      return std::nullopt;
    }
    for (std::filesystem::directory_iterator entry(path, error);
         !error && entry != end(entry); entry.increment(error)) {
      const os::Path& child = entry->path();
      std::error_code ignored;
      if (IsLitter(child) ||
          (entry->is_directory(ignored) && IsEnvironmentOrLab(child)))
        continue;
      if (auto found = entry->is_symlink(ignored)
                           ? In(child)
                           : Below(child, place / child.filename()))
        return found;
    }
    return std::nullopt;
  }

  const Checkout& checkout_;
  const os::Path lab_;
  const std::set<os::Path> additions_;
  std::set<os::Path> seen_;
  std::set<os::Path> data_;
};

}  // namespace

std::set<std::string> AbsolutePathsIn(const v1::Case& job_case) {
  std::set<std::string> words;
  for (const char* name : command::kSecretHolders) {
    catalog::ParamValue value = catalog::Params(job_case.params()).Find(name);
    command::ChangeTexts(value, [&](const std::string& text) {
      words.insert({text, suite::PathInArgument(text)});
      for (const absl::string_view word :
           absl::StrSplit(text, absl::ByAnyChar(" \t\n'\"=:;,&|<>()")))
        words.emplace(word);
    });
  }
  // As in -I/src/include, and /src/lib/*.sh.
  static const RE2* const form =
      new RE2(R"((?s)(?:-[A-Za-z])?(/[^*]*)(?:/[^/*]*\*.*)?)", RE2::Latin1);
  std::set<std::string> paths;
  for (const std::string& word : words) {
    if (std::string path; RE2::FullMatch(word, *form, &path))
      paths.insert(path);
  }
  return paths;
}

absl::Status CheckNoChangeIsShared(const Checkout& checkout,
                                   const v1::Job& job) {
  for (const std::string& path : AbsolutePathsOf(job)) {
    const std::optional<os::Path> place = checkout.Counterpart(path);
    if (!place || !checkout.HasChanged(*place)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(path,
                     " has changed since that commit, but by this absolute "
                     "path the old variant would use it as it is now; ",
                     kSendIt));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::set<os::Path>> FindSharedData(const Checkout& checkout,
                                                  const v1::Job& job,
                                                  const os::Path& lab) {
  std::set<std::string> folders = AbsolutePathsOf(job);
  std::erase_if(folders, [&](const std::string& path) {
    std::error_code ignored;
    return !std::filesystem::is_directory(path, ignored) ||
           !checkout.Counterpart(path);
  });
  if (folders.empty()) return std::set<os::Path>();
  ASSIGN_OR_RETURN(std::set<os::Path> additions, checkout.Additions());
  NewWorkFinder finder(checkout, lab, std::move(additions));
  for (const std::string& folder : folders) {
    const std::optional<os::Path> file = finder.In(folder);
    if (!file) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "--against: that commit has no ", file->string(),
        ", but by the absolute path ", folder,
        " the old variant would use it too; ", kSendIt,
        ". Have `setup` make what is built. If both sides are to share it, "
        "keep it outside the repository, where a link may lead to it",
        IsData(*file) ? ", or have git ignore it" : ""));
  }
  return finder.TakeData();
}

}  // namespace boardbench::revision
