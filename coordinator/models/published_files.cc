#include "coordinator/models/published_files.h"

#include <fcntl.h>
#include <openssl/evp.h>

#include <array>
#include <memory>
#include <system_error>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace boardbench::models {
namespace {

constexpr char kCoral2020[] =
    "https://raw.githubusercontent.com/google-coral/edgetpu/"
    "5020de9386ff370dcc1f63291a2d0f98eeb98adb/test_data";
constexpr char kCoral2021[] =
    "https://raw.githubusercontent.com/google-coral/test_data/"
    "104342d2d3480b3e66203073dac24f4e2dbb4c41";
constexpr char kOnnxZoo[] =
    "https://huggingface.co/onnxmodelzoo/resnet50-v1-12/resolve/"
    "1f95315d8bd3b3ca2ceabe54d274e0cdf5a83bbe";

// Of `prefix` and then the file; empty if that cannot be read.
std::string DigestOf(const EVP_MD* kind, const std::string& prefix,
                     const os::Path& path) {
  constexpr size_t kChunk = size_t{1} << 20;
  const absl::StatusOr<os::Fd> file = os::OpenFile(path, O_RDONLY);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(
      EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!file.ok() || EVP_DigestInit(state.get(), kind) != 1) return "";
  EVP_DigestUpdate(state.get(), prefix.data(), prefix.size());
  for (size_t offset = 0;; offset += kChunk) {
    const auto chunk = os::ReadAt(file->get(), offset, kChunk, path);
    if (!chunk.ok()) return "";
    EVP_DigestUpdate(state.get(), chunk->data(), chunk->size());
    if (chunk->size() < kChunk) break;
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_DigestFinal(state.get(), digest.data(), &size);
  return absl::BytesToHexString({reinterpret_cast<char*>(digest.data()), size});
}

}  // namespace

std::vector<PublishedFile> VisionFiles() {
  return {
      {.name = "cat.bmp",
       .origin = kCoral2021,
       .sha256 =
           "34f235786382686111728287fd26d4c24dd8c25de8233469d6eeb301888ce0a9",
       .size_bytes = 523'914},
      {.name = "mobilenet_v2_1.0_224_quant.tflite",
       .origin = kCoral2020,
       .sha256 =
           "51e8256b05665529f8836fe6e8eeed41b2fc75a900d8eebda338d70a6726f8da",
       .size_bytes = 3'577'952,
       .onnx_twin = "mobilenet_v2_1.0_224.onnx"},
      {.name = "mobilenet_v2_1.0_224_quant_edgetpu.tflite",
       .origin = kCoral2020,
       .sha256 =
           "a20b5112542b2e14e46a30c365ba03f25deb1c81b9ea42ec7b7dc2a59620f267",
       .size_bytes = 4'067'888},
      {.name = "tfhub_tf2_resnet_50_imagenet_ptq.tflite",
       .origin = kCoral2021,
       .git_blob = "d7f2d0dcdcbe162307a05975b1736455497b66cc"},
      {.name = "tfhub_tf2_resnet_50_imagenet_ptq_edgetpu.tflite",
       .origin = kCoral2021,
       .git_blob = "b34ea6b7b7e5f5035cc3eec747e40518380034eb"},
      {.name = "resnet50-v1-12.onnx",
       .origin = kOnnxZoo,
       .sha256 =
           "3f03fdef724b22947eed826f1eef1dc5c34151bb4c37d634f1db89dfa2dd1526",
       .size_bytes = 102'576'593},
      {.name = "keras_post_training_unet_mv2_128_quant.tflite",
       .origin = kCoral2021,
       .git_blob = "0c91906d8b2c0e45070a1f149ce67707a0c7526b",
       .onnx_twin = "unet_mv2_128.onnx"},
      {.name = "keras_post_training_unet_mv2_128_quant_edgetpu.tflite",
       .origin = kCoral2021,
       .git_blob = "bcd746fef9d576f609efe0bb4846b1111070ce70"},
  };
}

bool IsCopyOf(const PublishedFile& file, const os::Path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return false;
  if (!file.sha256.empty())
    return DigestOf(EVP_sha256(), "", path) == file.sha256;
  return DigestOf(EVP_sha1(), absl::StrCat("blob ", size) + '\0', path) ==
         file.git_blob;
}

}  // namespace boardbench::models
