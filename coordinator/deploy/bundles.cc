#include "coordinator/deploy/bundles.h"

#include <cstdlib>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/pki/sha256.h"
#include "common/table/text_encoding.h"

namespace boardbench::deploy {
namespace {

absl::StatusOr<Bundle> Load(const os::Path& path) {
  Bundle bundle{.path = path};
  ASSIGN_OR_RETURN(bundle.bytes, os::ReadFile(path));
  bundle.sha256 = pki::Sha256Of(bundle.bytes);
  const os::Path sums_path = path.parent_path() / "SHA256SUMS";
  ASSIGN_OR_RETURN(const std::string sums, os::ReadFile(sums_path));
  ASSIGN_OR_RETURN(const Checksums checksums, ParseChecksums(sums, sums_path));
  for (const auto& [name, digest] : checksums) {
    if (name == path.filename() && digest == bundle.sha256) return bundle;
  }
  return absl::DataLossError(absl::StrCat(path.string(), " does not match ",
                                          sums_path.string(),
                                          "; build or fetch the bundle again"));
}

}  // namespace

Bundles::Bundles(const std::string& chosen) {
  const char* set = std::getenv("BOARDBENCH_BUNDLES");
  if (!chosen.empty()) {
    folders_ = {chosen};
  } else if (set != nullptr && *set != '\0') {
    folders_ = {set};
  } else {
    const os::Path above = os::ProgramDirectory().parent_path();
    folders_ = {above / "share/boardbench", above.parent_path() / "dist"};
  }
}

absl::StatusOr<const Bundle*> Bundles::For(const std::string& architecture) {
  const MutexLock lock(mutex_);
  if (loaded_.contains(architecture)) return &loaded_[architecture];
  const std::string file =
      absl::StrCat("boardbench-agent-", architecture, ".tar.gz");
  std::string searched;
  for (const os::Path& folder : folders_) {
    if (os::Exists(folder / file)) {
      ASSIGN_OR_RETURN(Bundle bundle, Load(folder / file));
      return &(loaded_[architecture] = std::move(bundle));
    }
    absl::StrAppend(&searched, searched.empty() ? "" : " or ", folder.string());
  }
  return absl::NotFoundError(absl::StrCat(
      "there is no ", file, " in ", searched,
      "; build it with `./dev dist`, or name its folder with --bundles"));
}

absl::StatusOr<Checksums> ParseChecksums(std::string_view bytes,
                                         const std::string& file_name) {
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, file_name));
  Checksums checksums;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> fields =
        absl::StrSplit(absl::StripAsciiWhitespace(line),
                       absl::MaxSplits(absl::ByAnyChar(" \t"), 1));
    const std::string digest = absl::AsciiStrToLower(fields.first);
    // A star says that the file was read as binary.
    const os::Path listed = std::string(
        absl::StripPrefix(absl::StripAsciiWhitespace(fields.second), "*"));
    if (pki::IsSha256(digest) && listed.has_filename())
      checksums.emplace(listed.filename(), digest);
  }
  return checksums;
}

}  // namespace boardbench::deploy
