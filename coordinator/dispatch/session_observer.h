// How a device's session reports to the store and the display.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_SESSION_OBSERVER_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_SESSION_OBSERVER_H_

#include <string>

#include "proto/agent.pb.h"

namespace boardbench::dispatch {

// Hears how a device's job goes.
class SessionObserver {
 public:
  virtual ~SessionObserver() = default;

  // What the coordinator is doing about the device, such as "sending files".
  virtual void OnActivity(const std::string& device,
                          const std::string& activity) = 0;
  // How far a long upload has come. It changes all the time.
  virtual void OnSending(const std::string& device,
                         const std::string& standing) = 0;
  // The link is down, and what is being done about it.
  virtual void OnTrouble(const std::string& device,
                         const std::string& trouble) = 0;
  virtual void OnProgress(const std::string& device,
                          const v1::Progress& progress) = 0;
  // Each event once, in sequence.
  virtual void OnEvent(const std::string& device, const v1::Event& event) = 0;
  virtual void OnGivenUp(const std::string& device,
                         const v1::JobFinished& end) = 0;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_SESSION_OBSERVER_H_
