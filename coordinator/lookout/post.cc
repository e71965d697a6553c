#include "coordinator/lookout/post.h"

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
  // Not assigned in place, which would keep the memory of the largest.
  v1::Glance(answer.ok() ? answer->glance() : v1::Glance())
      .Swap(&board_.glance);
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
