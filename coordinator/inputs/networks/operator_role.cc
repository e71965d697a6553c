#include "coordinator/inputs/networks/operator_role.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace boardbench::networks {
namespace {

template <typename... Slot>
constexpr uint32_t Slots(Slot... slots) {
  return ((1U << slots) | ...);
}

// An operator has the roles of all the rows that name it.
constexpr std::pair<Role, const char*> kRoles[] = {
    {{.traits = Role::kRandom},
     "RandomNormal RandomUniform RandomNormalLike RandomUniformLike "
     "Bernoulli Multinomial Sampling RandomStandardNormal RandomUniformInt "
     "RandomShuffle RandomGamma RandomPoissonV2 TruncatedNormal "
     "RANDOM_STANDARD_NORMAL RANDOM_UNIFORM MULTINOMIAL"},
    {{.traits = Role::kSelects},
     "ArgMax ArgMin TopK TopKV2 Hardmax BeamSearch GreedySearch "
     "WhisperBeamSearch EfficientNMS_TRT BatchedNMS_TRT "
     "BatchedNMSDynamic_TRT CombinedNonMaxSuppression CTCGreedyDecoder "
     "CTCBeamSearchDecoder TFLite_Detection_PostProcess PosenetDecoderOp "
     "MaxPoolingWithArgmax2D MaxPoolWithArgmax ARG_MAX ARG_MIN TOPK_V2 "
     "STABLEHLO_SORT"},
    {{.traits = Role::kSelects | Role::kFilters},
     "NonMaxSuppression NonMaxSuppressionV3 NonZero Compress Unique "
     "NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 WHERE UNIQUE"},
    {{.traits = Role::kMeasures},
     "Shape Size EyeLike RandomNormalLike RandomUniformLike SequenceLength "
     "SHAPE RANK ZEROS_LIKE"},
    {{.traits = Role::kComputes},
     "Conv ConvInteger ConvTranspose QLinearConv FusedConv NhwcFusedConv "
     "MatMul MatMulInteger MatMulIntegerToFloat MatMulNBits QLinearMatMul "
     "DynamicQuantizeMatMul FusedMatMul Gemm FusedGemm QGemm Einsum LSTM "
     "DynamicQuantizeLSTM GRU RNN Attention QAttention MultiHeadAttention "
     "GroupQueryAttention Softmax LayerNormalization EmbedLayerNormalization"
     " edgetpu-custom-op CONV_2D DEPTHWISE_CONV_2D CONV_3D TRANSPOSE_CONV "
     "FULLY_CONNECTED BATCH_MATMUL SOFTMAX SVDF UNIDIRECTIONAL_SEQUENCE_LSTM"
     " BIDIRECTIONAL_SEQUENCE_LSTM UNIDIRECTIONAL_SEQUENCE_RNN"},
    {{.traits = Role::kCopies},
     "Identity Cast CastLike Reshape Flatten Squeeze Unsqueeze Gather CAST "
     "RESHAPE SQUEEZE EXPAND_DIMS GATHER"},
    {{.traits = Role::kKeepsShape},
     "Identity Cast CastLike Abs Neg Exp Log Sqrt Erf Clip Relu LeakyRelu "
     "Gelu Sigmoid Tanh Softmax Dropout BatchNormalization "
     "InstanceNormalization LayerNormalization QuantizeLinear "
     "DequantizeLinear DynamicQuantizeLinear Scaler Normalizer Imputer "
     "Binarizer CAST QUANTIZE DEQUANTIZE RELU LOGISTIC TANH"},
    {{.traits = Role::kBroadcasts},
     "Add Sub Mul Div Pow Max Min Sum And Or Where ADD SUB MUL DIV MAXIMUM "
     "MINIMUM"},
    {{.traits = Role::kTestsEquality}, "Equal EQUAL NOT_EQUAL"},
    {{.traits = Role::kReshapes, .steering = Slots(1)}, "Reshape RESHAPE"},
    {{.traits = Role::kSlices, .steering = Slots(1, 2, 3, 4)},
     "Slice STRIDED_SLICE"},
    {{.traits = Role::kSlices, .steering = Slots(2)}, "SLICE"},
    {{.steering = Slots(0)},
     "If ConstantOfShape NonZero HannWindow HammingWindow BlackmanWindow IF "
     "WHILE FILL WHERE TRANSPOSE_CONV RANDOM_STANDARD_NORMAL RANDOM_UNIFORM"},
    {{.steering = Slots(1)},
     "Expand Tile Pad Upsample TopK Split SplitToSequence OneHot Compress "
     "DFT CenterCropPad AffineGrid BROADCAST_TO TILE PAD PADV2 MIRROR_PAD "
     "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR TOPK_V2 SPLIT_V ONE_HOT "
     "SPARSE_TO_DENSE RFFT2D"},
    {{.steering = Slots(2)},
     "NonMaxSuppression NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 "
     "SCATTER_ND"},
    {{.steering = Slots(4)}, "LSTM DynamicQuantizeLSTM GRU RNN"},
    {{.steering = Slots(0, 1, 2)}, "Loop Range RANGE"},
    {{.steering = Slots(1, 2, 3)},
     "Resize STFT BeamSearch GreedySearch WhisperBeamSearch Sampling"},
    {{.indices = Slots(0)},
     "OneHot ONE_HOT EMBEDDING_LOOKUP EMBEDDING_LOOKUP_SPARSE"},
    {{.indices = Slots(1)},
     "Gather GatherND GatherElements GatherBlockQuantized GATHER GATHER_ND"},
};

// From BuiltinOperator in LiteRT's schema.
constexpr std::pair<int, std::string_view> kLiteRtNames[] = {
    {0, "ADD"},
    {3, "CONV_2D"},
    {4, "DEPTHWISE_CONV_2D"},
    {6, "DEQUANTIZE"},
    {7, "EMBEDDING_LOOKUP"},
    {9, "FULLY_CONNECTED"},
    {14, "LOGISTIC"},
    {16, "LSTM"},
    {18, "MUL"},
    {19, "RELU"},
    {22, "RESHAPE"},
    {23, "RESIZE_BILINEAR"},
    {24, "RNN"},
    {25, "SOFTMAX"},
    {27, "SVDF"},
    {28, "TANH"},
    {33, "EMBEDDING_LOOKUP_SPARSE"},
    {34, "PAD"},
    {35, "UNIDIRECTIONAL_SEQUENCE_RNN"},
    {36, "GATHER"},
    {41, "SUB"},
    {42, "DIV"},
    {43, "SQUEEZE"},
    {44, "UNIDIRECTIONAL_SEQUENCE_LSTM"},
    {45, "STRIDED_SLICE"},
    {48, "TOPK_V2"},
    {52, "BIDIRECTIONAL_SEQUENCE_LSTM"},
    {53, "CAST"},
    {55, "MAXIMUM"},
    {56, "ARG_MAX"},
    {57, "MINIMUM"},
    {60, "PADV2"},
    {65, "SLICE"},
    {67, "TRANSPOSE_CONV"},
    {68, "SPARSE_TO_DENSE"},
    {69, "TILE"},
    {70, "EXPAND_DIMS"},
    {71, "EQUAL"},
    {72, "NOT_EQUAL"},
    {77, "SHAPE"},
    {79, "ARG_MIN"},
    {85, "ONE_HOT"},
    {93, "ZEROS_LIKE"},
    {94, "FILL"},
    {96, "RANGE"},
    {97, "RESIZE_NEAREST_NEIGHBOR"},
    {100, "MIRROR_PAD"},
    {102, "SPLIT_V"},
    {103, "UNIQUE"},
    {107, "GATHER_ND"},
    {109, "WHERE"},
    {110, "RANK"},
    {114, "QUANTIZE"},
    {118, "IF"},
    {119, "WHILE"},
    {120, "NON_MAX_SUPPRESSION_V4"},
    {121, "NON_MAX_SUPPRESSION_V5"},
    {122, "SCATTER_ND"},
    {126, "BATCH_MATMUL"},
    {130, "BROADCAST_TO"},
    {131, "RFFT2D"},
    {132, "CONV_3D"},
    {146, "RANDOM_STANDARD_NORMAL"},
    {148, "RANDOM_UNIFORM"},
    {149, "MULTINOMIAL"},
    {199, "STABLEHLO_SORT"}};

std::map<std::string_view, Role> RolesByName() {
  std::map<std::string_view, Role> roles;
  for (const auto& [role, names] : kRoles) {
    for (const absl::string_view name : absl::StrSplit(names, ' ')) {
      Role& sum = roles[StdView(name)];
      sum.traits |= role.traits;
      sum.steering |= role.steering;
      sum.indices |= role.indices;
    }
  }
  return roles;
}

}  // namespace

Role RoleOf(std::string_view name) {
  static const auto* const roles = new auto(RolesByName());
  // LiteRT calls TensorFlow's own operators so.
  constexpr std::string_view kFlex = "Flex";
  if (name.starts_with(kFlex)) name.remove_prefix(kFlex.size());
  const auto found = roles->find(name);
  return found == roles->end() ? Role() : found->second;
}

std::string_view LiteRtOperatorName(int code) {
  const auto* found = std::ranges::find(
      kLiteRtNames, code, [](const auto& entry) { return entry.first; });
  return found == std::end(kLiteRtNames) ? "" : found->second;
}

}  // namespace boardbench::networks
