// Holding a bundle against the digests beside it.

#include "coordinator/deploy/bundles.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/pki/sha256.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

constexpr char kBundleName[] = "boardbench-agent-aarch64.tar.gz";
constexpr char kBundleBytes[] = "a bundle";

absl::Status LoadBundleBeside(const std::string& sums) {
  const TempDir folder;
  folder.Write(kBundleName, kBundleBytes);
  folder.Write("SHA256SUMS", sums);
  return deploy::Bundles(folder.path()).For("aarch64").status();
}

TEST(Bundles, DigestsAreReadHoweverTheyWereSaved) {
  const std::string digest = pki::Sha256Of(kBundleBytes);
  for (const std::string& sums : {
           absl::StrCat(digest, "  ", kBundleName, "\n"),
           absl::StrCat("\xEF\xBB\xBF", digest, "  ", kBundleName, "\r\n"),
           absl::StrCat(absl::AsciiStrToUpper(digest), " *", kBundleName),
           absl::StrCat("# Mirrored\n\n", pki::Sha256Of(""), "  other.deb\n",
                        digest, "\t./dist/", kBundleName, " \n"),
       }) {
    EXPECT_OK(LoadBundleBeside(sums)) << sums;
  }
}

TEST(Bundles, OnlyTheBundlesOwnDigestCounts) {
  const std::string digest = pki::Sha256Of(kBundleBytes);
  for (const std::string& sums : {
           absl::StrCat(pki::Sha256Of(""), "  ", kBundleName, "\n"),
           absl::StrCat(digest, "  old-", kBundleName, "\n"),
           absl::StrCat(digest, "0  ", kBundleName, "\n"),
           absl::StrCat(digest, "\n", kBundleName, "\n"),
       }) {
    EXPECT_THAT(ErrorOf(LoadBundleBeside(sums)),
                ::testing::HasSubstr("does not match"))
        << sums;
  }
}

}  // namespace
}  // namespace boardbench
