// The formats that a report can be written in.
#ifndef BOARDBENCH_REPORTS_RENDER_FORMATS_H_
#define BOARDBENCH_REPORTS_RENDER_FORMATS_H_

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "reports/model/report.h"

namespace boardbench::render {

// Takes a document piece by piece, so that a large one is never held whole.
using Sink = std::function<void(std::string_view piece)>;

// Takes one whole file of several. Its name has no folder in it.
using FileSink =
    std::function<void(const std::string& name, std::string_view contents)>;

// Near a file's end, and followed by the SHA-256 of all that is before it.
inline constexpr char kSealStart[] = "<!-- boardbench sha256 ";

struct Format {
  using Renderer = std::string (*)(const model::Report&);
  using Writer = void (*)(const model::Report&, const Sink&);
  using FolderWriter = void (*)(const model::Report&, const FileSink&);

  bool is_folder() const {
    return std::holds_alternative<FolderWriter>(writer);
  }

  // A folder's files come one after another.
  void Write(const model::Report& report, const Sink& sink) const;
  std::string render(const model::Report& report) const;

  // The format must be a folder.
  void WriteFiles(const model::Report& report, const FileSink& sink) const {
    std::get<FolderWriter>(writer)(report, sink);
  }

  std::string name;
  std::variant<Renderer, Writer, FolderWriter> writer;
  // A regular expression for a whole file of this format, from any release,
  // with its middle left out. It tells such a file from one of the user's own.
  std::string outline;
};

// By name.
const std::vector<Format>& Formats();

// The error suggests the nearest name.
absl::StatusOr<const Format*> FindFormat(const std::string& name);

// A format's file calls this to initialise a variable, before main().
bool RegisterFormat(Format format);

}  // namespace boardbench::render

#endif  // BOARDBENCH_REPORTS_RENDER_FORMATS_H_
