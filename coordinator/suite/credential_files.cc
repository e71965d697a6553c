#include "coordinator/suite/credential_files.h"

#include <fcntl.h>
#include <re2/re2.h>

#include <filesystem>
#include <string>
#include <system_error>

#include "coordinator/suite/suite_secrets.h"

namespace boardbench::suite {
namespace {

bool IsNamedSo(const os::Path& path) {
  static const RE2* const secret = new RE2(
      R"((?i)(?:^|/)(?:)"
      R"(\.(?:aws|ssh|gnupg|kube|azure|password-store|secrets?|config/(?:gcloud|gh|rclone))/.*|)"
      R"(\.docker/config\.json|\.?huggingface/(?:stored_)?tokens?|)"
      R"(\.env[._~-][^/]*|[^/]*\.env|\.envrc|[._]netrc|\.git-credentials|\.pypirc|\.npmrc|)"
      R"(\.pgpass|\.htpasswd|\.my\.cnf|\.s3cfg|\.boto|\.dockercfg|\.[\w-]*(?:token|secrets?|password)|)"
      R"(id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|kubeconfig|kaggle\.json|rclone\.conf|)"
      R"((?:[\w.-]*(?:credentials|secrets?)|client_secret[^/]*|(?:[\w-]*_)?(?:token|api_?key|password)))"
      R"((?:\.(?:json|ya?ml|toml|ini|cfg|conf|txt))?|)"
      R"([^/]*\.(?:p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfvars))$)");
  static const RE2* const sample =
      new RE2(R"((?i)\.(?:example|sample|template|dist)$)");
  return RE2::PartialMatch(path.native(), *secret) &&
         !RE2::PartialMatch(path.native(), *sample);
}

bool BeginsSo(const os::Path& path) {
  constexpr size_t kLookedAt = 16384;
  static const RE2* const key = new RE2(
      R"re((?:^|\n|"private_key": *")-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)+[\w+/])re",
      RE2::Latin1);
  const absl::StatusOr<os::Fd> file = os::OpenFile(path, O_RDONLY);
  return file.ok() &&
         RE2::PartialMatch(
             os::ReadAt(file->get(), 0, kLookedAt, path).value_or(""), *key);
}

// A suite that sends its whole folder would send itself.
bool IsSuiteWithSecrets(const os::Path& path) {
  if (path.extension() != ".toml") return false;
  const absl::StatusOr<config::TomlFile> file = config::TomlFile::Parse(
      os::ReadFile(path, config::kMaxTomlBytes).value_or(""), path);
  if (!file.ok() || !file->root().contains("case")) return false;
  const absl::StatusOr<ConcealedSuite> suite =
      ConcealSuite(*file, path.parent_path());
  return suite.ok() && suite->text != file->text();
}

}  // namespace

bool CredentialFiles::Contains(const os::Path& path) {
  const auto [verdict, is_new] = verdicts_.try_emplace(path);
  if (!is_new) return verdict->second;
  const os::Path whole = directory_ / path;
  std::error_code ignored;
  const os::Path real =
      std::filesystem::canonical(whole, ignored)
          .lexically_proximate(std::filesystem::canonical(directory_, ignored));
  return verdict->second = IsNamedSo(path) || IsNamedSo(real) ||
                           BeginsSo(whole) || IsSuiteWithSecrets(whole);
}

}  // namespace boardbench::suite
