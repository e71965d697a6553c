#include "workloads/command/printed_number.h"

#include <re2/re2.h>

#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/table/cell.h"
#include "common/text.h"

namespace boardbench {
namespace {

constexpr std::string_view kMarks[] = {".",      "'",      "\u00A0",
                                       "\u2009", "\u202F", "\u2019"};
constexpr std::string_view kExponents[] = {"e", "e+", "e-", "E", "E+", "E-"};
constexpr std::string_view kSigns[] = {"-", "\u2212"};

std::string Shown(std::string_view text) {
  constexpr size_t kQuotedBytes = 80;
  return absl::StrCat("\"", AbslView(text.substr(0, kQuotedBytes)), "\"");
}

bool Matches(std::string_view text, const RE2& form) {
  return RE2::PartialMatch({text.data(), text.size()}, form);
}

// A stretch of text that grows over whatever joins digits into one number.
class Stretch {
 public:
  explicit Stretch(const MatchedText& capture)
      : text_(capture.text), begin_(capture.begin), end_(capture.end) {
    const std::string_view bare = Trim(View());
    if (!bare.empty()) begin_ = bare.data() - text_.data();
    end_ = begin_ + bare.size();
    // The punctuation of a sentence, or a row of dots.
    while (View().ends_with('.') || View().ends_with(',')) --end_;
    if (View().starts_with(',') || View().starts_with("..") ||
        (View().starts_with('.') && IsWordAt(begin_ - 1))) {
      while (View().starts_with('.') || View().starts_with(',')) ++begin_;
    }
  }

  std::string_view View() const { return text_.substr(begin_, end_ - begin_); }

  Stretch Widened(bool over_commas, bool over_sign) const {
    Stretch wider = *this;
    if (begin_ == end_) return wider;
    while (const size_t step = wider.StepRight(over_commas)) wider.end_ += step;
    // Such as the "-" of an exponent.
    if (IsDigitAt(begin_ + 1) && !IsWordAt(begin_) && text_[begin_] != '.' &&
        absl::EndsWithIgnoreCase(AbslView(text_.substr(0, begin_)), "e") &&
        IsDigitAt(begin_ - 2)) {
      ++wider.begin_;
    }
    while (const size_t step = wider.StepLeft(over_commas))
      wider.begin_ -= step;
    wider.TakeLead(".");
    for (const std::string_view sign : kSigns) {
      if (over_sign) wider.TakeLead(sign);
    }
    return wider;
  }

  // As the 2 of "layer2".
  bool EndsAName() const { return IsWordAt(begin_ - 1); }

  // With the digits beyond a space, "_" or ":", if they may belong to it and
  // the pattern did not pass over them.
  std::optional<std::string_view> WithLooseParts(
      const MatchedText& capture) const {
    static const RE2* const loose = new RE2(
        R"(^-?(?:[1-9]\d{0,2}(?:[ _]\d{3})+|\d+(?::[0-5]\d)+)(?:[.,]\d+)?$)");
    const auto is_joint = [&](size_t at) {
      return at < text_.size() && absl::StrContains(" _:", text_[at]);
    };
    if (end_ >= capture.match_end && is_joint(end_) && IsDigitAt(end_ + 1)) {
      Stretch wider = *this;
      wider.end_ += 2;
      while (const size_t step = wider.StepRight(true)) wider.end_ += step;
      if (Matches(wider.View(), *loose)) return wider.View();
    }
    if (begin_ <= capture.match_begin && is_joint(begin_ - 1) &&
        IsDigitAt(begin_ - 2)) {
      Stretch wider = *this;
      wider.begin_ -= 2;
      while (const size_t step = wider.StepLeft(false)) wider.begin_ -= step;
      if (!wider.EndsAName() && Matches(wider.View(), *loose))
        return wider.View();
    }
    return std::nullopt;
  }

 private:
  // A place before the text wraps around, and so lies past its end.
  bool IsDigitAt(size_t at) const {
    return at < text_.size() && absl::ascii_isdigit(text_[at]);
  }
  bool IsWordAt(size_t at) const {
    return at < text_.size() &&
           (absl::ascii_isalnum(text_[at]) || text_[at] == '_');
  }

  template <typename Fits>
  static size_t JointSize(bool over_commas, const Fits& fits) {
    if (fits("")) return 1;
    if (over_commas && fits(",")) return 2;
    for (const std::string_view joint : kMarks) {
      if (fits(joint)) return joint.size() + 1;
    }
    for (const std::string_view joint : kExponents) {
      if (fits(joint)) return joint.size() + 1;
    }
    return 0;
  }

  // The bytes up to and with the next digit of the number; 0 at its end.
  size_t StepRight(bool over_commas) const {
    if (!IsDigitAt(end_ - 1)) return 0;
    const std::string_view rest = text_.substr(end_);
    // NumPy prints "1.e-05".
    const size_t point = rest.starts_with(".e") ? 1 : 0;
    const size_t step = JointSize(over_commas, [&](std::string_view joint) {
      return rest.substr(point).starts_with(joint) &&
             IsDigitAt(end_ + point + joint.size());
    });
    return step == 0 ? 0 : point + step;
  }

  size_t StepLeft(bool over_commas) const {
    if (!IsDigitAt(begin_)) return 0;
    return JointSize(over_commas, [&](std::string_view joint) {
      return text_.substr(0, begin_).ends_with(joint) &&
             IsDigitAt(begin_ - joint.size() - 1);
    });
  }

  // Not from "run-5", "10-20" or "done...5".
  void TakeLead(std::string_view lead) {
    if (!text_.substr(0, begin_).ends_with(lead)) return;
    const size_t at = begin_ - lead.size();
    if (!IsWordAt(at - 1) && !text_.substr(0, at).ends_with(lead)) begin_ = at;
  }

  std::string_view text_;
  size_t begin_;
  size_t end_;
};

// As "1.5,2.5" is, and "12,34,567" is not: India groups its digits so.
bool IsList(std::string_view text) {
  static const RE2* const lakhs =
      new RE2(R"(^-?\d\d?(?:,\d\d)+,\d{3}(?:\.\d+)?$)");
  return !IsNumber(text) && !Matches(text, *lakhs);
}

}  // namespace

absl::StatusOr<double> ReadPrintedNumber(std::string_view text) {
  const std::optional<double> point = ParseNumber(text, DecimalMark::kPoint);
  const std::optional<double> comma = ParseNumber(text, DecimalMark::kComma);
  // Programs print "1.234" all day, and mean three decimals.
  if (point && comma && text.find(',') != std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrCat(
        Shown(text), ", which is ambiguous: it may mean ", *point, " or ",
        *comma,
        "; have the command print no thousands separators, and a decimal "
        "point, as with LC_ALL=C in `env`"));
  }
  if (point || comma) return point ? *point : *comma;
  if (double special = 0; absl::SimpleAtod(AbslView(text), &special))
    return special;
  return absl::InvalidArgumentError(Shown(text) + ", which is not a number");
}

absl::StatusOr<double> ReadCapturedNumber(const MatchedText& capture,
                                          std::string_view pattern) {
  const auto has = [&](const char* part) {
    return absl::StrContains(AbslView(pattern), part);
  };
  const Stretch taken(capture);
  const Stretch field = taken.Widened(/*over_commas=*/false, !has("-("));
  Stretch whole = taken.Widened(/*over_commas=*/!has("[^,"), !has("-("));
  if (whole.View() != field.View()) {
    if (whole.EndsAName() || IsList(whole.View())) {
      whole = field;
    } else if (has("),") || has(",(")) {
      return absl::InvalidArgumentError(absl::StrCat(
          "part of ", Shown(whole.View()),
          ", which is ambiguous: it may be one number or several; write "
          "([^,]+) for a field between commas, or leave the comma out of the "
          "pattern"));
    }
  }
  if (const auto longer = whole.WithLooseParts(capture)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "part of ", Shown(*longer),
        ", which is ambiguous: it may be one number or several; have the "
        "command print a plain number, or let the pattern match the rest too"));
  }
  absl::StatusOr<double> number = ReadPrintedNumber(
      whole.View().empty()
          ? capture.text.substr(capture.begin, capture.end - capture.begin)
          : whole.View());
  if (number.ok() || IsNumber(whole.View())) return number;
  return absl::InvalidArgumentError(absl::StrCat(
      number.status().message(), "; put parentheses around the number alone"));
}

std::string WithoutEscapes(std::string text) {
  if (!absl::StrContains(text, '\x1b')) return text;
  static const RE2* const escape = new RE2(
      R"(\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~]))",
      RE2::Latin1);
  RE2::GlobalReplace(&text, *escape, "");
  return text;
}

}  // namespace boardbench
