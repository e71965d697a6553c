#include "coordinator/lookout/post.h"

#include <algorithm>
#include <ctime>

#include "absl/strings/match.h"
#include "coordinator/devices/availability.h"
#include "reports/wording/live/live_text.h"

namespace boardbench::lookout {
namespace {

constexpr Seconds kCheckupInterval{600};
// A serious finding may be a passing one, or be mended at once.
constexpr Seconds kSecondOpinionAfter{60};
// An sshd may ban a host that keeps failing to log in.
constexpr Seconds kPauseAfterRefusedLogin{300};

bool IsRefusedLogin(const absl::Status& error) {
  return absl::StrContains(error.message(), "Permission denied (") ||
         absl::StrContains(error.message(), "Too many authentication failures");
}

// A job that is cut short keeps the case in hand.
v1::Glance Shortened(v1::Glance glance, int room) {
  for (v1::JobGlance& job : *glance.mutable_jobs()) {
    auto& cases = *job.mutable_cases();
    const int kept = std::min(room, cases.size());
    for (int i = kept; kept > 0 && i < cases.size(); ++i) {
      if (cases[i].case_id() == job.case_id()) cases.SwapElements(kept - 1, i);
    }
    cases.DeleteSubrange(kept, cases.size() - kept);
    room -= kept;
  }
  return glance;
}

}  // namespace

void Post::AskIfDue() {
  const Instant now = clock_.Now();
  if (now < due()) return;
  due_ = After(now, rules_.interval);
  asking_ = true;
  if (client_ == nullptr) client_ = connect_();
  client_->Describe(
      rules_.checkups && now >= checkup_due_ ? remote::Detail::kGlanceAndCheckup
                                             : remote::Detail::kGlance,
      [this, now](const absl::StatusOr<v1::DescribeResponse>& answer) {
        Hear(answer, now);
      });
}

void Post::Hear(const absl::StatusOr<v1::DescribeResponse>& answer,
                Instant asked) {
  asking_ = false;
  news_ = true;
  board_.asked = asked;
  board_.availability = devices::AvailabilityOf(answer);
  board_.reason = std::string(answer.status().message());
  board_.glance =
      answer.ok() ? Shortened(answer->glance(), most_cases_) : v1::Glance();
  board_.board_holder = answer.ok() ? answer->board_holder() : "";
  if (answer.ok()) {
    board_.answered_unix_s = std::time(nullptr);
    board_.agent_version = answer->version().release();
    KeepCheckup(*answer, asked);
    return;
  }
  // It may come back as another board.
  checkup_due_ = {};
  if (IsRefusedLogin(answer.status()))
    due_ = After(asked, kPauseAfterRefusedLogin);
  // gRPC would wait ever longer to connect again, up to two minutes.
  if (remote::IsLinkFault(answer.status())) client_.reset();
}

void Post::KeepCheckup(const v1::DescribeResponse& answer, Instant asked) {
  if (!answer.has_checkup()) return;
  *board_.checkup.emplace(answer.checkup()).mutable_facts() = answer.facts();
  board_.checked_unix_s = board_.answered_unix_s;
  const std::vector<wording::AilmentText> found = live::Findings(board_);
  checkup_due_ =
      After(asked, !found.empty() && found.front().serious ? kSecondOpinionAfter
                                                           : kCheckupInterval);
}

}  // namespace boardbench::lookout
