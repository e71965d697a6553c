#include "coordinator/http/lane.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <exception>
#include <future>
#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench::http {
namespace {

// A thread cannot take its priority back, so `work` gets one of its own.
void RunInSpareTime(const std::function<void()>& work) {
  std::async(std::launch::async, [&] {
    constexpr int kLowest = 19;
    setpriority(PRIO_PROCESS, gettid(), kLowest);
    work();
  }).get();
}

std::shared_ptr<const Response> Failure(std::string_view cause) {
  std::cerr << "boardbench: cannot answer a request: " + Printable(cause) +
                   "\n";
  return PlainResponse(500, "The server could not answer; its log says why.");
}

}  // namespace

std::shared_ptr<const Response> PlainResponse(int status,
                                              const std::string& text) {
  auto response = std::make_shared<Response>();
  response->reply = {.status = status,
                     .content_type = "text/plain; charset=utf-8"};
  response->body.Append(text + "\n");
  return response;
}

Lane::Lane(Handler& handler, size_t threads, size_t most_waiting,
           std::function<bool()> should_yield)
    : handler_(handler),
      most_waiting_(most_waiting),
      should_yield_(std::move(should_yield)) {
  while (threads_.size() < threads) threads_.emplace_back([this] { Work(); });
}

Lane::~Lane() {
  const MutexLock lock(mutex_);
  closed_ = true;
  changed_.NotifyAll();
}

bool Lane::Join(Request request, Deliver deliver) {
  const MutexLock lock(mutex_);
  for (Turn& turn : turns_) {
    if (turn.request.path != request.path ||
        turn.request.query != request.query)
      continue;
    turn.waiting.push_back(std::move(deliver));
    return true;
  }
  if (turns_.size() >= most_waiting_) return false;
  turns_.push_back({std::move(request), {std::move(deliver)}});
  changed_.NotifyAll();
  return true;
}

void Lane::Work() {
  while (true) {
    Turn turn;
    {
      const MutexLock lock(mutex_);
      while (turns_.empty() && !closed_) changed_.Wait(mutex_);
      if (closed_) return;
      turn = std::move(turns_.front());
      turns_.pop_front();
    }
    const std::shared_ptr<const Response> response = Answer(turn.request);
    for (const Deliver& deliver : turn.waiting) deliver(response);
    if (handler_.IsCostly(turn.request)) malloc_trim(0);
  }
}

std::shared_ptr<const Response> Lane::Answer(const Request& request) const {
  auto response = std::make_shared<Response>();
  const auto work = [&] {
    response->reply = handler_.Answer(request, response->body);
  };
  try {
    should_yield_() ? RunInSpareTime(work) : work();
  } catch (const std::exception& error) {
    return Failure(error.what());
  }
  if (response->body.status().ok()) return response;
  return Failure(absl::StrCat(response->body.status().message(),
                              "; set TMPDIR to a folder with room"));
}

}  // namespace boardbench::http
