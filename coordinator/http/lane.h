// Requests that wait for a handler, and the threads that call it.
#ifndef BOARDBENCH_COORDINATOR_HTTP_LANE_H_
#define BOARDBENCH_COORDINATOR_HTTP_LANE_H_

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "common/base/mutex.h"
#include "coordinator/http/handler.h"
#include "coordinator/http/spool.h"

namespace boardbench::http {

struct Response {
  Reply reply;
  Spool body;
};

std::shared_ptr<const Response> PlainResponse(int status,
                                              const std::string& text);

class Lane {
 public:
  using Deliver = std::function<void(std::shared_ptr<const Response>)>;

  // While `should_yield`, the handler gets only the CPU that nobody else wants.
  Lane(Handler& handler, size_t threads, size_t most_waiting,
       std::function<bool()> should_yield);
  // Waits for the requests in hand, and drops the rest.
  ~Lane();

  // Those that wait for the same thing share one answer, which is begun after
  // the last of them came. False if too many wait. `deliver` is called on a
  // thread of the lane.
  bool Join(Request request, Deliver deliver);

 private:
  struct Turn {
    Request request;
    std::vector<Deliver> waiting;
  };

  void Work();
  std::shared_ptr<const Response> Answer(const Request& request) const;

  Handler& handler_;
  const size_t most_waiting_;
  const std::function<bool()> should_yield_;
  Mutex mutex_;
  CondVar changed_;
  std::deque<Turn> turns_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  // Last, so that they end first.
  std::vector<std::jthread> threads_;
};

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_LANE_H_
