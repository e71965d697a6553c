#include "reports/wording/advice/opening.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/decision/decide.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/term_text.h"
#include "reports/wording/language/answer.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"

namespace boardbench::advice {
namespace {

using absl::StrCat;
using model::Candidate;
using model::Meets;

constexpr size_t kMostNamed = 3;

// The decision must have a row.
class Adviser {
 public:
  explicit Adviser(const model::Report& report)
      : report_(report),
        decision_(*report.decision),
        first_(decision_.rows.front()) {
    for (const size_t row : decision_.boards)
      boards_.push_back(&decision_.rows[row]);
  }

  Opening Tell() const {
    Opening opening = first_.meets == Meets::kYes ? Recommend() : Decline();
    opening.doubts = Doubts();
    const std::vector<std::string> disputes =
        language::DisputeSentences(report_);
    opening.grounds.insert(opening.grounds.begin(), disputes.begin(),
                           disputes.end());
    opening.changes.insert(opening.changes.begin(),
                           language::HeldBackSentence(report_));
    if (const v1::Case& spec = report_.CaseAt(first_.result);
        !first_.terms.empty() && spec.task().has_language()) {
      opening.grounds.push_back(StrCat("That is with ", spec.backend(),
                                       ", for ", measure::WorkText(spec), "."));
    }
    for (auto* sentences : {&opening.grounds, &opening.changes})
      std::erase(*sentences, "");
    return opening;
  }

 private:
  const std::string& Board(const Candidate& row) const {
    return report_.results[row.result].device;
  }
  std::optional<double> Price(const Candidate& row) const {
    return decision::PriceOf(report_, row);
  }
  // "pi-5 (80 USD)".
  std::string Priced(const Candidate& row) const {
    return Price(row)
               ? StrCat(Board(row), " (", PriceTag(report_, *Price(row)), ")")
               : Board(row);
  }
  std::string Running(const Candidate& row) const {
    const std::string form = FormText(report_, row);
    return form.empty() ? "" : " running " + form;
  }
  template <typename Test>
  std::vector<const Candidate*> Boards(const Test& test) const {
    std::vector<const Candidate*> found = boards_;
    std::erase_if(found, [&](const Candidate* row) { return !test(*row); });
    return found;
  }
  std::string Names(const std::vector<const Candidate*>& rows) const {
    std::vector<std::string> names;
    names.reserve(rows.size());
    for (const Candidate* row : rows) names.push_back(Board(*row));
    return wording::ListText(names, kMostNamed);
  }
  std::string Why(const Candidate& row) const {
    return DecidingReasons(report_, row) + ".";
  }

  std::string Answer() const {
    const auto meeting =
        Boards([](const Candidate& row) { return row.meets == Meets::kYes; });
    const std::string price =
        Price(first_) ? "at " + PriceTag(report_, *Price(first_)) + " " : "";
    if (!decision_.ties.empty()) {
      std::vector<const Candidate*> twins;
      twins.reserve(decision_.ties.size());
      for (const size_t row : decision_.ties)
        twins.push_back(&decision_.rows[row]);
      return StrCat("Buy ", Board(first_), Running(first_), ", or ",
                    twins.size() > 2
                        ? StrCat("any of ", twins.size(), " like it")
                        : Names(twins),
                    ": ", price, "they tie",
                    Price(first_) ? " as the cheapest"
                                  : " for the most headroom among those",
                    " that meet the need");
    }
    if (report_.devices.size() == 1)
      return StrCat(Priced(first_), " meets the need", Running(first_));
    const std::string buy =
        StrCat("Buy ", Board(first_), Running(first_), ": ", price);
    if (meeting.size() == 1) {
      return StrCat(buy, "it is the only board of ", boards_.size(),
                    " that is shown to meet the need");
    }
    const bool alone_at_price =
        Price(first_) && Price(first_) != Price(*meeting[1]);
    return StrCat(buy,
                  alone_at_price && !Price(*meeting.back())
                      ? "it has the lowest known price"
                  : alone_at_price ? "it is the cheapest"
                  : Price(first_)
                      ? "it has the most headroom among the cheapest"
                      : "it has the most headroom",
                  " of the ", meeting.size(), " boards that meet the need");
  }

  std::string Evidence() const {
    const std::string figures = DecidingReasons(report_, first_);
    const std::string room = HeadroomText(first_);
    if (figures.empty()) return "";
    return StrCat(
        std::ranges::any_of(first_.terms, &model::TermVerdict::by_search)
            ? "The rate is close in its rounds, but holds since the search "
              "kept "
              "up with streams to spare: "
            : "Every term holds over its whole interval: ",
        figures, ".", room.empty() ? "" : " It has " + room + ".");
  }

  // The smallest file has the most headroom, so what it paid must be told.
  std::string Quality() const {
    const auto& language = report_.MeasurementAt(first_.result).language;
    if (!language || !language->against_widest) return "";
    const auto& [widest, agreement] = *language->against_widest;
    if (!agreement) return "";
    return StrCat("Its ", language::FileNameOf(report_, first_.result),
                  " file has the same likeliest token as the ",
                  language::FileNameOf(report_, widest), " one at ",
                  agreement->same, " of ", Count(agreement->inputs, "place"),
                  ".");
  }

  std::string Costs() const {
    if (!Price(first_)) return "";
    std::vector<std::string> costs;
    const double quantity = decision_.need.quantity();
    if (quantity > 1) {
      costs.push_back(StrCat(measure::GroupedNumber(quantity), " boards cost ",
                             MoneyText(report_, quantity * *Price(first_))));
    }
    if ((first_.streams > 1 || quantity > 1) &&
        !report_.MeasurementAt(first_.result).language) {
      costs.push_back(StrCat(
          costs.empty() ? "A" : "a", " stream costs ",
          MoneyText(report_, *decision::PriceOfAStream(report_, first_))));
    }
    return costs.empty() ? "" : absl::StrJoin(costs, ", and ") + ".";
  }

  // The first board with this verdict that would be bought if it met the need.
  std::string Rival(Meets meets) const {
    const auto rivals = Boards([&](const Candidate& row) {
      return row.meets == meets && &row != &first_ &&
             (!Price(first_) ? meets == Meets::kUnsure
                             : Price(row) && Price(row) < Price(first_));
    });
    if (rivals.empty()) return "";
    return StrCat(Priced(*rivals.front()),
                  Price(first_) ? " is cheaper, " : " is another choice, ",
                  meets == Meets::kNo ? "but " : "and may do, but ",
                  Why(*rivals.front()));
  }

  std::string RunnerUp() const {
    const auto dearer = Boards([&](const Candidate& row) {
      return row.meets == Meets::kYes && Price(first_) &&
             Price(row) > Price(first_);
    });
    if (dearer.empty()) return "";
    const std::string room = HeadroomText(*dearer.front());
    return StrCat("The next cheapest that meets it is ",
                  Priced(*dearer.front()), room.empty() ? "" : ", with " + room,
                  ".");
  }

  std::string Unpriced() const {
    const auto unpriced = Boards([&](const Candidate& row) {
      return row.meets != Meets::kNo && !Price(row);
    });
    if (unpriced.empty() || boards_.size() == 1) return "";
    if (!Price(first_))
      return "With a `price` for each board in the fleet, the cheapest would "
             "be chosen.";
    return StrCat("The fleet has no `price` for ", Names(unpriced),
                  ", which may be cheaper.");
  }

  std::string CheapestStream() const {
    const auto cost = [&](const Candidate* row) {
      return row->meets == Meets::kYes && Price(*row)
                 ? *Price(*row) / std::max<size_t>(row->streams, 1)
                 : HUGE_VAL;
    };
    const Candidate* least = *std::ranges::min_element(boards_, {}, cost);
    if (least == &first_) return "";
    return StrCat("For more cameras, ", Board(*least),
                  " costs least a stream: ", MoneyText(report_, cost(least)),
                  " for each of ", least->streams, ".");
  }

  Opening Recommend() const {
    Opening opening{Answer() + Reservation(),
                    {Evidence(), Quality(), Costs()},
                    {Rival(Meets::kUnsure), Unpriced()}};
    for (size_t i = 1; i < std::min(decision_.otherwise.size(), kMostNamed);
         ++i)
      opening.changes.push_back(
          OtherAnswer(decision_.rows[decision_.otherwise[i]]) + ".");
    opening.changes.insert(opening.changes.end(),
                           {Rival(Meets::kNo), CheapestStream(), RunnerUp()});
    return opening;
  }

  Opening Decline() const {
    const bool may = first_.meets == Meets::kUnsure;
    Opening opening;
    opening.answer =
        report_.devices.size() == 1
            ? StrCat(Board(first_),
                     may ? " is not shown to meet" : " does not meet",
                     " the need.")
        : may ? StrCat("No board is shown to meet the need, though ",
                       Priced(first_), Running(first_), " may.")
        : first_.terms.empty()
            ? "No board meets the need, as none has a result."
            : StrCat("No board meets the need; ", Priced(first_),
                     Running(first_), " comes nearest.");
    opening.grounds = {StrCat(
        "On ", Board(first_),
        report_.devices.size() == 1 ? Running(first_) : "", ", ", Why(first_))};
    if (!may) opening.changes.push_back(Concession());
    const auto others = Boards([&](const Candidate& row) {
      return &row != &first_ && row.meets == Meets::kUnsure;
    });
    if (!others.empty())
      opening.changes.push_back(StrCat(Names(others), " may meet it too."));
    return opening;
  }

  // The need that the nearest is sure to meet; empty if more than its figures
  // is in the way.
  std::string Concession() const {
    // Rounding must not take it past the interval.
    constexpr double kSpare = 0.006;
    std::vector<std::string> terms;
    for (const model::TermVerdict& verdict : first_.terms) {
      if (verdict.meets == Meets::kYes) continue;
      if (verdict.meets == Meets::kUnsure || verdict.is_bound ||
          verdict.term == model::Term::kLoad)
        return "";
      const stats::Interval& ends = *verdict.figure->interval;
      const bool more = model::IsMoreBetter(verdict.term);
      const bool exact = verdict.term == model::Term::kStreams ||
                         verdict.term == model::Term::kPrice;
      const double spare = exact ? 0 : kSpare;
      const double amount =
          more ? ends.low * (1 - spare) : ends.high * (1 + spare);
      if (amount <= 0) return "";
      const bool has_unit = HasOwnUnit(verdict.term);
      terms.push_back(StrCat(has_unit ? "" : TermNoun(verdict.term),
                             has_unit ? ""
                             : more   ? " of "
                                      : " up to ",
                             AmountText(report_, verdict.term, amount)));
    }
    if (terms.empty() || first_.obstacle != model::Obstacle::kNone) return "";
    return StrCat(Board(first_), " would do if the need were ",
                  absl::StrJoin(terms, " and "), ".");
  }

  // Ends the answer, where another case has another.
  std::string Reservation() const {
    if (decision_.otherwise.empty()) return ".";
    const Candidate& row = decision_.rows[decision_.otherwise.front()];
    return StrCat("; but ", OtherAnswer(row), ".");
  }

  std::string OtherAnswer(const Candidate& row) const {
    return StrCat(report_.CaseAt(row.result).label(),
                  row.meets == Meets::kYes
                      ? " takes " + Priced(row)
                      : " is not shown to meet it on any board");
  }

  std::vector<std::string> Doubts() const {
    std::vector<std::string> titles;
    for (const model::Warning& warning : report_.warnings) {
      if (warning.device != report_.DeviceOf(first_.result) ||
          (warning.case_index &&
           warning.case_index != report_.results[first_.result].case_index))
        continue;
      std::string title = wording::TextOf(warning.kind).title;
      title[0] = absl::ascii_tolower(title[0]);
      if (titles.empty() || titles.back() != title) titles.push_back(title);
    }
    std::vector<std::string> doubts;
    if (!titles.empty()) {
      doubts.push_back(StrCat(Board(first_), "'s result has ",
                              titles.size() == 1 ? "a warning: " : "warnings: ",
                              absl::StrJoin(titles, "; "), "."));
    }
    if (first_.meets != Meets::kYes) return doubts;
    const auto own_name = [&](const Candidate& row) {
      return report_.devices[report_.DeviceOf(row.result)].own_name;
    };
    const auto other_days = Boards([&](const Candidate& row) {
      return row.meets != Meets::kYes && own_name(row) == own_name(first_);
    });
    if (!other_days.empty())
      doubts.push_back(StrCat("The same board is not shown to meet it as ",
                              Names(other_days), "."));
    const model::BoardState& board = report_.MeasurementAt(first_.result).board;
    if (decision_.need.has_watts() && board.energy->source.scope() != "board")
      doubts.emplace_back(
          "Its watts are the module's, without the carrier board.");
    if (!board.sustained)
      doubts.emplace_back(
          "It was measured in short rounds; a case with a duration shows "
          "whether heat slows it later.");
    return doubts;
  }

  const model::Report& report_;
  const model::Decision& decision_;
  const Candidate& first_;
  std::vector<const Candidate*> boards_;
};

}  // namespace

Opening OpeningOf(const model::Report& report) {
  if (report.decision && !report.decision->rows.empty())
    return Adviser(report).Tell();
  std::vector<std::string> sentences = language::WholeAnswer(report);
  return {sentences.front(), {sentences.begin() + 1, sentences.end()}};
}

std::string TitleOf(const model::Report& report) {
  const std::string& title = report.plan().title();
  return title.empty() ? wording::ScopeText(report) : title;
}

}  // namespace boardbench::advice
