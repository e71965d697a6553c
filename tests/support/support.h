// Small helpers that many tests share.
#ifndef BOARDBENCH_TESTS_SUPPORT_SUPPORT_H_
#define BOARDBENCH_TESTS_SUPPORT_SUPPORT_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"

namespace boardbench {

inline const absl::Status& StatusOf(const absl::Status& status) {
  return status;
}
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// The message of an error; empty for success.
template <typename T>
std::string ErrorOf(const T& result) {
  return std::string(StatusOf(result).message());
}

#define EXPECT_OK(result) EXPECT_EQ(StatusOf(result), absl::OkStatus())
#define ASSERT_OK(result) ASSERT_EQ(StatusOf(result), absl::OkStatus())

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSERT_OK_AND_ASSIGN(target, expression)             \
  auto BOARDBENCH_JOIN(status_or_, __LINE__) = (expression); \
  ASSERT_OK(BOARDBENCH_JOIN(status_or_, __LINE__));          \
  target = *std::move(BOARDBENCH_JOIN(status_or_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

// A fresh folder, deleted with the object.
class TempDir {
 public:
  TempDir() {
    std::string pattern = ::testing::TempDir() + "/boardbench-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) std::abort();
    path_ = os::Path{pattern}.lexically_normal();
  }
  TempDir(const TempDir&) = delete;
  ~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const os::Path& path() const { return path_; }

  // Makes the folders on the way too.
  os::Path Write(const os::Path& name, std::string_view bytes,
                 mode_t mode = os::kPublicFile) const {
    os::Path file = path_ / name;
    EXPECT_OK(os::MakeDirectories(file.parent_path()));
    EXPECT_OK(os::WriteFileAtomically(file, bytes, mode));
    return file;
  }

 private:
  os::Path path_;
};

class FakeClock final : public Clock {
 public:
  Instant Now() const override { return now_; }
  void Advance(Seconds time) { now_ = After(now_, time); }

 private:
  Instant now_;
};

// Public test data that is not part of the project. A test that needs it skips
// when the file is absent.
inline os::Path SharedData(const os::Path& name) {
  return os::Path(BOARDBENCH_SOURCE_DIR) / "../shared/data" / name;
}

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_SUPPORT_SUPPORT_H_
