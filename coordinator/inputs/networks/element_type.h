// The kinds of number that tensors and arrays hold.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_ELEMENT_TYPE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_ELEMENT_TYPE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace boardbench::networks {

struct ElementType {
  // NumPy's name, and its letter: 'f', 'i', 'u' or 'b'.
  const char* name;
  char kind;
  size_t bytes;
  // Its number in each format.
  int litert;
  int onnx;

  bool is_float() const { return kind == 'f'; }
  bool is_byte() const { return kind == 'u' && bytes == 1; }
  // Of an integer type.
  double Lowest() const;
  double Highest() const;

  // Little-endian. An integer type rounds, and stops at its range's ends.
  void Append(double value, std::string& out) const;
  double Read(const char* at) const;
};

// Each is null for a type that is not a plain number.
const ElementType* NumPyType(char kind, size_t bytes);
const ElementType* LiteRtType(int code);
const ElementType* OnnxType(uint64_t code);

// A size that is not known is -1.
using Dims = std::vector<int64_t>;

// As a double, which cannot wrap around.
double ElementCount(std::span<const int64_t> dims);
// Without the sizes of 1.
Dims Squeezed(std::span<const int64_t> dims);
// "1x?x?x3"; a scalar is "1".
std::string DimsText(std::span<const int64_t> dims);

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_ELEMENT_TYPE_H_
