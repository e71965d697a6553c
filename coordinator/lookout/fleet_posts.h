// A post for each board of the fleet.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_FLEET_POSTS_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_FLEET_POSTS_H_

#include <memory>
#include <vector>

#include "coordinator/fleet/fleet.h"
#include "coordinator/lookout/post.h"

namespace boardbench::lookout {

class FleetPosts {
 public:
  FleetPosts(remote::Network& network, Post::Rules rules, const Clock& clock)
      : network_(network), rules_(rules), clock_(clock) {}

  // A board that is reached as before keeps its post.
  void Keep(const std::vector<fleet::Device>& devices);

  std::vector<Post*> posts() const;
  std::vector<model::BoardNow> Boards() const;

 private:
  struct Entry {
    fleet::Device device;
    std::unique_ptr<Post> post;
  };

  remote::Network& network_;
  Post::Rules rules_;
  const Clock& clock_;
  std::vector<Entry> entries_;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_FLEET_POSTS_H_
