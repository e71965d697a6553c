#include "coordinator/plan/forms/form.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "coordinator/inputs/samples/items.h"
#include "workloads/inference/workload.h"

namespace boardbench::forms {
namespace {

template <typename T, typename Compute>
absl::StatusOr<const T*> Once(std::map<std::string, T>& known,
                              const std::string& key, Compute compute) {
  if (const auto found = known.find(key); found != known.end())
    return &found->second;
  ASSIGN_OR_RETURN(T value, compute());
  return &known.emplace(key, std::move(value)).first->second;
}

bool StaysBesideModel(const os::Path& name) {
  return name.has_filename() && name.is_relative() &&
         name.string() == Printable(name.string()) &&
         std::ranges::none_of(
             name, [](const os::Path& part) { return part == ".."; });
}

std::map<std::string, os::Path> WeightsOf(const os::Path& name,
                                          const networks::Model& model) {
  std::map<std::string, os::Path> weights;
  for (const std::string& file : model.weight_files)
    weights[file] = name.parent_path() / file;
  if (!model.weights_ending.empty()) {
    weights["weights" + model.weights_ending] =
        os::Path(name).replace_extension(model.weights_ending);
  }
  return weights;
}

// Real numbers go in, under the names in `shape`, and the first output counts.
absl::StatusOr<networks::Model> ShapedModel(const std::string& shape) {
  inference::Outline outline{.tensors = {{"output", 'f', 4}}, .outputs = {0}};
  for (const absl::string_view entry : absl::StrSplit(shape, ',')) {
    const size_t colon = entry.rfind(':');
    const absl::string_view name =
        colon == absl::string_view::npos ? "input" : entry.substr(0, colon);
    outline.inputs.push_back(outline.tensors.size());
    outline.tensors.push_back(
        {std::string(absl::StripAsciiWhitespace(name)), 'f', 4});
  }
  return networks::OutlinedModel(outline, "");
}

// Asks for `signature` if the model has several and none is the default.
absl::StatusOr<samples::Needs> CheckSignature(const Form& form,
                                              const std::string& wanted) {
  const networks::Model& model = *form.model;
  if (!wanted.empty() && model.signature != wanted) {
    return absl::InvalidArgumentError(absl::StrCat(
        form.name, " has no signature \"", Printable(wanted), "\"; ",
        model.signatures.empty() ? "it has none, so leave `signature` out"
                                 : SuggestName(wanted, model.signatures)));
  }
  if (!wanted.empty() || model.signatures.size() <= 1 ||
      model.signature == networks::kDefaultSignature)
    return samples::Needs();
  return samples::Needs{
      {absl::StrCat(form.name, " has the signatures ",
                    absl::StrJoin(model.signatures, ", "), ", and none is ",
                    networks::kDefaultSignature)},
      {samples::SetFlag("signature", model.signature)}};
}

}  // namespace

std::vector<size_t> Form::InputOrder() const {
  std::vector<size_t> order(model->inputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](size_t place) { return model->inputs[place].name; });
  return order;
}

std::string Form::InputShapeText() const {
  std::vector<std::string> texts;
  for (const size_t place : InputOrder())
    texts.push_back(networks::DimsText(shapes.inputs[place].PlainItem()));
  return absl::StrJoin(texts, ", ");
}

std::string Form::OutputShapeText() const {
  std::vector<std::string> texts;
  for (const networks::TensorSpec& output : model->outputs)
    texts.push_back(networks::DimsText(shapes.PlainItem(output)));
  std::ranges::sort(texts);
  return absl::StrJoin(texts, ", ");
}

std::string Form::SourceDigest() const {
  if (items.size() == 1) return items.front().source_digest;
  pki::Sha256 hash;
  for (const size_t place : InputOrder())
    hash.Update(items[place].source_digest);
  return hash.Finish();
}

size_t Form::Count() const {
  return std::ranges::max(items, {}, &SentItems::count).count;
}

void Form::TakeValuesOf(const Form& other) {
  const std::vector<size_t> own = InputOrder(), theirs = other.InputOrder();
  for (size_t i = 0; i < own.size(); ++i) {
    samples::TakeValuesOf(other.tables[theirs[i]],
                          other.shapes.inputs[theirs[i]].spec,
                          shapes.inputs[own[i]].spec, tables[own[i]]);
  }
}

FormMaker::FormMaker(os::Path directory, cases::PlanFiles& files)
    : directory_(std::move(directory)), files_(files) {}

absl::StatusOr<const networks::Model*> FormMaker::ModelNamed(
    const std::string& name, const std::string& signature) {
  return Once(models_, absl::StrCat(name, "\n", signature), [&] {
    return networks::ReadModel(directory_ / name, name, signature);
  });
}

absl::StatusOr<const samples::InputSet*> FormMaker::InputsOf(
    const catalog::Params& params) {
  return Once(sets_, params.Text("input"), [&] {
    return samples::OpenInputSet(directory_, params.Text("input"));
  });
}

absl::StatusOr<const samples::Labels*> FormMaker::LabelsOf(
    const catalog::Params& params) {
  ASSIGN_OR_RETURN(const samples::InputSet* set, InputsOf(params));
  return Once(
      labels_, absl::StrCat(set->name, "\n", params.Text("labels")), [&] {
        return samples::ReadLabels(directory_, params.Text("labels"), *set);
      });
}

absl::StatusOr<SentModel> FormMaker::SendModel(
    const std::string& name, const std::map<std::string, os::Path>& weights) {
  SentModel sent;
  ASSIGN_OR_RETURN(sent.file, cases::AddFile(directory_ / name, files_));
  sent.sha256 = sent.file.sha256();
  for (const auto& [known_as, path] : weights) {
    if (!StaysBesideModel(known_as)) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " keeps weights outside its folder, in ",
                       Printable(known_as), "; export it again"));
    }
    const absl::StatusOr<v1::FileRef> file =
        cases::AddFile(directory_ / path, files_);
    if (!file.ok())
      return absl::InvalidArgumentError(absl::StrCat(
          name, " needs its weights beside it: ", file.status().message()));
    sent.weight_files[known_as] = *file;
    sent.sha256 = pki::Sha256Of(sent.sha256 + file->sha256());
  }
  return sent;
}

absl::StatusOr<SentItems> FormMaker::SendItems(const Form& form, size_t place,
                                               const samples::InputSet& set,
                                               const catalog::Params& params) {
  const samples::ShapedInput& input = form.shapes.inputs[place];
  using Kind = samples::Source::Kind;
  const Kind kind = input.source.kind;
  const samples::Array* array = input.source.array;
  const size_t most = params.Has("count")     ? params.Integer("count")
                      : kind == Kind::kRandom ? form.shapes.batch
                                              : inference::kMaxInferenceInputs;
  if (kind == Kind::kLines || kind == Kind::kGiven || kind == Kind::kMadeUp) {
    ASSIGN_OR_RETURN(samples::Items items, kind == Kind::kLines
                                               ? samples::LineItems(input, most)
                                               : samples::FixedItems(input));
    return SendMade(std::move(items), files_);
  }
  const std::vector<size_t> order = form.InputOrder();
  const auto seed =
      static_cast<uint32_t>(params.Integer("seed") +
                            (std::ranges::find(order, place) - order.begin()));
  std::string key =
      absl::StrJoin({set.name, networks::DimsText(input.PlainItem()),
                     params.Text("resize"), absl::StrCat(most, " ", seed)},
                    "\n");
  if (array != nullptr) {
    absl::StrAppend(&key, "\n", array->name, "\n",
                    networks::DimsText(input.Item()),
                    input.planar ? " planar " : " ", input.spec.type->name, " ",
                    absl::Hex(std::bit_cast<uint64_t>(input.spec.scale)), " ",
                    input.spec.zero_point);
  }
  const auto send = [&]() -> absl::StatusOr<SentItems> {
    if (kind == Kind::kImages)
      return SendImages(input, set, most, params, files_);
    ASSIGN_OR_RETURN(
        samples::Items items,
        array != nullptr
            ? samples::ArrayItems(input, *array, most)
            : samples::RandomItems(input, input.batched ? most : 1, seed));
    return SendMade(std::move(items), files_);
  };
  ASSIGN_OR_RETURN(const SentItems* sent, Once(sent_items_, key, send));
  return *sent;
}

absl::StatusOr<Form> FormMaker::Fit(const std::string& name,
                                    const networks::Model& model,
                                    const catalog::Params& params) {
  Form form{.name = name, .model = &model, .format = model.format};
  ASSIGN_OR_RETURN(samples::Needs needs,
                   CheckSignature(form, params.Text("signature")));
  form.precision = form.model->precision;
  ASSIGN_OR_RETURN(const samples::InputSet* set, InputsOf(params));
  ASSIGN_OR_RETURN(form.shapes, samples::ChooseShapes(*form.model, params, *set,
                                                      std::move(needs)));
  for (size_t place = 0; place < form.shapes.inputs.size(); ++place) {
    ASSIGN_OR_RETURN(form.items.emplace_back(),
                     SendItems(form, place, *set, params));
    samples::PixelTables& tables = form.tables.emplace_back();
    if (form.items.back().are_pixels) {
      ASSIGN_OR_RETURN(
          tables, samples::MakePixelTables(form.shapes.inputs[place], params));
    }
  }
  if (samples::AsksToNormalize(params) && params.Text("normalize") != "raw" &&
      std::ranges::none_of(form.items, &SentItems::are_pixels)) {
    return absl::InvalidArgumentError(
        absl::StrCat("only pixels are normalised, and ", set->name,
                     " holds other values, which go in as they are; save it as "
                     "uint8, or leave `normalize`, `mean` and `std` out"));
  }
  return form;
}

absl::StatusOr<Form> FormMaker::Make(const std::string& model_name,
                                     const catalog::Params& params) {
  ASSIGN_OR_RETURN(const networks::Model* model,
                   ModelNamed(model_name, params.Text("signature")));
  ASSIGN_OR_RETURN(Form form, Fit(model_name, *model, params));
  ASSIGN_OR_RETURN(const SentModel* sent, Once(sent_models_, model_name, [&] {
                     return SendModel(model_name,
                                      WeightsOf(model_name, *model));
                   }));
  form.sent = *sent;
  return form;
}

absl::StatusOr<const networks::Model*> FormMaker::ModelLike(
    const std::string& original, const catalog::Params& params) {
  if (!original.empty()) return ModelNamed(original, params.Text("signature"));
  if (!params.Has("shape")) {
    return absl::InvalidArgumentError(absl::StrCat(
        "only its runtime can read ", params.Text("model"),
        "; name the model that it was made from as `reference`, which gives "
        "its inputs and checks its answers, or give `shape`, as "
        "\"1x3x224x224\""));
  }
  return Once(shaped_models_, params.Text("shape"),
              [&] { return ShapedModel(params.Text("shape")); });
}

absl::StatusOr<Form> FormMaker::MakeUnread(const networks::Model& like,
                                           const catalog::Params& params) {
  const std::string& name = params.Text("model");
  ASSIGN_OR_RETURN(Form form, Fit(name, like, params));
  form.format = inference::EndingOf(name);
  const os::Path weights = params.Has("weights")
                               ? os::Path(params.Text("weights"))
                               : os::Path(name).replace_extension(".bin");
  std::map<std::string, os::Path> files;
  if (params.Has("weights") ||
      (form.format != "bin" && os::Exists(directory_ / weights)))
    files["weights" + weights.extension().string()] = weights;
  ASSIGN_OR_RETURN(
      const SentModel* sent,
      Once(sent_models_, absl::StrCat(name, "\n", weights.string()),
           [&] { return SendModel(name, files); }));
  form.sent = *sent;
  return form;
}

}  // namespace boardbench::forms
