// The bytes of small models and inputs. The models have the right ends, and
// cannot be run.
#ifndef BOARDBENCH_TESTS_SUPPORT_MODEL_FILES_H_
#define BOARDBENCH_TESTS_SUPPORT_MODEL_FILES_H_

#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "coordinator/inputs/networks/element_type.h"

namespace boardbench {

namespace model_files {

struct End {
  std::string name;
  // -1 is dynamic.
  networks::Dims dims;
};

inline std::string Varint(uint64_t number) {
  std::string bytes;
  for (; number >= 128; number >>= 7) bytes += static_cast<char>(number | 128);
  return bytes + static_cast<char>(number);
}

inline std::string Field(uint64_t field, uint64_t number) {
  return Varint(field << 3) + Varint(number);
}

inline std::string Field(uint64_t field, const std::string& bytes) {
  return Varint(field << 3 | 2) + Varint(bytes.size()) + bytes;
}

// Its ends are float32, and its one node is `step`.
inline std::string Onnx(const std::vector<End>& inputs, const End& output,
                        const std::string& step = "Relu") {
  const auto value = [](const End& end) {
    std::string shape;
    for (const int64_t size : end.dims)
      shape += Field(1, size < 0 ? Field(2, "n") : Field(1, size));
    return Field(1, end.name) +
           Field(2, Field(1, Field(1, 1) + Field(2, shape)));
  };
  std::string graph = Field(1, Field(4, step));
  for (const End& input : inputs) graph += Field(11, value(input));
  graph += Field(12, value(output));
  return Field(1, 7) + Field(7, graph) + Field(8, Field(2, 11));
}

// Its ends are uint8 with a scale of 1/128. Each operator is a custom one.
inline std::string LiteRt(const std::vector<int32_t>& input,
                          const std::vector<int32_t>& output,
                          const std::string& step = "other") {
  using Offset = flatbuffers::Offset<void>;
  flatbuffers::FlatBufferBuilder builder;
  const auto list = [&](const auto& items) {
    return builder.CreateVector(items).Union();
  };
  // A null offset leaves its field out.
  const auto table = [&](const std::vector<Offset>& fields,
                         uint8_t second = 0) {
    const flatbuffers::uoffset_t start = builder.StartTable();
    for (size_t i = 0; i < fields.size(); ++i)
      builder.AddOffset(flatbuffers::FieldIndexToOffset(i), fields[i]);
    builder.AddElement<uint8_t>(flatbuffers::FieldIndexToOffset(1), second, 0);
    return Offset(builder.EndTable(start));
  };
  const Offset code = table({0, builder.CreateString(step).Union()});
  const Offset range = table(
      {0, 0, list(std::vector{1.0F / 128}), list(std::vector<int64_t>{128})});
  const Offset tensors = list(std::vector{
      table({list(input), 0, 0, builder.CreateString("in").Union(), range}, 3),
      table({list(output), 0, 0, builder.CreateString("out").Union(), range},
            3)});
  const Offset ins = list(std::vector{0});
  const Offset outs = list(std::vector{1});
  const Offset graph =
      table({tensors, ins, outs, list(std::vector{table({0, ins, outs})})});
  builder.Finish(table({0, list(std::vector{code}), list(std::vector{graph})}),
                 "TFL3");
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()),
          builder.GetSize()};
}

inline std::string Stored(const std::string& type,
                          const std::vector<double>& values) {
  std::string bytes;
  for (const double value : values)
    networks::NumPyType(type[0], type[1] - '0')->Append(value, bytes);
  return bytes;
}

// `type` is such as "f4". Values that are not given are 0.
inline std::string Npy(const std::string& type, const networks::Dims& dims,
                       std::vector<double> values = {}) {
  values.resize(static_cast<size_t>(networks::ElementCount(dims)));
  const std::string header = absl::StrCat(
      "{'descr': '<", type, "', 'fortran_order': False, 'shape': (",
      absl::StrJoin(dims, ", "), ",), }\n");
  return absl::StrCat("\x93NUMPY", Stored("u1", {1, 0}),
                      Stored("u2", {static_cast<double>(header.size())}),
                      header, Stored(type, values));
}

// One row of greys.
inline std::string Bmp(const std::vector<double>& greys) {
  std::string row;
  for (const double grey : greys) row += Stored("u1", {grey, grey, grey});
  row.resize((row.size() + 3) / 4 * 4);
  return absl::StrCat(
      "BM",
      Stored("u4", {54.0 + static_cast<double>(row.size()), 0, 54, 40,
                    static_cast<double>(greys.size()), 1}),
      Stored("u2", {1, 24}), std::string(24, '\0'), row);
}

}  // namespace model_files

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_SUPPORT_MODEL_FILES_H_
