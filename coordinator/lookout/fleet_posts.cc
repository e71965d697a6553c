#include "coordinator/lookout/fleet_posts.h"

#include <map>
#include <string>
#include <utility>

namespace boardbench::lookout {
namespace {

// Between two boards' first calls, so that their handshakes do not pile up.
constexpr Seconds kStagger{0.005};

// Of all boards together, so that a large fleet takes little memory.
constexpr size_t kMostCases = 20'000;

bool IsReachedAlike(const fleet::Device& a, const fleet::Device& b) {
  return a.address == b.address && a.via_ssh == b.via_ssh && a.ssh == b.ssh;
}

}  // namespace

void FleetPosts::Keep(const std::vector<fleet::Device>& devices) {
  std::map<std::string, Entry> before;
  for (Entry& entry : std::exchange(entries_, {}))
    std::swap(before[entry.device.name], entry);
  Instant first = clock_.Now();
  for (const fleet::Device& device : devices) {
    Entry& old = before[device.name];
    if (old.post == nullptr || !IsReachedAlike(old.device, device)) {
      old.post = std::make_unique<Post>(
          [this, device] { return network_.Connect(device); }, rules_, clock_,
          std::exchange(first, After(first, kStagger)));
    }
    old.post->KeepAtMost(static_cast<int>(kMostCases / devices.size()) + 1);
    entries_.push_back({device, std::move(old.post)});
  }
}

std::vector<Post*> FleetPosts::posts() const {
  std::vector<Post*> posts;
  posts.reserve(entries_.size());
  for (const Entry& entry : entries_) posts.push_back(entry.post.get());
  return posts;
}

std::vector<model::BoardNow> FleetPosts::Boards() const {
  std::vector<model::BoardNow> boards;
  for (const auto& [device, post] : entries_) {
    model::BoardNow& board = boards.emplace_back(post->board());
    board.name = device.name;
    board.tags = device.tags;
    board.address = device.address;
  }
  return boards;
}

}  // namespace boardbench::lookout
