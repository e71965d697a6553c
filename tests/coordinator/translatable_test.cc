#include "coordinator/models/translatable.h"

#include <algorithm>
#include <string>

#include "common/os/files.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;

class TranslatableTest : public ::testing::Test {
 protected:
  networks::GraphOperator& First(models::LiteRtOperator code) {
    const auto found = std::ranges::find(unet_.operators, code,
                                         &networks::GraphOperator::code);
    return unet_.operators.at(found - unet_.operators.begin());
  }

  const std::string bytes_ =
      os::ReadFile(os::Path(BOARDBENCH_SOURCE_DIR) /
                   "tests/coordinator/models/unet_int8.tflite")
          .value();
  networks::LiteRtGraph unet_ = networks::LiteRtGraph::Read(bytes_).value();
};

TEST_F(TranslatableTest, AUnetIsAndItsWindowsAreRead) {
  EXPECT_EQ(models::CheckTranslatable(unet_), absl::OkStatus());
  EXPECT_THAT(models::WindowStepsOf(First(models::kConv)).dilations,
              ElementsAre(1, 1));
  EXPECT_THAT(models::WindowStepsOf(First(models::kTransposeConv)).strides,
              ElementsAre(2, 2));
}

TEST_F(TranslatableTest, AGraphWithNoOutputIsNot) {
  unet_.outputs.clear();
  EXPECT_EQ(models::CheckTranslatable(unet_),
            absl::UnimplementedError("the model has no output"));
}

TEST_F(TranslatableTest, AConvolutionWithNoStrideIsNot) {
  First(models::kConv).options = networks::FlatTable();
  EXPECT_EQ(models::CheckTranslatable(unet_).message(),
            "the model's use of LiteRT's operator 3 cannot be translated");
}

TEST_F(TranslatableTest, ATransposedConvolutionWithNoStrideIsNot) {
  First(models::kTransposeConv).options = networks::FlatTable();
  EXPECT_EQ(models::CheckTranslatable(unet_).message(),
            "the model's use of LiteRT's operator 67 cannot be translated");
}

}  // namespace

}  // namespace boardbench
