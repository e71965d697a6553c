#include "workloads/command/printed_number.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"

namespace boardbench::command {
namespace {

constexpr std::string_view kMarks[] = {".",      "'",      "\u00A0",
                                       "\u2009", "\u202F", "\u2019"};
constexpr std::string_view kExponents[] = {"e",  "e+", "e-", "E",
                                           "E+", "E-", "D+", "D-"};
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
    const std::string_view bare = table::Trim(View());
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

  // What stands on either side, as far as it can matter.
  std::string_view Before() const {
    return text_.substr(0, begin_).substr(begin_ - std::min(begin_, kContext));
  }
  std::string_view After() const { return text_.substr(end_, kContext); }
  size_t begin() const { return begin_; }
  size_t end() const { return end_; }

 private:
  static constexpr size_t kContext = 40;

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
  return !table::IsNumber(text) && !Matches(text, *lakhs);
}

absl::Status Ambiguous(std::string_view text, const char* remedy) {
  return absl::InvalidArgumentError(absl::StrCat(
      "part of ", Shown(text),
      ", which is ambiguous: it may be one number or several; ", remedy));
}

// `field` ends at commas, and `whole` goes on over them.
absl::StatusOr<Stretch> ChooseAtCommas(const Stretch& field,
                                       const Stretch& whole,
                                       absl::string_view pattern) {
  static const RE2* const name = new RE2(R"(\w$)", RE2::Latin1);
  static const RE2* const row_before = new RE2(R"(\S,$)", RE2::Latin1);
  static const RE2* const row_after = new RE2(R"(^,\S)", RE2::Latin1);
  const bool in_brackets =
      (whole.Before().ends_with('(') && whole.After().starts_with(')')) ||
      (whole.Before().ends_with('[') && whole.After().starts_with(']'));
  const bool comma_follows = absl::StrContains(pattern, "),");
  // As in "layer2,15", and wherever the pattern names the comma before.
  const bool after_a_field =
      whole.begin() < field.begin() &&
      (Matches(whole.Before(), *name) || absl::StrContains(pattern, ",("));
  if (absl::StrContains(pattern, "[^,") || after_a_field ||
      IsList(whole.View()) || Matches(whole.Before(), *row_before) ||
      Matches(whole.After(), *row_after) || (in_brackets && comma_follows)) {
    return field;
  }
  if (!in_brackets && !comma_follows) return whole;
  return Ambiguous(
      whole.View(),
      "write ([^,]+) for a field between commas, and ([0-9.,]+) for all of it");
}

// What stands beside the number may belong to it: more digits after a space or
// a colon, the minutes of a time, a "k". A pattern that matches that has
// decided.
absl::Status CheckStandsAlone(const Stretch& number,
                              const MatchedText& capture) {
  static const RE2* const before = new RE2(
      R"((?:^|[^\w.])(\d+(?:[ _:]\d+)*[ _:]|(?:\d+h)?\d+[hm])$)", RE2::Latin1);
  static const RE2* const after =
      new RE2(R"(^((?:[ _:]\d+)+(?:[.,]\d+)?|(?:[hm]\d[\d.,]*)+s?|[kKMG]\b|)"
              R"( ?(?:×|x|\*) ?10(?:\^|\*\*)-?\d+|x[\dA-Fa-f]+))",
              RE2::Latin1);
  static const RE2* const one_number = new RE2(
      R"((?:^|[ -])[1-9]\d{0,2}(?:(?: \d{3})+(?:,\d+)?|(?:_\d{3})+(?:\.\d+)?)$|)"
      R"(^-?[1-9]\d{0,2} \d{3} |^\d+(?::[0-5]\d)+(?:[.,]\d+)?$|[1-9]\d*[hm]\d|^0m\d.*s$|[kKMG]$|10[\^*]|^0x)");
  const auto piece = [](std::string_view text) {
    return re2::StringPiece(text.data(), text.size());
  };
  const std::string own(number.View());
  std::string more;
  for (const std::string& longer :
       {number.begin() <= capture.match_begin &&
                RE2::PartialMatch(piece(number.Before()), *before, &more)
            ? more + own
            : "",
        number.end() >= capture.match_end &&
                RE2::PartialMatch(piece(number.After()), *after, &more)
            ? own + more
            : ""}) {
    if (!Matches(longer, *one_number)) continue;
    return Ambiguous(longer,
                     "have the command print a plain number, or let the "
                     "pattern match the rest too");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<double> ReadPrintedNumber(std::string_view text) {
  // Fortran's exponent.
  const std::string usual =
      absl::StrReplaceAll(AbslView(text), {{"D+", "e+"}, {"D-", "e-"}});
  const std::optional<double> point =
      table::ParseNumber(usual, table::DecimalMark::kPoint);
  const std::optional<double> comma =
      table::ParseNumber(usual, table::DecimalMark::kComma);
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
  const bool signed_too = !absl::StrContains(AbslView(pattern), "-(");
  const Stretch taken(capture);
  const Stretch field = taken.Widened(/*over_commas=*/false, signed_too);
  Stretch whole = taken.Widened(/*over_commas=*/true, signed_too);
  if (whole.View() != field.View()) {
    ASSIGN_OR_RETURN(whole, ChooseAtCommas(field, whole, AbslView(pattern)));
  }
  RETURN_IF_ERROR(CheckStandsAlone(whole, capture));
  absl::StatusOr<double> number = ReadPrintedNumber(
      whole.View().empty()
          ? capture.text.substr(capture.begin, capture.end - capture.begin)
          : whole.View());
  if (number.ok() || table::IsNumber(whole.View())) return number;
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

}  // namespace boardbench::command
