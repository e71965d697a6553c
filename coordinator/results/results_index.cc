#include "coordinator/results/results_index.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "reports/render/document/results_document.h"

namespace boardbench::results {
namespace {

// A source as the library's stream, which gives zeros at its end.
class SourceStream {
 public:
  using Ch = char;

  explicit SourceStream(const JsonSource& source) : source_(source) {
    Refill();
  }

  char Peek() const { return piece_[next_]; }
  char Take() {
    const char byte = Peek();
    if (++next_ >= piece_.size()) Refill();
    return byte;
  }
  size_t Tell() const { return offset_ + next_; }

  bool ended() const { return piece_.empty(); }
  const absl::Status& status() const { return status_; }

  // The library needs these to compile, and calls them only to parse in place.
  char* PutBegin() { return nullptr; }
  void Put(char /*byte*/) {}
  size_t PutEnd(char* /*start*/) { return 0; }

 private:
  void Refill() {
    offset_ += piece_.size();
    next_ = 0;
    auto piece = source_.Read({offset_, 1 << 18});
    status_.Update(piece.status());
    piece_ = std::move(piece).value_or("");
  }

  const JsonSource& source_;
  std::string piece_;
  size_t offset_ = 0;
  size_t next_ = 0;
  absl::Status status_;
};

// Notes where things lie while the library reads through the file.
class Indexer
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Indexer> {
 public:
  using Size = rapidjson::SizeType;

  explicit Indexer(const JsonSource& source)
      : source_(source), stream_(source) {}

  absl::StatusOr<ResultsIndex> Index() {
    result_ = rapidjson::Reader().Parse<json::kJsonParseFlags>(stream_, *this);
    RETURN_IF_ERROR(stream_.status());
    RETURN_IF_ERROR(mistake_);
    if (result_.IsError() || !stream_.ended())
      return source_.ErrorAt(stream_.Tell(), SyntaxProblem());
    for (const char* key : {"schema", "run_id", "results"}) {
      if (members_.contains(key)) continue;
      return source_.ErrorAt(0, absl::StrCat("the file has no \"", key, "\""));
    }
    ASSIGN_OR_RETURN(index_.head, ReadHead());
    index_.runs_offset = members_["runs"].offset;
    return std::move(index_);
  }

  bool met_other_encoding() const {
    return result_.Code() == rapidjson::kParseErrorStringInvalidEncoding;
  }

  bool Default() { return Begin(rapidjson::kNullType) && End(); }
  bool StartObject() { return Begin(rapidjson::kObjectType); }
  bool StartArray() { return Begin(rapidjson::kArrayType); }
  bool EndObject(Size /*size*/) { return End(); }
  bool EndArray(Size /*size*/) { return End(); }

  bool Key(const char* start, Size size, bool /*copy*/) {
    if (depth_ == kInItem) item_key_.assign(start, size);
    if (depth_ == kInFile)
      members_[key_.assign(start, size)] = {stream_.Tell(), 0};
    return true;
  }

  bool String(const char* start, Size size, bool /*copy*/) {
    if (depth_ == kInItem && item_key_ == "device")
      device_.emplace(start, size);
    if (depth_ == kInItem && item_key_ == "case_id")
      case_id_.emplace(start, size);
    return Default();
  }

  bool RawNumber(const char* start, Size size, bool /*copy*/) {
    double number = 0;
    const bool is_our_schema = depth_ == kInFile && key_ == "schema" &&
                               absl::SimpleAtod({start, size}, &number) &&
                               number == document::kResultsSchema;
    return is_our_schema || Default();
  }

 private:
  static constexpr int kInFile = 1;
  static constexpr int kInList = 2;
  static constexpr int kInItem = 3;
  // Each level of a parameter takes three of the hundred that the store can
  // read.
  static constexpr int kDeepest = kInItem + 24;

  bool InIndexedList() const { return key_ == "results" || key_ == "devices"; }

  bool Begin(rapidjson::Type type) {
    const int depth = depth_++;
    if (depth > kInList) {
      return depth < kDeepest || type == rapidjson::kNullType ||
             Fail("this is nested too deeply");
    }
    if (depth == kInFile && key_ == "schema") {
      return Fail(absl::StrCat(
          "this boardbench reads \"schema\" ", document::kResultsSchema,
          ", so upgrade it if the file is from a newer one"));
    }
    if (depth > 0 && !InIndexedList()) return true;
    if (depth == kInFile)
      return type == rapidjson::kArrayType || Fail("expected a list");
    item_start_ = stream_.Tell() - 1;
    device_ = case_id_ = std::nullopt;
    return type == rapidjson::kObjectType || Fail("expected a JSON object");
  }

  bool End() {
    if (--depth_ == kInFile)
      members_[key_].size = stream_.Tell() - members_[key_].offset;
    if (depth_ != kInList || !InIndexedList()) return true;
    const ByteRange range = {item_start_, stream_.Tell() - item_start_};
    if (key_ == "devices") {
      index_.devices.push_back(range);
      return true;
    }
    if (!device_ || !case_id_) {
      mistake_ = source_.ErrorAt(
          item_start_, "a result needs a \"device\" and a \"case_id\"");
    } else if (!seen_.emplace(*device_, *case_id_).second) {
      mistake_ = source_.ErrorAt(
          item_start_, absl::StrCat("this is a second result of case ",
                                    *case_id_, " on ", *device_));
    } else {
      index_.results.push_back({*device_, *case_id_, range});
    }
    return mistake_.ok();
  }

  bool Fail(std::string_view problem) {
    mistake_ = source_.ErrorAt(stream_.Tell(), problem);
    return false;
  }

  std::string SyntaxProblem() const {
    if (stream_.ended())
      return stream_.Tell() == 0 ? "the file is empty"
                                 : "the file is cut short";
    if (stream_.Peek() == '\0') return "the file holds a zero byte";
    if (result_.Code() == rapidjson::kParseErrorNumberTooBig)
      return "a number is too large";
    if (depth_ > 0) {
      const absl::string_view why = rapidjson::GetParseError_En(result_.Code());
      return absl::StrCat("this is not valid JSON (",
                          absl::StripSuffix(why, "."), ")");
    }
    return result_.Code() == rapidjson::kParseErrorDocumentRootNotSingular
               ? "expected the end of the file"
               : "expected a JSON object";
  }

  absl::StatusOr<json::Json> ReadHead() const {
    std::string text;
    for (const auto& [key, range] : members_) {
      if (std::ranges::count(document::StoredKeysOfResults().run, key) == 0)
        continue;
      ASSIGN_OR_RETURN(const std::string rest, source_.Read(range));
      absl::StrAppend(&text, text.empty() ? "{\"" : ",\"", key, "\"", rest);
    }
    absl::StatusOr<json::Json> head = json::ParseJson(text + "}");
    if (head.ok()) return head;
    return source_.ErrorAt(0, StdView(head.status().message()));
  }

  const JsonSource& source_;
  SourceStream stream_;
  rapidjson::ParseResult result_;
  absl::Status mistake_;
  ResultsIndex index_;
  // From the end of each of the file's own keys to the end of its value.
  std::map<std::string, ByteRange> members_;
  std::set<std::pair<std::string, std::string>> seen_;

  int depth_ = 0;
  std::string key_;
  size_t item_start_ = 0;
  std::string item_key_;
  std::optional<std::string> device_;
  std::optional<std::string> case_id_;
};

}  // namespace

absl::StatusOr<ResultsIndex> IndexResults(JsonSource& source) {
  Indexer indexer(source);
  absl::StatusOr<ResultsIndex> index = indexer.Index();
  if (!indexer.met_other_encoding() || source.decoded()) return index;
  RETURN_IF_ERROR(source.Decode());
  return Indexer(source).Index();
}

}  // namespace boardbench::results
