#include "reports/render/document/shape.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace boardbench::document {
namespace {

std::string Quoted(std::string_view text) {
  return absl::StrCat("\"", json::JsonEscaped(text, /*ascii=*/true), "\"");
}

std::string QuotedList(const std::vector<std::string>& words) {
  return absl::StrCat("[\"", absl::StrJoin(words, "\", \""), "\"]");
}

// Each starts with a comma.
std::string MembersFrom(Notes notes) {
  std::string members;
  for (const Note& note : notes) {
    if (note.kind == Note::kRule) absl::StrAppend(&members, ", ", note.text);
    if (note.kind == Note::kAbout)
      absl::StrAppend(&members, R"(, "description": )", Quoted(note.text));
  }
  return members;
}

}  // namespace

Note OneOf(const char* words) {
  return Note(Note::kRule,
              R"("enum": )" + QuotedList(absl::StrSplit(words, ' ')));
}

AnyShape::AnyShape(std::string name, Notes notes)
    : name_(std::move(name)),
      schema_(R"("type": "object")" + MembersFrom(notes)) {}

void AnyShape::Add(Entry entry, Notes notes) {
  entry.schema += MembersFrom(notes);
  for (const Note& note : notes) {
    entry.required |= note.kind == Note::kRequired;
    entry.unless_empty |= note.kind == Note::kUnlessEmpty;
    entry.stored |= note.kind == Note::kStored;
  }
  entries_.push_back(std::move(entry));
}

void AnyShape::WriteKeys(const model::Report& report, const void* subject,
                         json::JsonWriter& json) const {
  for (const Entry& entry : entries_) entry.write(entry, report, subject, json);
}

std::vector<AnyShape::Entry> AnyShape::AllEntries() const {
  std::vector<Entry> all;
  for (const Entry& entry : entries_) {
    if (!entry.name.empty()) {
      all.push_back(entry);
    } else if (entry.inner != nullptr) {
      for (Entry& own : entry.inner->AllEntries())
        all.emplace_back(std::move(own)).required &= entry.required;
    }
  }
  return all;
}

std::vector<std::string> AnyShape::StoredKeyNames() const {
  std::vector<std::string> names;
  for (const Entry& entry : AllEntries()) {
    if (entry.stored) names.push_back(entry.name);
  }
  return names;
}

std::string AnyShape::ListOf(const std::string& item) {
  return absl::StrCat(R"("type": "array", "items": {)", item, "}");
}

std::string AnyShape::MapOf(const std::string& item) {
  return absl::StrCat(R"("type": "object", "additionalProperties": {)", item,
                      "}");
}

std::string AnyShape::MessageOf(const google::protobuf::Descriptor& message) {
  if (&message == google::protobuf::Struct::descriptor())
    return R"("type": "object")";
  return absl::StrCat(R"("type": "object", "title": ")", message.name(), " in ",
                      message.file()->name(), "\"");
}

std::string AnyShape::Reference() const {
  return absl::StrCat(R"("$ref": "#/$defs/)", name_, "\"");
}

std::string AnyShape::Members(const std::string& indent) const {
  std::vector<std::string> names;
  std::vector<std::string> required;
  // Shapes that stand in for each other may give one name different types.
  std::map<std::string, std::vector<std::string>> types;
  for (const Entry& entry : AllEntries()) {
    std::vector<std::string>& own = types[entry.name];
    if (own.empty()) names.push_back(entry.name);
    if (std::ranges::count(own, entry.schema) == 0) own.push_back(entry.schema);
    if (entry.required) required.push_back(entry.name);
  }
  std::string text = schema_;
  if (!required.empty())
    absl::StrAppend(&text, R"(, "required": )", QuotedList(required));
  text += R"(, "properties": {)";
  for (const std::string& name : names) {
    const std::string type = "{" + absl::StrJoin(types[name], "}, {") + "}";
    absl::StrAppend(
        &text, name == names.front() ? "\n  " : ",\n  ", indent, Quoted(name),
        ": ", types[name].size() == 1 ? type : R"({"anyOf": [)" + type + "]}");
  }
  return text + "}";
}

void AnyShape::GatherNested(std::vector<const AnyShape*>& found) const {
  for (const Entry& entry : AllEntries()) {
    if (entry.inner == nullptr ||
        std::ranges::any_of(found, [&](const AnyShape* shape) {
          return shape->name_ == entry.inner->name_;
        }))
      continue;
    found.push_back(entry.inner.get());
    entry.inner->GatherNested(found);
  }
}

std::string AnyShape::Schema(const std::string& title) const {
  std::vector<const AnyShape*> nested;
  GatherNested(nested);
  std::string text = absl::StrCat(
      "{\n  \"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n",
      "  \"title\": ", Quoted(title), ",\n  ", Members("  "),
      ",\n  \"$defs\": {");
  for (const AnyShape* shape : nested) {
    absl::StrAppend(&text, shape == nested.front() ? "\n    " : ",\n    ",
                    Quoted(shape->name_), ": {", shape->Members("    "), "}");
  }
  return text + "\n  }\n}\n";
}

}  // namespace boardbench::document
