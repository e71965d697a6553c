// From GGUF files to cases, and whether those fit a device.

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/pki/sha256.h"
#include "coordinator/inputs/gguf/model.h"
#include "coordinator/plan/plan.h"
#include "coordinator/plan/refusals.h"
#include "coordinator/suite/model_suite.h"
#include "tests/support/gguf_file.h"
#include "tests/support/support.h"
#include "workloads/catalog/fit.h"

namespace boardbench {
namespace {

namespace made = gguf_file;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class GgufTest : public ::testing::Test {
 protected:
  absl::StatusOr<gguf::Model> Read(const std::string& bytes) {
    dir_.Write("m.gguf", bytes);
    return gguf::ReadModel(dir_.path(), "m.gguf");
  }
  gguf::Model Read(const made::File& file) {
    return Read(file.Bytes()).value();
  }

  static made::File With(const std::map<std::string, uint32_t>& numbers,
                         const std::string& architecture = "llama") {
    made::File file = made::Model(made::kQ8, architecture);
    for (const auto& [key, number] : numbers)
      file.keys[absl::StrCat(architecture, ".", key)] = made::Number(number);
    return file;
  }

  // The second has the embeddings.
  static std::vector<made::File> Parts() {
    std::vector<made::File> parts = {made::Model(), {}};
    parts[1].tensors.insert(parts[0].tensors.extract("token_embd.weight"));
    for (uint32_t i = 0; i < 2; ++i) {
      parts[i].keys["split.no"] = made::Number(i);
      parts[i].keys["split.count"] = made::Number(2);
      parts[i].keys["split.tensors.count"] = made::Number(4);
    }
    return parts;
  }

  absl::StatusOr<plan::Plan> Plan(const std::string& keys) {
    ASSIGN_OR_RETURN(const suite::Suite suite,
                     suite::ParseSuite("[[case]]\nworkload = 'llm'\n" + keys,
                                       "suite.toml", dir_.path()));
    return plan::MakePlan(suite);
  }

  static std::vector<std::string> Labels(const plan::Plan& plan) {
    std::vector<std::string> labels;
    for (const v1::Case& one : plan.job.cases()) labels.push_back(one.label());
    return labels;
  }

  static constexpr char kFirst[] = "m-00001-of-00002.gguf";
  static constexpr char kSecond[] = "m-00002-of-00002.gguf";
  TempDir dir_;
};

TEST_F(GgufTest, WeightsComeFromTheTensorsAndNotTheLabel) {
  made::File file = made::Model(made::kQ4);
  file.keys["general.file_type"] = made::Number(7);
  file.tensors["blk.1.attn_output.weight"].type = made::kF16;
  const gguf::Model tied = Read(file);
  EXPECT_EQ(tied.precision, "Q4_0");
  EXPECT_EQ(tied.all.count, 4096 + 32);
  EXPECT_EQ(tied.all.bytes, 96 * 18 + 1024 * 2 + 32 * 4);
  EXPECT_EQ(tied.used.bytes, tied.all.bytes);

  file.tensors["output.weight"] = {{32, 64}, made::kQ8};
  file.tensors["v.blk.0.attn_q.weight"] = {{32}};
  EXPECT_EQ(Read(file).used.bytes, tied.all.bytes - 64 * 18 + 64 * 34);
}

TEST_F(GgufTest, OnlyTheExpertsInUseAreRead) {
  made::File file = With({{"expert_count", 8}, {"expert_used_count", 2}});
  const double dense = Read(file).used.bytes;
  file.tensors["blk.0.ffn_up_exps.weight"] = {{32, 4, 8}};
  file.tensors["blk.0.ffn_up_shexp.weight"] = {{32, 4}};
  EXPECT_EQ(Read(file).used.bytes, dense + (2 + 1) * 32 * 4 * 4);
}

TEST_F(GgufTest, TheCacheFollowsEachLayersHeads) {
  EXPECT_EQ(Read(made::Model()).cache.BytesHeld(10), 10 * 2 * 2 * (8 + 8) * 2);
  made::File file =
      With({{"attention.key_length", 24}, {"attention.value_length", 16}});
  file.keys["llama.attention.head_count_kv"] = made::Numbers({3, 0});
  EXPECT_EQ(Read(file).cache.BytesHeld(1), 3 * (24 + 16) * 2);
  file.keys["llama.attention.key_length_mla"] = made::Number(12);
  EXPECT_EQ(Read(file).cache.BytesHeld(1), 3 * 24 * 2);
  const gguf::Cache shared =
      Read(With({{"attention.shared_kv_layers", 1}})).cache;
  EXPECT_EQ(shared.BytesHeld(1), 64);
  EXPECT_EQ(shared.BytesRead(1), 128);
}

TEST_F(GgufTest, OnlyLayersKnownToSlideStopGrowing) {
  const gguf::Cache half =
      Read(With({{"attention.sliding_window", 100}}, "gemma2")).cache;
  EXPECT_EQ(half.BytesRead(2000), 64 * (100 + 2000));
  EXPECT_EQ(half.BytesHeld(2000), 64 * (100 + 512 + 2000));
  made::File file = With({{"attention.sliding_window", 100}});
  EXPECT_EQ(Read(file).cache.BytesRead(2000), 64 * 2 * 2000);
  file.keys["llama.attention.sliding_window_pattern"] = made::Numbers({1, 1});
  EXPECT_EQ(Read(file).cache.BytesRead(2000), 64 * 2 * 100);
}

TEST_F(GgufTest, ARecurrentLayerHasAStateInPlaceOfKeys) {
  made::File file = With(
      {{"ssm.conv_kernel", 4}, {"ssm.inner_size", 64}, {"ssm.state_size", 16}});
  file.tensors.erase("blk.0.attn_output.weight");
  file.tensors["blk.0.ssm_a"] = {{32}};
  EXPECT_EQ(Read(file).cache.BytesHeld(1000), 4 * 64 * (16 + 3) + 64 * 1000);
}

TEST_F(GgufTest, EachKindOfVocabularyGivesThePassages) {
  const gguf::Model bytes = Read(made::Model());
  EXPECT_FALSE(bytes.start_token || bytes.adds_space);
  std::string text;
  for (const gguf::Token& token : bytes.check) text += token.text;
  EXPECT_EQ(text, llm::kCheckPassage);

  made::File file = made::Model();
  file.keys["tokenizer.ggml.pre"] = made::Text("llama-bpe");
  EXPECT_EQ(Read(file).start_token, 1U);
  std::vector<std::string> tokens = made::Vocabulary("\u2581");
  tokens[5] = "day";
  file.keys["tokenizer.ggml.tokens"] = made::Texts(tokens);
  file.keys["tokenizer.ggml.model"] = made::Text("llama");
  file.keys["tokenizer.ggml.add_bos_token"] = made::Flag(false);
  const gguf::Model pieces = Read(file);
  EXPECT_TRUE(pieces.adds_space && !pieces.start_token);
  EXPECT_EQ(pieces.prompt[1].text, " the");
  EXPECT_EQ(pieces.prompt[1].id, 6U);

  tokens.resize(10);
  file.keys["tokenizer.ggml.tokens"] = made::Texts(tokens);
  EXPECT_THAT(ErrorOf(Read(file.Bytes())), HasSubstr("too few English words"));
}

TEST_F(GgufTest, AFileCutAnywhereIsRefused) {
  const std::string whole = made::Model().Bytes();
  for (size_t size = 4; size < whole.size(); size += 211)
    EXPECT_THAT(ErrorOf(Read(whole.substr(0, size))), HasSubstr("cut short"));
  EXPECT_THAT(ErrorOf(Read(whole.substr(0, whole.size() - 1))),
              HasSubstr("lacks the last 1 B"));
}

TEST_F(GgufTest, WhatIsNoTextGeneratorIsCalledByItsName) {
  const auto with_text = [](const char* key, const char* text) {
    made::File file = made::Model();
    file.keys[key] = made::Text(text);
    return file.Bytes();
  };
  made::File dropped = made::Model();
  dropped.tensors["output_norm.weight"].type.code = 31;
  const std::string start = "GGUF" + made::Little(3, 4);
  const std::pair<std::string, const char*> files[] = {
      {"", "is empty"},
      {"tjgg" + made::Little(3, 4), "old GGML"},
      {"GGUF" + made::Little(3 << 24, 4), "big-endian"},
      {"GGUF" + made::Little(1, 4), "version 1"},
      {made::Counted("{\"a\": {}}"), "safetensors"},
      {"\xEF\xBB\xBF\n<!DOCTYPE html>", "web page"},
      {start + made::Little(UINT64_MAX, 8), "damaged"},
      {dropped.Bytes(), "as type 31"},
      {with_text("general.architecture", "clip"), "mmproj"},
      {with_text("general.type", "adapter"), "LoRA"},
      {with_text("general.architecture", "flux"), "lacks the vocabulary or"},
      {With({{"pooling_type", 3}}).Bytes(), "embedding model"},
      {With({{"attention.causal", 0}}).Bytes(), "embedding model"},
      {made::File{made::Model().keys}.Bytes(), "only a vocabulary"}};
  for (const auto& [bytes, complaint] : files)
    EXPECT_THAT(ErrorOf(Read(bytes)), HasSubstr(complaint));
}

TEST_F(GgufTest, ASplitModelNeedsItsOwnPartsAndStartsAtTheFirst) {
  std::vector<made::File> parts = Parts();
  const auto error = [&](const char* name) {
    return ErrorOf(gguf::ReadModel(dir_.path(), name));
  };
  dir_.Write(kFirst, parts[0].Bytes());
  EXPECT_THAT(error(kFirst), HasSubstr(absl::StrCat(kSecond, " is missing")));
  dir_.Write(kSecond, made::Model().Bytes());
  EXPECT_THAT(error(kFirst), HasSubstr("is not part 2 of"));
  dir_.Write(kSecond, made::File{parts[1].keys, parts[0].tensors}.Bytes());
  EXPECT_THAT(error(kFirst), HasSubstr("comes twice"));
  dir_.Write(kSecond, made::File{parts[1].keys}.Bytes());
  EXPECT_THAT(error(kFirst), HasSubstr("3 tensors in place of 4"));
  dir_.Write(kSecond, parts[1].Bytes());
  EXPECT_EQ(error(kFirst), "");
  EXPECT_THAT(error(kSecond), HasSubstr(absl::StrCat("first part, ", kFirst)));
  EXPECT_THAT(ErrorOf(Read(parts[0].Bytes())),
              HasSubstr("name them NAME-00001-of-00002.gguf"));
}

TEST_F(GgufTest, ACaseHasItsPartsItsPlanAndTheWorkOfOneToken) {
  const std::vector<made::File> parts = Parts();
  dir_.Write(kFirst, parts[0].Bytes());
  dir_.Write(kSecond, parts[1].Bytes());
  ASSERT_OK_AND_ASSIGN(
      const plan::Plan plan,
      Plan(absl::StrCat("backend = 'llamacpp'\ndepth = 40\nmodel = '", kFirst,
                        "'")));
  const v1::Case& one = plan.job.cases(0);
  EXPECT_EQ(one.task().input_shape(), "128 tokens in, 64 out, at depth 40");
  EXPECT_EQ(one.task().language().weight_bytes(), 4480U);
  EXPECT_EQ(one.task().language().cache_bytes(), 128U * (40 + 128 + 64));
  EXPECT_DOUBLE_EQ(one.task().language().bits_per_weight(), 8.0 * 4480 / 4128);
  EXPECT_EQ(one.work().bytes(), 4480 + 128 * (40 + 128 + 32));
  EXPECT_EQ(one.work().flops(), 2 * 4128);
  const nlohmann::json sent = nlohmann::json::parse(
      plan.files.at(one.files().at("plan").sha256()).content);
  EXPECT_EQ(sent["parts"][1]["file"], "model2");
  EXPECT_EQ(sent["parts"][1]["sha256"], pki::Sha256Of(parts[1].Bytes()));
  EXPECT_EQ(one.files().at("model2").sha256(), sent["parts"][1]["sha256"]);
  EXPECT_EQ(sent["prompt"][1].dump(), "[5,\" day\"]");
  EXPECT_TRUE(sent.at("start_token").is_null());
}

TEST_F(GgufTest, QuantisationsShareATaskAndATunedModelDoesNot) {
  made::File narrow = made::Model(made::kQ4);
  narrow.keys["general.name"] = made::Text("Tiny Q4");
  made::File tuned = made::Model();
  tuned.tensors["output_norm.weight"].filling = 1;
  dir_.Write("wide", made::Model().Bytes());
  dir_.Write("narrow", narrow.Bytes());
  dir_.Write("tuned", tuned.Bytes());
  const v1::Job job =
      Plan("backend = 'ollama'\nmodel = ['wide', 'narrow', 'tuned']")->job;
  EXPECT_EQ(job.cases(1).task().name(), "Tiny");
  EXPECT_EQ(job.cases(1).task().network(), job.cases(0).task().network());
  EXPECT_EQ(job.cases(1).task().model_sha256(), pki::Sha256Of(narrow.Bytes()));
  EXPECT_EQ(job.cases(2).task().name(), "Tiny (tuned)");
  EXPECT_NE(job.cases(2).task().network(), job.cases(0).task().network());
}

TEST_F(GgufTest, TheTokensMustFitTheTrainedContext) {
  dir_.Write("m", made::Model().Bytes());
  EXPECT_OK(Plan("model = 'm'\ndepth = 3904"));
  EXPECT_THAT(
      ErrorOf(Plan("model = 'm'\ndepth = 3905")),
      HasSubstr("come to 4097, but m was trained for a context of 4096"));
}

TEST_F(GgufTest, ASuiteGetsOneProbeForItsModelsUnlessItHasItsOwn) {
  dir_.Write("m", made::Model().Bytes());
  const std::string one = "model = 'm'\nbackend = 'ollama'\n";
  const plan::Plan plan =
      Plan(one + "on = 'pi'\n[[case]]\nworkload = 'llm'\nname = 'deep'\n" +
           one + "on = 'orin'\ntimeout = '2h'")
          .value();
  EXPECT_THAT(Labels(plan),
              ElementsAre("llm m", "deep", "bandwidth cpu", "bandwidth cuda"));
  EXPECT_EQ(plan.job.cases(2).on(), "orin,pi");
  EXPECT_EQ(plan.job.cases(0).settings().timeout_s(), 3600);
  EXPECT_EQ(plan.job.cases(1).settings().timeout_s(), 7200);
  EXPECT_EQ(Plan(one + "clocks = ['default', 'max']")->job.cases_size(), 2 + 4);
  EXPECT_FALSE(plan.job.cases(1).implied());
  EXPECT_TRUE(plan.job.cases(2).implied());
  const v1::Job own =
      Plan(one + "[[case]]\nworkload = 'bandwidth'\nbackend = 'cpu'\n" +
           "threads = 'all'")
          ->job;
  ASSERT_EQ(own.cases_size(), 2);
  EXPECT_FALSE(own.cases(1).implied());
  EXPECT_EQ(own.cases(1).id(), plan.job.cases(2).id());
}

TEST_F(GgufTest, ModelsOnOneCommandLineKeepTheIdsThatTheyHaveAlone) {
  const std::vector<made::File> parts = Parts();
  const std::string lone = dir_.Write("q4.gguf", made::Model().Bytes());
  const suite::Suite suite =
      suite::MakeLanguageSuite({dir_.Write(kFirst, parts[0].Bytes()),
                                dir_.Write(kSecond, parts[1].Bytes()), lone},
                               {"backend=ollama"})
          .value();
  const plan::Plan plan = plan::MakePlan(suite).value();
  EXPECT_THAT(Labels(plan),
              ElementsAre("m", "q4", "bandwidth cpu", "bandwidth cuda"));
  EXPECT_EQ(
      plan.job.cases(1).id(),
      plan::MakePlan(*suite::MakeLanguageSuite({lone}, {"backend=ollama"}))
          ->job.cases(0)
          .id());
  // As `resume` reads it.
  EXPECT_EQ(Labels(*plan::MakePlan(
                *suite::ParseSuite(suite.text, suite.name, suite.directory))),
            Labels(plan));
}

constexpr uint64_t kGibibyte = uint64_t{1} << 30;

class FitTest : public ::testing::Test {
 protected:
  FitTest() { facts_.set_memory_bytes(8 * kGibibyte); }

  v1::Case& Add(
      const std::string& id, uint64_t gibibytes,
      const catalog::ParamValue& layers = catalog::TextValue("auto")) {
    v1::Case& one = *job_.add_cases();
    one.set_id(id);
    (*one.mutable_params()->mutable_fields())["gpu_layers"] = layers;
    (*one.mutable_files())["model"].set_size_bytes(gibibytes * kGibibyte);
    one.mutable_task()->set_model_sha256(absl::StrCat(gibibytes));
    v1::LanguageModel& model = *one.mutable_task()->mutable_language();
    model.set_weight_bytes(gibibytes * kGibibyte);
    model.set_cache_bytes(kGibibyte);
    return one;
  }

  std::vector<std::string> Refused() const {
    std::vector<std::string> ids;
    for (const v1::Case& one : job_.cases()) {
      EXPECT_EQ(one.files().empty(),
                one.params().fields().contains(catalog::kWhyUnsupported));
      if (one.files().empty()) ids.push_back(one.id());
    }
    return ids;
  }

  v1::DeviceFacts facts_;
  v1::Job job_;
};

TEST_F(FitTest, WeightsCacheAndBuffersCountAgainstTheContainersLimit) {
  Add("fits", 6);
  const v1::Case& tight = Add("tight", 7);
  plan::RefuseBeyondMemory(facts_, job_);
  EXPECT_THAT(Refused(), ElementsAre("tight"));
  EXPECT_THAT(catalog::Params(tight.params()).Text(catalog::kWhyUnsupported),
              ::testing::ContainsRegex("needs 8.41 GiB.*has 8.00 GiB"));
  facts_.set_memory_limit_bytes(4 * kGibibyte);
  plan::RefuseBeyondMemory(facts_, job_);
  EXPECT_THAT(Refused(), ElementsAre("fits", "tight"));
}

TEST_F(FitTest, ALoadCountsButOneFileOnlyOnce) {
  Add("load", 4);
  Add("same", 4).add_beside_case_ids("load");
  Add("other", 3).add_beside_case_ids("load");
  plan::RefuseBeyondMemory(facts_, job_);
  EXPECT_THAT(Refused(), ElementsAre("other"));
}

TEST_F(FitTest, ACardIsLeftToTheAgentButAJetsonSharesItsMemory) {
  Add("auto", 10);
  Add("cpu", 10, catalog::NumberValue(0));
  (*facts_.mutable_runtimes())["nvidia_driver"] = "540";
  plan::RefuseBeyondMemory(facts_, job_);
  EXPECT_THAT(Refused(), ElementsAre("cpu"));
  facts_.set_l4t("36.4");
  plan::RefuseBeyondMemory(facts_, job_);
  EXPECT_THAT(Refused(), ElementsAre("auto", "cpu"));
}

TEST_F(FitTest, AFullDiskCostsTheLargestModelFirstAndNoOtherWorkload) {
  Add("small", 1);
  Add("large", 2);
  Add("large-too", 2);
  Add("table", 3).clear_task();
  EXPECT_TRUE(plan::RefuseLargestModel("full", job_));
  EXPECT_THAT(Refused(), ElementsAre("large", "large-too"));
  EXPECT_TRUE(plan::RefuseLargestModel("full", job_));
  EXPECT_FALSE(plan::RefuseLargestModel("full", job_));
  EXPECT_THAT(Refused(), ElementsAre("small", "large", "large-too"));
}

}  // namespace
}  // namespace boardbench
