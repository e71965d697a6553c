#include "coordinator/inputs/gguf/parts.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::gguf {
namespace {

constexpr char kPartCount[] = "split.count";
// From 0.
constexpr char kPartIndex[] = "split.no";
constexpr char kAllTensors[] = "split.tensors.count";

absl::StatusOr<PartName> NameOfFirst(const Header& first,
                                     const std::string& name) {
  const uint32_t count = first.Number(kPartCount).value_or(0);
  const uint64_t index = first.Number(kPartIndex).value_or(0);
  const std::optional<PartName> named = PartName::Of(name);
  if (index > 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, " is part ", index + 1, " of ", count, "; name the first part",
        named && named->number > 1 ? ", " + named->Sibling(1) : ""));
  }
  if (named && named->number == 1 && named->count == count) return *named;
  return absl::InvalidArgumentError(absl::StrCat(
      name, " is the first of ", count,
      " parts, which are found by their names; name them ",
      PartName{.stem = "NAME", .count = count}.Sibling(1), " and so on"));
}

absl::StatusOr<Header> ReadLaterPart(const os::Path& directory,
                                     const Header& first, const PartName& named,
                                     uint32_t number) {
  const std::string name = named.Sibling(number);
  if (!os::Exists(directory / name)) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " is missing; download all ", named.count,
                     " parts into one folder"));
  }
  ASSIGN_OR_RETURN(Header part, ReadHeader(directory / name, name));
  if (part.Number(kPartIndex) != number - 1 ||
      part.Number(kPartCount) != named.count ||
      part.Number(kAllTensors) != first.Number(kAllTensors)) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " is not part ", number, " of ", named.Sibling(1),
                     "; download all the parts from one place"));
  }
  return Header{.path = part.path, .tensors = std::move(part.tensors)};
}

absl::Status CheckTensorsOnce(const std::vector<Header>& parts,
                              const std::string& name) {
  const auto refuse = [&](const std::string& fault) {
    return absl::InvalidArgumentError(
        parts.size() == 1
            ? absl::StrCat(name, " is damaged: ", fault, "; download it again")
            : absl::StrCat("the parts of ", name, " do not belong together: ",
                           fault, "; download them all from one place"));
  };
  std::set<std::string> names;
  for (const Header& part : parts) {
    for (const Tensor& tensor : part.tensors) {
      if (!names.insert(tensor.name).second)
        return refuse("\"" + Printable(tensor.name) + "\" comes twice");
    }
  }
  const std::optional<uint32_t> all = parts.front().Number(kAllTensors);
  if (parts.size() == 1 || !all || *all == names.size())
    return absl::OkStatus();
  return refuse(absl::StrCat("they have ", Count(names.size(), "tensor"),
                             " in place of ", *all));
}

}  // namespace

std::optional<PartName> PartName::Of(const std::string& path) {
  constexpr size_t kEnding = sizeof("-00001-of-00003.gguf") - 1;
  constexpr size_t kDigits = 5;
  if (path.size() < kEnding) return std::nullopt;
  const size_t ending = path.size() - kEnding;
  PartName name{.stem = path.substr(0, ending)};
  if (absl::SimpleAtoi(path.substr(ending + 1, kDigits), &name.number) &&
      absl::SimpleAtoi(path.substr(ending + 2 * kDigits, kDigits),
                       &name.count) &&
      name.Sibling(name.number) == path)
    return name;
  return std::nullopt;
}

std::string PartName::Sibling(uint32_t other) const {
  return absl::StrFormat("%s-%05d-of-%05d.gguf", stem, other, count);
}

absl::StatusOr<std::vector<Header>> ReadParts(const os::Path& directory,
                                              const std::string& name) {
  std::vector<Header> parts;
  ASSIGN_OR_RETURN(parts.emplace_back(), ReadHeader(directory / name, name));
  if (parts.front().Number(kPartCount) > 1) {
    ASSIGN_OR_RETURN(const PartName named, NameOfFirst(parts.front(), name));
    size_t tensors = parts.front().tensors.size();
    for (uint32_t number = 2; number <= named.count; ++number) {
      ASSIGN_OR_RETURN(Header part,
                       ReadLaterPart(directory, parts.front(), named, number));
      tensors += part.tensors.size();
      if (tensors > kMostTensors) {
        return absl::InvalidArgumentError(
            absl::StrCat("the parts of ", name, " claim over ", kMostTensors,
                         " tensors; download them again"));
      }
      parts.push_back(std::move(part));
    }
  }
  RETURN_IF_ERROR(CheckTensorsOnce(parts, name));
  return parts;
}

}  // namespace boardbench::gguf
