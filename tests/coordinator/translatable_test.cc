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
  GraphOperator& First(LiteRtOperator code) {
    const auto found =
        std::ranges::find(unet_.operators, code, &GraphOperator::code);
    return unet_.operators.at(found - unet_.operators.begin());
  }

  const std::string bytes_ =
      ReadFile(Path(BOARDBENCH_SOURCE_DIR) / "tests/models/unet_int8.tflite")
          .value();
  LiteRtGraph unet_ = LiteRtGraph::Read(bytes_).value();
};

TEST_F(TranslatableTest, AUnetIsAndItsWindowsAreRead) {
  EXPECT_EQ(CheckTranslatable(unet_), absl::OkStatus());
  EXPECT_THAT(WindowStepsOf(First(kConv)).dilations, ElementsAre(1, 1));
  EXPECT_THAT(WindowStepsOf(First(kTransposeConv)).strides, ElementsAre(2, 2));
}

TEST_F(TranslatableTest, AGraphWithNoOutputIsNot) {
  unet_.outputs.clear();
  EXPECT_EQ(CheckTranslatable(unet_),
            absl::UnimplementedError("the model has no output"));
}

TEST_F(TranslatableTest, AConvolutionWithNoStrideIsNot) {
  First(kConv).options = FlatTable();
  EXPECT_EQ(CheckTranslatable(unet_).message(),
            "the model's use of LiteRT's operator 3 cannot be translated");
}

TEST_F(TranslatableTest, ATransposedConvolutionWithNoStrideIsNot) {
  First(kTransposeConv).options = FlatTable();
  EXPECT_EQ(CheckTranslatable(unet_).message(),
            "the model's use of LiteRT's operator 67 cannot be translated");
}

}  // namespace

}  // namespace boardbench
