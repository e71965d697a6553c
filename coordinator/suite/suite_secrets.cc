#include "coordinator/suite/suite_secrets.h"

#include <re2/re2.h>

#include <cstdlib>
#include <map>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "coordinator/suite/concealer.h"
#include "workloads/command/rules.h"

namespace boardbench::suite {
namespace {

constexpr size_t kMostSecrets = 1000;

// Text or a whole number in the suite, and what is to stand there.
struct Slot {
  const toml::node* node;
  std::string was;
  std::string now;
};

using Replacements = std::map<const toml::node*, std::string>;

class Slots {
 public:
  enum class Points { kAll, kFirst };

  Slots(Concealer& concealer, Points points)
      : concealer_(concealer), points_(points) {}

  void AddCase(const toml::table& table) {
    ForEachEntry(table.get("params"),
                 [&](const std::string& name, const auto&) {
                   concealer_.NoteParam(name);
                 });
    for (const char* role : command::kCommandParams) {
      if (const toml::node* words = table.get(role)) AddArguments(*words);
    }
    AddEntries(table.get("env"), &Concealer::InVariable);
    AddEntries(table.get("params"), &Concealer::InParam);
  }

  Replacements Changes() const {
    Replacements changes;
    for (const Slot& slot : slots_) {
      std::string now = concealer_.WhereverKnown(slot.now);
      if (now != slot.was) changes[slot.node] = std::move(now);
    }
    return changes;
  }

 private:
  static std::string TextOf(const toml::node& node) {
    return node.is_integer() ? absl::StrCat(node.as_integer()->get())
                             : node.value_or(std::string());
  }

  std::vector<const toml::node*> Swept(const toml::node& node) const {
    std::vector<const toml::node*> items = config::TomlFile::Items(node);
    if (points_ == Points::kFirst && items.size() > 1) items.resize(1);
    return items;
  }

  // A list of tables sweeps, and so does an entry that is a list.
  template <typename Visit>
  void ForEachEntry(const toml::node* tables, const Visit& visit) const {
    if (tables == nullptr) return;
    for (const toml::node* table : Swept(*tables)) {
      if (!table->is_table()) continue;
      for (const auto& [key, values] : *table->as_table()) {
        for (const toml::node* value : Swept(values))
          visit(std::string(key.str()), *value);
      }
    }
  }

  void AddEntries(const toml::node* tables,
                  std::string (Concealer::*conceal)(const std::string&,
                                                    std::string_view)) {
    ForEachEntry(tables, [&](const std::string& name, const toml::node& value) {
      const std::string text = TextOf(value);
      slots_.push_back({&value, text, (concealer_.*conceal)(name, text)});
    });
  }

  void AddArguments(const toml::node& list) {
    const std::vector<const toml::node*> items = config::TomlFile::Items(list);
    std::vector<std::string> words;
    words.reserve(items.size());
    for (const toml::node* item : items) words.push_back(TextOf(*item));
    for (const toml::node* item : Swept(list)) {
      if (item->is_array()) AddArguments(*item);
    }
    const std::vector<std::string> concealed = concealer_.InArguments(words);
    for (size_t i = 0; i < items.size(); ++i)
      slots_.push_back({items[i], words[i], concealed[i]});
  }

  Concealer& concealer_;
  Points points_;
  std::vector<Slot> slots_;
};

// All that the cases list under `key`.
std::vector<std::string> Listed(const std::vector<const toml::table*>& tables,
                                const char* key) {
  std::vector<std::string> names;
  for (const toml::table* table : tables) {
    if (!table->contains(key)) continue;
    for (const toml::node* list : config::TomlFile::Items(*table->get(key))) {
      for (const toml::node* name : config::TomlFile::Items(*list))
        names.push_back(name->value_or(std::string()));
    }
  }
  return names;
}

// A mark that is there already keeps its name from every secret found now.
Secrets MarkedIn(re2::StringPiece text) {
  static const RE2* const mark = new RE2(R"(\{secret:(\w+)\})");
  Secrets marked;
  for (std::string name; RE2::FindAndConsume(&text, *mark, &name);)
    marked.try_emplace(name);
  return marked;
}

Concealer ConcealerFor(const std::vector<const toml::table*>& tables,
                       Secrets declared, const os::Path& directory) {
  for (const std::string& name : Listed(tables, "secrets")) {
    const char* value = std::getenv(name.c_str());
    // One that is not set keeps its name from the others all the same.
    declared[name] = value == nullptr ? "" : value;
  }
  Concealer concealer(directory, declared);
  for (const std::string& name : Listed(tables, "not_secret"))
    concealer.NoteNotSecret(name);
  for (const toml::table* table : tables) {
    const auto repeats_in = [&](Slots::Points points) {
      Concealer alone(directory, {});
      Slots(alone, points).AddCase(*table);
      return alone.repeats();
    };
    std::map<std::string, int> in_one_point = repeats_in(Slots::Points::kFirst);
    for (const auto& [name, count] : repeats_in(Slots::Points::kAll)) {
      if (count > in_one_point[name]) concealer.NoteSwept(name);
    }
  }
  return concealer;
}

// With as many line ends as `token` had, where TOML passes over them.
std::string Literal(const std::string& text, std::string_view token) {
  std::string quoted = config::TomlFile::Quote(text);
  const auto breaks = absl::c_count(token, '\n');
  if (breaks == 0) return quoted;
  return absl::StrCat("\"\"", quoted.substr(0, quoted.size() - 1), "\\",
                      std::string(breaks, '\n'), "\"\"\"");
}

// Comments may hold an old secret, which no case needs.
std::string Rewrite(const std::string& text, const Replacements& replacements,
                    Concealer for_comments) {
  std::map<toml::source_position, std::string> changes;
  for (const auto& [node, now] : replacements)
    changes[node->source().begin] = now;
  static const RE2* const lexeme = new RE2(
      R"re((?s)("""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\n]*|[\w+-]+|.))re");
  std::string rewritten;
  toml::source_position place{1, 1};
  re2::StringPiece rest(text);
  for (re2::StringPiece piece; RE2::Consume(&rest, *lexeme, &piece);) {
    const std::string_view token(piece.data(), piece.size());
    if (const auto change = changes.find(place); change != changes.end()) {
      rewritten += Literal(change->second, token);
    } else if (token.starts_with('#')) {
      rewritten += for_comments.WhereverKnown(for_comments.InText(token));
    } else {
      rewritten += token;
    }
    config::Advance(token, place);
  }
  return rewritten;
}

// Within a list or a table.
void ReplaceInside(toml::node& node, Replacements& changes) {
  const auto visit = [&](toml::node& item, const auto& put) {
    const auto change = changes.extract(&item);
    if (change.empty()) return ReplaceInside(item, changes);
    // Text keeps its node, and so its place in the order.
    item.is_string() ? void(*item.as_string() = change.mapped())
                     : void(put(change.mapped()));
  };
  if (toml::array* list = node.as_array()) {
    for (auto item = list->begin(); item != list->end(); ++item)
      visit(*item, [&](const std::string& now) { list->replace(item, now); });
  } else if (toml::table* table = node.as_table()) {
    for (auto entry = table->begin(); entry != table->end(); ++entry) {
      visit(entry->second, [&](const std::string& now) {
        table->insert_or_assign(entry->first, now);
      });
    }
  }
}

struct SecretsFound {
  Concealer concealer;
  Replacements changes;
  Secrets secrets;
};

// `text` has the marks that are in the document already.
absl::StatusOr<SecretsFound> FindInSuite(const config::TomlFile& file,
                                         const std::string& text,
                                         const os::Path& directory) {
  ASSIGN_OR_RETURN(const auto tables, file.Tables("case"));
  Concealer concealer = ConcealerFor(tables, MarkedIn(text), directory);
  Slots slots(concealer, Slots::Points::kAll);
  for (const toml::table* table : tables) {
    slots.AddCase(*table);
    if (concealer.secrets().size() <= kMostSecrets) continue;
    return file.Error(
        *table,
        absl::StrCat("the suite has more than the limit of ", kMostSecrets,
                     " values that are secrets by their name; list "
                     "those that are none in `not_secret`"));
  }
  SecretsFound found{concealer, slots.Changes(), concealer.secrets()};
  std::erase_if(found.secrets,
                [](const auto& entry) { return entry.second.empty(); });
  return found;
}

}  // namespace

absl::StatusOr<ConcealedSuite> ConcealSuite(const config::TomlFile& file,
                                            const os::Path& directory) {
  ASSIGN_OR_RETURN(const SecretsFound found,
                   FindInSuite(file, file.text(), directory));
  ConcealedSuite suite{file.text(), found.secrets};
  if (!found.changes.empty() || absl::StrContains(suite.text, '#'))
    suite.text = Rewrite(suite.text, found.changes, found.concealer);
  return suite;
}

absl::StatusOr<Secrets> ConcealInPlace(config::TomlFile& file,
                                       const os::Path& directory) {
  ASSIGN_OR_RETURN(SecretsFound found,
                   FindInSuite(file, file.Literal(file.root()), directory));
  ReplaceInside(file.root(), found.changes);
  return found.secrets;
}

}  // namespace boardbench::suite
