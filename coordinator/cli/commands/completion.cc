// The shells' completions, made from the parser's commands and options.
#include <set>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "coordinator/cli/commands/help.h"
#include "coordinator/lab/lab.h"
#include "coordinator/suite/suite_source.h"

namespace boardbench::commands {
namespace {

// Where the words before the cursor have led.
struct Place {
  const CLI::App* command;
  // The option that awaits its value.
  const CLI::Option* option = nullptr;
  size_t arguments = 0;
  std::string lab;
};

const CLI::Option* NextArgument(const Place& place) {
  size_t index = 0;
  for (const CLI::Option* option : place.command->get_options()) {
    if (option->get_positional() &&
        (option->get_items_expected_max() > 1 || index++ == place.arguments))
      return option;
  }
  return nullptr;
}

void Advance(Place& place, const std::string& word) {
  if (place.option != nullptr) {
    if (place.option->get_name() == "--lab") place.lab = word;
    place.option = nullptr;
  } else if (word.starts_with('-')) {
    const size_t equals = word.find('=');
    const CLI::Option* option =
        place.command->get_option_no_throw(word.substr(0, equals));
    if (option == nullptr || option->get_items_expected_max() == 0) return;
    place.option = option;
    if (equals != std::string::npos) Advance(place, word.substr(equals + 1));
  } else {
    const auto named = place.command->get_subcommands(
        [&](const CLI::App* command) { return command->get_name() == word; });
    if (named.empty()) {
      ++place.arguments;
    } else {
      place.command = named.front();
    }
  }
}

std::set<std::string> FleetWords(const std::string& chosen_lab,
                                 bool with_tags) {
  std::set<std::string> words;
  const absl::StatusOr<lab::Lab> lab = lab::Lab::Locate(chosen_lab);
  if (!lab.ok()) return words;
  for (const fleet::Device& device :
       lab->LoadFleet().value_or(std::vector<fleet::Device>())) {
    words.insert(device.name);
    if (with_tags) words.insert(device.tags.begin(), device.tags.end());
  }
  return words;
}

class Offer {
 public:
  explicit Offer(std::string typed) : typed_(std::move(typed)) {}

  void Word(const std::string& word, const std::string& help = "") {
    if (word.starts_with(typed_))
      absl::StrAppend(&text_, Printable(word), "\t", help, "\n");
  }

  void Values(const CLI::Option& option, const std::string& lab) {
    const std::string kind =
        option.get_positional() ? option.get_name() : option.get_type_name();
    if (kind == "SELECTOR" || kind == "DEVICE" || kind == "HOST") {
      const std::string before = typed_.substr(0, typed_.rfind(',') + 1);
      for (const std::string& word : FleetWords(lab, kind == "SELECTOR"))
        Word(before + word);
    } else if (absl::StrContains(kind, '|')) {
      for (const absl::string_view choice : absl::StrSplit(kind, '|'))
        Word(std::string(choice));
    } else if (kind == "SUITE") {
      for (const std::string& name : suite::BuiltInSuites()) Word(name);
    } else if (kind == "RUN") {
      Word("latest");
    }
    if (kind == "HOST") text_ += ":hosts\n";
    if (kind == "DIR" || kind == "DATA") text_ += ":folders\n";
    if (kind == "FILE" || kind == "PATH" || kind == "SUITE" ||
        kind == "MODEL" || kind == "GGUF")
      text_ += ":files\n";
  }

  const std::string& text() const { return text_; }

 private:
  std::string typed_;
  std::string text_;
};

}  // namespace

std::string Completions(const CLI::App& program,
                        const std::vector<std::string>& words) {
  Place place{.command = &program};
  for (size_t i = 0; i + 1 < words.size(); ++i) Advance(place, words[i]);
  const std::string typed = words.empty() ? "" : words.back();
  Offer offer(typed);
  const CLI::Option* awaited =
      place.option != nullptr ? place.option : NextArgument(place);
  if (place.option == nullptr &&
      (typed.starts_with('-') ||
       (awaited == nullptr && place.command->get_subcommands({}).empty()))) {
    for (const CLI::Option* option : place.command->get_options()) {
      if (option->get_positional()) continue;
      for (const std::string& name : NamesOf(*option))
        offer.Word(name, option->get_description());
    }
  } else if (awaited != nullptr) {
    offer.Values(*awaited, place.lab);
  } else {
    for (const CLI::App* command : place.command->get_subcommands({}))
      offer.Word(command->get_name(), command->get_description());
  }
  return offer.text();
}

}  // namespace boardbench::commands
