// Early returns for absl::Status and absl::StatusOr.
#ifndef BOARDBENCH_COMMON_BASE_STATUS_MACROS_H_
#define BOARDBENCH_COMMON_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define RETURN_IF_ERROR(expression)                    \
  do {                                                 \
    absl::Status returned_status = (expression);       \
    if (!returned_status.ok()) return returned_status; \
  } while (false)

#define BOARDBENCH_JOIN_INNER(a, b) a##b
#define BOARDBENCH_JOIN(a, b) BOARDBENCH_JOIN_INNER(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define BOARDBENCH_ASSIGN_OR_RETURN(holder, target, expression) \
  auto holder = (expression);                                   \
  if (!holder.ok()) return holder.status();                     \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)

#define ASSIGN_OR_RETURN(target, expression)                                 \
  BOARDBENCH_ASSIGN_OR_RETURN(BOARDBENCH_JOIN(status_or_, __LINE__), target, \
                              expression)

#endif  // BOARDBENCH_COMMON_BASE_STATUS_MACROS_H_
