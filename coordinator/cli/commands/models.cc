#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/deploy/wheels.h"
#include "coordinator/models/python_tools.h"
#include "coordinator/runs/vision_files.h"
#include "workloads/inference/runtime.h"

namespace boardbench::commands {
namespace {

class ModelsCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    models_ = &command;
    models_->require_subcommand(1);
    AddConvert();
    AddMnist();
    AddMatmul();
    AddFetch();
    AddWheels();
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    const std::string name = models_->get_subcommands().front()->get_name();
    if (name == "fetch") return runs::FetchModels(lab, source_, out_);
    if (name == "wheels") return deploy::SaveWheels(wheels_);
    std::map<std::string, std::string>& options = tools_[name];
    if (name == "matmul") options["n"] = absl::StrJoin(sizes_, ",");
    if (name == "mnist" && options["data"].empty() &&
        options["images"].empty()) {
      return absl::InvalidArgumentError(
          "name a folder of IDX files, or give --images and --labels");
    }
    RETURN_IF_ERROR(lab.Prepare());
    return models::BecomePythonTool(
        python_.empty() ? deploy::LocalPython() : python_, lab.models_path(),
        name, options);
  }

  CLI::App& Add(const std::string& name, const std::string& help) {
    // For --lab.
    return *models_->add_subcommand(name, help)->fallthrough();
  }

  // An option of a Python tool, under its name without the dashes.
  CLI::Option* AddSetting(CLI::App& tool, const std::string& name,
                          const std::string& kind, const std::string& help,
                          const std::string& usual = "") {
    std::string& value =
        tools_[tool.get_name()]
              [absl::AsciiStrToLower(name.substr(name.find_first_not_of('-')))];
    value = usual;
    return cli::AddOption(tool, name, kind, value,
                          usual.empty() ? help : help + " [" + usual + "]");
  }

  void AddPython(CLI::App& tool) {
    cli::AddOption(
        tool, "--python", "PROGRAM", python_,
        "A Python that has TensorFlow [$BOARDBENCH_PYTHON, else python3]");
  }

  void AddConvert() {
    CLI::App& tool = Add("convert",
                         "Convert a Keras model for each back end, with a "
                         "suite to compare them");
    AddSetting(tool, "MODEL", "FILE", "A .keras or .h5 file")->required();
    AddSetting(
        tool, "--calibration", "PATH",
        "Typical inputs, for int8: a folder of images, or an IDX or .npy file")
        ->required();
    AddSetting(tool, "--normalize", "raw|unit|signed|imagenet|caffe",
               "From pixels to what the model was trained on", "unit")
        ->check(CLI::IsMember({"raw", "unit", "signed", "imagenet", "caffe"})
                    .description(""));
    AddSetting(tool, "--count", "N", "The most inputs to calibrate on", "200")
        ->check(CLI::Range(1, 1'000'000).description(""));
    AddSetting(tool, "--size", "HEIGHTxWIDTH",
               "For a model that takes images of any size");
    AddSetting(tool, "--input", "PATH",
               "The suite's inputs [those of --calibration]");
    AddSetting(tool, "--labels", "FILE", "Their classes, for accuracy");
    AddSetting(tool, "--out", "DIR",
               "Where to write [the model's name and -forms]");
    AddPython(tool);
  }

  void AddMnist() {
    CLI::App& tool = Add(
        "mnist",
        "Train a small network on IDX files, and convert it for each back end");
    CLI::Option* data =
        AddSetting(tool, "DATA", "DIR",
                   "A folder with MNIST's files under their usual names");
    CLI::Option* images = AddSetting(tool, "--images", "FILE",
                                     "In its place, the images to train on");
    CLI::Option* labels = AddSetting(tool, "--labels", "FILE", "Their labels");
    CLI::Option* test_images =
        AddSetting(tool, "--test-images", "FILE",
                   "The images to test on [a fifth of the others, held out]");
    CLI::Option* test_labels =
        AddSetting(tool, "--test-labels", "FILE", "Their labels");
    images->excludes(data)->needs(labels);
    labels->needs(images);
    test_images->needs(images, test_labels);
    test_labels->needs(test_images);
    AddSetting(tool, "--epochs", "N", "Passes over the images", "3")
        ->check(CLI::Range(1, 1000).description(""));
    AddSetting(tool, "--seed", "N", "Of the first weights and the order", "1")
        ->check(CLI::Range(0, 1'000'000'000).description(""));
    AddSetting(tool, "--out", "DIR", "Where to write", "mnist-forms");
    AddPython(tool);
  }

  void AddMatmul() {
    CLI::App& tool = Add("matmul",
                         "Make an int8 matrix product that an Edge TPU can "
                         "run, with a suite beside native matmul");
    cli::AddOption(tool, "-n,--n", "N", sizes_,
                   "Rows and columns; several are joined by commas [256]")
        ->delimiter(',')
        ->check(CLI::Range(2, 8192).description(""));
    AddSetting(tool, "--out", "DIR", "Where to write", "matmul-forms");
    AddPython(tool);
  }

  void AddFetch() {
    CLI::App& command =
        Add("fetch", "Download every file of the suite `vision`");
    cli::AddOption(command, "--out", "DIR", out_,
                   "Where to put them [the lab's cache]");
    cli::AddOption(command, "--models", "DIR", source_,
                   "A folder or a mirror's address to take them from "
                   "[$BOARDBENCH_MODELS, else the publishers]");
  }

  void AddWheels() {
    CLI::App& command =
        Add("wheels", "Download a runtime's wheels, for `deploy --wheels`");
    cli::AddOption(command, "RUNTIME",
                   absl::StrJoin(inference::InstallableRuntimes(), "|"),
                   wheels_.runtime,
                   absl::StrJoin(inference::InstallableRuntimes(), " or "))
        ->check(CLI::IsMember(inference::InstallableRuntimes()).description(""))
        ->required();
    cli::AddOption(command, "--python-version", "3.N", wheels_.python_version,
                   "The board's Python")
        ->required();
    cli::AddOption(command, "--glibc", "2.N", wheels_.glibc,
                   "The board's glibc")
        ->required();
    cli::AddOption(command, "--arch", "aarch64|x86_64", wheels_.architecture,
                   "The board's processor [aarch64]")
        ->check(CLI::IsMember({"aarch64", "x86_64"}).description(""));
    command.add_flag("--edgetpu", wheels_.edge_tpu, "The board has libedgetpu");
    cli::AddOption(command, "--wheels", "DIR", wheels_.from,
                   "Choose among these [pip's index]");
    cli::AddOption(command, "--out", "DIR", wheels_.out, "Where to put them")
        ->required();
  }

  CLI::App* models_ = nullptr;
  std::map<std::string, std::map<std::string, std::string>> tools_;
  std::vector<int> sizes_ = {256};
  std::string python_;
  std::string source_;
  std::string out_;
  deploy::WheelsOptions wheels_;
};

const bool kModelsCommand = cli::RegisterCommand<ModelsCommand>(
    140, "models", "Make or fetch models in the form that each back end needs");

}  // namespace
}  // namespace boardbench::commands
