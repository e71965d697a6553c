// What a server asks of the site that it serves.
#ifndef BOARDBENCH_COORDINATOR_HTTP_HANDLER_H_
#define BOARDBENCH_COORDINATOR_HTTP_HANDLER_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace boardbench::http {

// A GET or HEAD that was let in. All of it is decoded, and is valid UTF-8.
struct Request {
  // Empty if the query lacks it.
  std::string Param(const std::string& name) const {
    const auto found = query.find(name);
    return found == query.end() ? "" : found->second;
  }

  // What lies between the slashes: none for "/".
  std::vector<std::string> path;
  std::map<std::string, std::string> query;
};

// A large one goes to a nameless file, so that a slow reader costs no memory.
class Body {
 public:
  virtual ~Body() = default;
  virtual void Append(std::string_view piece) = 0;
  virtual void Clear() = 0;
};

struct Reply {
  int status = 200;
  std::string content_type = "text/html; charset=utf-8";
  // Directives of the content policy, beside `default-src 'none'`, such as
  // "script-src 'self'; connect-src 'self'".
  std::string allow;
  // With it, a browser saves the body under this name.
  std::string download;
  // For a redirect, already encoded.
  std::string location;
};

// Several threads call it at once.
class Handler {
 public:
  virtual ~Handler() = default;

  // Costly requests take turns, and hold up no others.
  virtual bool IsCostly(const Request& request) const = 0;
  virtual Reply Answer(const Request& request, Body& body) = 0;
};

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_HANDLER_H_
