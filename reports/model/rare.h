// An optional that is mostly absent, and then takes only a pointer's room. A
// fleet's report has tens of thousands of results.
#ifndef BOARDBENCH_REPORTS_MODEL_RARE_H_
#define BOARDBENCH_REPORTS_MODEL_RARE_H_

#include <memory>
#include <optional>
#include <utility>

namespace boardbench::model {

template <typename Value>
class Rare {
 public:
  Rare() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for an optional.
  Rare(Value value) : value_(std::make_unique<Value>(std::move(value))) {}
  Rare(std::optional<Value> value)
      : value_(value ? std::make_unique<Value>(*std::move(value)) : nullptr) {}
  // NOLINTEND(google-explicit-constructor)
  Rare(const Rare& other)
      : value_(other ? std::make_unique<Value>(*other) : nullptr) {}
  Rare(Rare&&) noexcept = default;
  Rare& operator=(Rare other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }

  Rare& operator=(Value value) { return *this = Rare(std::move(value)); }

  Value& emplace() { return *(value_ = std::make_unique<Value>()); }

  std::optional<Value> copy() const {
    return value_ ? std::optional(*value_) : std::nullopt;
  }

  Value value_or(Value other) const {
    return value_ ? *value_ : std::move(other);
  }

  bool has_value() const { return value_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  const Value& operator*() const { return *value_; }
  Value& operator*() { return *value_; }
  const Value* operator->() const { return value_.get(); }
  Value* operator->() { return value_.get(); }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_RARE_H_
