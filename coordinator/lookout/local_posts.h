// The device `local`, which has no one agent to ask. Each of the lab's runs has
// its own, and the host's line tells of other labs' runs.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_LOCAL_POSTS_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_LOCAL_POSTS_H_

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/os/files.h"
#include "coordinator/lookout/post.h"
#include "coordinator/remote/local_agent.h"

namespace boardbench::lookout {

class LocalPosts {
 public:
  using Connect = std::function<std::unique_ptr<remote::AgentClient>(
      const os::Path& socket)>;

  // `agents` is the lab's folder of them.
  LocalPosts(os::Path agents, Connect connect, Post::Rules rules,
             const Clock& clock)
      : agents_(std::move(agents)),
        connect_(std::move(connect)),
        rules_(rules),
        clock_(clock) {}

  // Finds the runs' agents, and reads the line. With `examine`, an agent of
  // our own tells of heat and checkups between runs.
  void Refresh(bool examine);

  std::vector<Post*> posts() const;
  model::BoardNow Board() const;

 private:
  std::unique_ptr<Post> PostAt(Post::Connect connect, bool checkups) const;
  std::unique_ptr<remote::AgentClient> ConnectToExaminer();
  bool HasWork() const;
  // What each run's agent tells, or left behind.
  std::vector<v1::Glance> Glances() const;

  os::Path agents_;
  Connect connect_;
  Post::Rules rules_;
  const Clock& clock_;
  Instant refreshed_;
  std::vector<v1::QueuedJob> line_;
  std::vector<os::Path> folders_;
  // By socket.
  std::map<os::Path, std::unique_ptr<Post>> runs_;
  std::unique_ptr<remote::LocalAgent> examiner_;
  std::unique_ptr<Post> examiners_post_;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_LOCAL_POSTS_H_
