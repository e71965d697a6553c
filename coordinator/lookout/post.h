// One agent that is asked over and over, on a connection that is kept.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_POST_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_POST_H_

#include <functional>
#include <limits>
#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "coordinator/remote/agent_client.h"
#include "reports/model/lab_now.h"

namespace boardbench::lookout {

// Its answers arrive inside Network::Poll.
class Post {
 public:
  using Connect = std::function<std::unique_ptr<remote::AgentClient>()>;
  struct Rules {
    Seconds interval{};
    bool checkups = false;
  };

  Post(Connect connect, Rules rules, const Clock& clock, Instant first)
      : connect_(std::move(connect)),
        rules_(rules),
        clock_(clock),
        due_(first) {}
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;

  // Never while a call is under way, so that a slow board gets no more.
  void AskIfDue();
  Instant due() const { return asking_ ? Instant::max() : due_; }

  // Of the cases in each answer from now on.
  void KeepAtMost(int cases) { most_cases_ = cases; }

  // Without name, tags or address.
  const model::BoardNow& board() const { return board_; }
  // Whether an answer has come since the last call.
  bool TakeNews() { return std::exchange(news_, false); }

 private:
  void Hear(const absl::StatusOr<v1::DescribeResponse>& answer, Instant asked);
  void KeepCheckup(const v1::DescribeResponse& answer, Instant asked);

  Connect connect_;
  Rules rules_;
  const Clock& clock_;
  Instant due_;
  Instant checkup_due_;
  int most_cases_ = std::numeric_limits<int>::max();
  bool asking_ = false;
  bool news_ = false;
  model::BoardNow board_;
  std::unique_ptr<remote::AgentClient> client_;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_POST_H_
