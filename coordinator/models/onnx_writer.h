// Writes a float ONNX model at opset 11, the highest that TensorRT 7.1 takes.
#ifndef BOARDBENCH_COORDINATOR_MODELS_ONNX_WRITER_H_
#define BOARDBENCH_COORDINATOR_MODELS_ONNX_WRITER_H_

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace boardbench::models {

// Each method that adds a value returns its name.
class OnnxWriter {
 public:
  using Ints = std::vector<int64_t>;
  using Attributes = std::map<std::string, std::variant<int64_t, Ints>>;

  std::string Input(const std::string& name, const Ints& shape);
  std::string Constant(const std::vector<float>& values, const Ints& shape);
  std::string Constant(const Ints& values);
  std::string Node(const std::string& type,
                   const std::vector<std::string>& inputs,
                   const Attributes& attributes = {});
  void Output(const std::string& value, const Ints& shape);

  std::string Model() const;
  // How every such model begins.
  static std::string Signature();

 private:
  std::string Initializer(int type, const Ints& shape,
                          const std::string& bytes);
  std::string NewName(const std::string& kind);

  // A GraphProto's fields, encoded.
  std::string graph_;
  int values_ = 0;
};

}  // namespace boardbench::models

#endif  // BOARDBENCH_COORDINATOR_MODELS_ONNX_WRITER_H_
