#include "agent/scripts/job_secrets.h"

#include <chrono>
#include <map>
#include <string>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "workloads/command/rules.h"

namespace boardbench::scripts {
namespace {

// A few times the longest pause between a coordinator's attempts.
constexpr Seconds kPatience{20};
constexpr std::chrono::milliseconds kLookEvery{20};

}  // namespace

absl::Status JobSecrets::Await(const v1::Case& job_case,
                               const process::Interrupt& interrupt) {
  const auto take = [&] {
    const size_t before = known_.size();
    known_.merge(source_());
    if (known_.size() != before) mask_.reset();
  };
  take();
  for (const std::string& name :
       command::SecretNames(catalog::Params(job_case.params()))) {
    for (; !known_.contains(name); take()) {
      if (!patient_until_) patient_until_ = After(clock_.Now(), kPatience);
      if (interrupt.raised() || clock_.Now() >= *patient_until_) {
        return absl::FailedPreconditionError(absl::StrCat(
            "the agent lacks the secret ", name,
            ": it keeps none on its disk, and no coordinator brought this one "
            "after it started; run again"));
      }
      interrupt.Sleep(kLookEvery);
    }
  }
  return absl::OkStatus();
}

v1::Case JobSecrets::Reveal(v1::Case job_case) const {
  const catalog::Params params(job_case.params());
  auto& fields = *job_case.mutable_params()->mutable_fields();
  for (const std::string& name : params.Texts("secrets")) {
    (*fields["env"].mutable_struct_value()->mutable_fields())[name] =
        catalog::TextValue(SecretMark(name));
  }
  std::map<std::string, std::string> by_mark;
  for (const std::string& name : command::SecretNames(params)) {
    if (known_.contains(name)) by_mark[SecretMark(name)] = known_.at(name);
  }
  for (const char* key : command::kSecretHolders) {
    if (by_mark.empty() || !params.Has(key)) continue;
    command::ChangeTexts(fields[key], [&](std::string& text) {
      absl::StrReplaceAll(by_mark, &text);
    });
  }
  return job_case;
}

const SecretMask& JobSecrets::mask() {
  if (!mask_) mask_.emplace(known_);
  return *mask_;
}

void JobSecrets::Mask(rounds::RoundResult& result) {
  if (auto* end = std::get_if<v1::CaseFinished>(&result))
    return mask().Apply(*end->mutable_reason());
  auto& round = std::get<v1::Round>(result);
  for (auto* texts : {round.mutable_details(), round.mutable_caveats()}) {
    for (auto& entry : *texts) {
      mask().Apply(entry.second);
      entry.second = ValidUtf8(entry.second);
    }
  }
}

void JobSecrets::Forget() {
  known_.clear();
  mask_.reset();
  patient_until_.reset();
}

}  // namespace boardbench::scripts
