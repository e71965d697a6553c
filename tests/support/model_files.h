// The bytes of small models and inputs. The models have the right ends, and
// cannot be run.
#ifndef BOARDBENCH_TESTS_SUPPORT_MODEL_FILES_H_
#define BOARDBENCH_TESTS_SUPPORT_MODEL_FILES_H_

#include <flatbuffers/flatbuffers.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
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

// The parts of an ONNX graph, which are joined by adding them up.
namespace onnx {

enum Type { kFloat = 1, kInt64 = 7, kText, kBool };

// Each of `sizes`, as in "batch,3,?", is a number, a name or neither.
inline std::string Value(const std::string& name, Type type,
                         const std::string& sizes) {
  std::string shape;
  for (const absl::string_view size :
       absl::StrSplit(sizes, ',', absl::SkipEmpty())) {
    uint64_t number = 0;
    shape +=
        Field(1, absl::SimpleAtoi(size, &number) ? Field(1, number)
                                                 : Field(2, std::string(size)));
  }
  return Field(1, name) + Field(2, Field(1, Field(1, type) + Field(2, shape)));
}

inline std::string Input(const std::string& name, Type type,
                         const std::string& sizes) {
  return Field(11, Value(name, type, sizes));
}

inline std::string Output(const std::string& name,
                          const std::string& sizes = "?") {
  return Field(12, Value(name, kFloat, sizes));
}

// `more` is further fields of the tensor.
inline std::string Weights(const std::string& name, const networks::Dims& dims,
                           const std::string& more = Field(2, kFloat)) {
  std::string tensor = Field(8, name) + more;
  for (const int64_t size : dims) tensor += Field(1, size);
  return Field(5, tensor);
}

inline std::string Integer(const std::string& name, int64_t number) {
  return Weights(name, {1}, Field(2, kInt64) + Field(7, number));
}

// `text` is such as "Add a b > sum".
inline std::string Node(const std::string& text,
                        const std::string& attributes = "") {
  std::string node;
  int field = 4;
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    if (word != ">") node += Field(field, std::string(word));
    field = word == ">" || field == 2 ? 2 : 1;
  }
  return Field(1, node + attributes);
}

inline std::string Subgraph(const std::string& name, const std::string& graph) {
  return Field(5, Field(1, name) + Field(6, graph));
}

inline std::string Integers(const std::string& name,
                            const networks::Dims& numbers) {
  std::string attribute = Field(1, name);
  for (const int64_t number : numbers) attribute += Field(8, number);
  return Field(5, attribute);
}

// To add to a model. It makes y from x by one node.
inline std::string Function(const std::string& name, std::string node) {
  node[0] = 7 << 3 | 2;
  return Field(25, Field(1, name) + Field(4, "x") + Field(5, "y") + node);
}

inline std::string Model(const std::string& graph) {
  return Field(1, 7) + Field(7, graph) + Field(8, Field(2, 11));
}

}  // namespace onnx

// Its ends are float32, and its one node is `step`.
inline std::string Onnx(const std::vector<End>& inputs, const End& output,
                        const std::string& step = "Relu") {
  const auto sizes = [](const End& end) {
    return absl::StrReplaceAll(absl::StrJoin(end.dims, ","), {{"-1", "?"}});
  };
  std::string graph = onnx::Node(step);
  for (const End& input : inputs)
    graph += onnx::Input(input.name, onnx::kFloat, sizes(input));
  return onnx::Model(graph + onnx::Output(output.name, sizes(output)));
}

class FlatWriter {
 public:
  using Offset = flatbuffers::Offset<void>;

  template <typename T>
  Offset List(const std::vector<T>& items) {
    return builder_.CreateVector(items).Union();
  }
  Offset Text(const std::string& text) {
    return builder_.CreateString(text).Union();
  }

  // A null offset leaves its field out. `numbers` are by field.
  Offset Table(const std::vector<Offset>& fields,
               const std::map<int, int64_t>& numbers = {}) {
    const flatbuffers::uoffset_t start = builder_.StartTable();
    for (size_t i = 0; i < fields.size(); ++i)
      builder_.AddOffset(flatbuffers::FieldIndexToOffset(i), fields[i]);
    // A narrower field reads the first bytes.
    for (const auto& [field, number] : numbers)
      builder_.AddElement<int64_t>(flatbuffers::FieldIndexToOffset(field),
                                   number);
    return {builder_.EndTable(start)};
  }

  std::string Finish(Offset root, const char* mark) {
    builder_.Finish(root, mark);
    return {reinterpret_cast<const char*>(builder_.GetBufferPointer()),
            builder_.GetSize()};
  }

 private:
  flatbuffers::FlatBufferBuilder builder_;
};

// y = step(x), both float32 of n by 4, in ONNX Runtime's format.
inline std::string Ort(const std::string& step) {
  FlatWriter file;
  const auto one = [&](FlatWriter::Offset item) {
    return file.List(std::vector{item});
  };
  const auto shape = file.Table(
      {file.List(std::vector{file.Table({file.Table({0, 0, file.Text("n")})}),
                             file.Table({file.Table({}, {{1, 4}})})})});
  const auto type =
      file.Table({0, 0, file.Table({0, shape}, {{0, onnx::kFloat}})}, {{1, 1}});
  const auto x = file.Text("x");
  const auto y = file.Text("y");
  const auto values = file.List(
      std::vector{file.Table({x, 0, type}), file.Table({y, 0, type})});
  const auto node =
      file.Table({0, 0, 0, 0, 0, file.Text(step), 0, 0, one(x), one(y)});
  const auto graph = file.Table({0, values, one(node), 0, 0, one(x), one(y)});
  return file.Finish(file.Table({0, file.Table({0, 0, 0, 0, 0, 0, 0, graph})}),
                     "ORTM");
}

// Its ends are uint8 with a scale of 1/128. Each operator is a custom one. Each
// signature has a subgraph of its own, all alike, and calls the input "pixels".
inline std::string LiteRt(const std::vector<int32_t>& input,
                          const std::vector<int32_t>& output,
                          const std::string& step = "other",
                          const std::vector<std::string>& signatures = {}) {
  FlatWriter file;
  const auto code = file.Table({0, file.Text(step)});
  const auto range = file.Table({0, 0, file.List(std::vector{1.0F / 128}),
                                 file.List(std::vector<int64_t>{128})});
  const auto tensors = file.List(std::vector{
      file.Table({file.List(input), 0, 0, file.Text("in"), range}, {{1, 3}}),
      file.Table({file.List(output), 0, 0, file.Text("out"), range},
                 {{1, 3}})});
  const auto ins = file.List(std::vector{0});
  const auto outs = file.List(std::vector{1});
  const auto graph = file.Table(
      {tensors, ins, outs, file.List(std::vector{file.Table({0, ins, outs})})});
  const auto names = file.List(std::vector{file.Table({file.Text("pixels")})});
  std::vector<FlatWriter::Offset> named;
  named.reserve(signatures.size());
  for (const std::string& name : signatures)
    named.push_back(
        file.Table({names, 0, file.Text(name)}, {{4, std::ssize(named)}}));
  const auto graphs =
      file.List(std::vector(std::max<size_t>(named.size(), 1), graph));
  return file.Finish(file.Table({0, file.List(std::vector{code}), graphs, 0, 0,
                                 0, 0, file.List(named)}),
                     "TFL3");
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

// An OpenVINO IR in which x and w go into one layer of the type `step`. w is a
// "Const" or a "Parameter", of the precision `its`.
inline std::string Ir(const std::string& step, const std::string& w,
                      const std::string& its,
                      const std::string& gives = "FP32") {
  return absl::Substitute(R"(<?xml version="1.0"?>
<net name="small" version="11"><layers>
<layer id="0" name="x" type="Parameter"><output><port id="0" precision="FP32"
 names="alias,x"><dim>-1</dim><dim>8</dim></port></output></layer>
<layer id="1" name="w" type="$1"><output><port id="0" precision="$2">
 <dim>2</dim></port></output></layer>
<layer id="2" name="step" type="$0"><input><port id="0"/><port id="1"/></input>
 <output><port id="2" precision="$3" names="y"><dim>-1</dim><dim>2</dim></port>
 </output></layer>
<layer id="3" name="y/sink" type="Result"><input><port id="0"/></input></layer>
</layers><edges>
<edge from-layer="0" from-port="0" to-layer="2" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="2" to-port="1"/>
<edge from-layer="2" from-port="2" to-layer="3" to-port="0"/>
</edges></net>)",
                          step, w, its, gives);
}

}  // namespace model_files

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_SUPPORT_MODEL_FILES_H_
