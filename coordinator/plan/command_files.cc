#include "coordinator/plan/command_files.h"

#include <glob.h>

#include <filesystem>
#include <system_error>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "workloads/catalog/params.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFiles = 5000;

// "./data/" gives "data", and "" gives ".".
std::string PlainName(const Path& path) {
  const std::string name = path.lexically_normal();
  return name.empty() ? "." : std::string(absl::StripSuffix(name, "/"));
}

// Relative to `directory`.
std::vector<std::string> Matches(const Path& directory,
                                 const std::string& pattern) {
  const std::string prefix = (directory / "").string();
  const std::string escaped = absl::StrReplaceAll(
      prefix, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
  glob_t found{};
  glob((escaped + pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> names;
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    names.push_back(Path(found.gl_pathv[i]).lexically_relative(directory));
  }
  globfree(&found);
  return names;
}

absl::Status Outside(const std::string& name) {
  return absl::InvalidArgumentError(absl::StrCat(
      "the file \"", name,
      "\" would lie outside the scratch folder; give it a name inside, as in "
      "files = [{ from = \"",
      name, "\", to = \"", Path(PlainName(name)).filename().string(), "\" }]"));
}

// A link to a folder above itself would never end.
bool LeadsBackUp(const Path& link) {
  std::error_code ignored;
  for (Path above = link.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (fs::equivalent(link, above, ignored)) return true;
  }
  return false;
}

}  // namespace

std::string PathInArgument(const std::string& argument) {
  if (!argument.starts_with('-')) return argument;
  const size_t equals = argument.find('=');
  return equals == std::string::npos ? "" : argument.substr(equals + 1);
}

std::vector<std::string> NamedFiles(const std::vector<std::string>& arguments,
                                    const Path& directory) {
  std::vector<std::string> names;
  for (const std::string& argument : arguments) {
    const std::string name = PlainName(PathInArgument(argument));
    std::error_code ignored;
    const fs::file_status status = fs::status(directory / name, ignored);
    // A folder that happens to bear the program's name is not meant.
    const bool is_program = &argument == &arguments.front();
    if (IsScratchName(name) && !absl::c_linear_search(names, name) &&
        (fs::is_regular_file(status) ||
         (fs::is_directory(status) && !is_program))) {
      names.push_back(name);
    }
  }
  return names;
}

absl::Status CommandFiles::Attach(v1::Case& job_case) {
  const Params params(job_case.params());
  Selection chosen;
  for (const ParamValue& item : params.Find("files").list_value().values()) {
    const Params keys(item.struct_value());
    RETURN_IF_ERROR(item.has_string_value()
                        ? SelectListed(item.string_value(), chosen)
                        : Select(directory_ / keys.Text("from"),
                                 PlainName(keys.Text("to")), chosen));
  }
  for (const char* role : kCommandParams) {
    if (params.Has("files")) break;
    for (const std::string& name : NamedFiles(params.Texts(role), directory_)) {
      RETURN_IF_ERROR(Select(directory_ / name, name, chosen));
    }
  }
  return Send(chosen, job_case);
}

absl::Status CommandFiles::SelectListed(const std::string& listed,
                                        Selection& chosen) const {
  const std::string name = PlainName(listed);
  if (name != "." && !IsScratchName(name)) return Outside(listed);
  std::vector<std::string> names = {name};
  if (!Exists(directory_ / name)) names = Matches(directory_, name);
  if (names.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("files: there is no ", PlainName(directory_ / name),
                     "; paths are relative to the suite file"));
  }
  for (const std::string& match : names) {
    RETURN_IF_ERROR(Select(directory_ / match, match, chosen));
  }
  return absl::OkStatus();
}

absl::Status CommandFiles::Select(const Path& source, const std::string& name,
                                  Selection& chosen) {
  std::error_code error;
  const bool is_folder = fs::is_directory(source, error);
  if (!IsScratchName(name) && !(is_folder && name == ".")) return Outside(name);
  if (ValidUtf8(name) != name) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the name of ", source.string(), " is not UTF-8; rename it"));
  }
  if (chosen.files.size() + chosen.empty_folders.size() >= kMostFiles) {
    return absl::InvalidArgumentError(absl::StrCat(
        "with ", PlainName(source), " the case has more than ", kMostFiles,
        " files; list fewer in `files`, or send an archive and unpack it in "
        "`setup`"));
  }
  if (!is_folder) {
    const Path plain = PlainName(source);
    if (chosen.files.try_emplace(name, plain).first->second == plain) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "two files would both be called ", name, "; give one another name"));
  }
  fs::directory_iterator entry(source, error);
  if (!error && entry == fs::end(entry) && name != ".")
    chosen.empty_folders.insert(name);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    const Path& child = entry->path();
    std::error_code broken;
    if (child.filename() == ".git" || child.filename() == "__pycache__" ||
        !(entry->is_regular_file(broken) ||
          (entry->is_directory(broken) && !LeadsBackUp(child)))) {
      continue;
    }
    RETURN_IF_ERROR(Select(child, PlainName(name / child.filename()), chosen));
  }
  if (!error) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read ", source.string(), ": ", error.message()));
}

absl::Status CommandFiles::Send(const Selection& chosen, v1::Case& job_case) {
  // A program that came through Windows or an archive has lost its mode.
  std::set<std::string> programs;
  for (const char* role : kCommandParams) {
    const std::vector<std::string> words =
        Params(job_case.params()).Texts(role);
    if (!words.empty()) programs.insert(PlainName(words.front()));
  }
  std::vector<std::string> executables;
  for (const auto& [name, source] : chosen.files) {
    if (!read_.contains(source)) {
      ASSIGN_OR_RETURN(read_[source], AddFile(source, files_));
    }
    (*job_case.mutable_files())[name] = read_[source];
    std::error_code ignored;
    const fs::perms mode = fs::status(source, ignored).permissions();
    if (programs.contains(name) ||
        (mode & fs::perms::owner_exec) != fs::perms::none) {
      executables.push_back(name);
    }
  }
  auto& fields = *job_case.mutable_params()->mutable_fields();
  if (!executables.empty()) fields["executables"] = TextListValue(executables);
  if (!chosen.empty_folders.empty()) {
    fields["folders"] = TextListValue(
        {chosen.empty_folders.begin(), chosen.empty_folders.end()});
  }
  return absl::OkStatus();
}

}  // namespace boardbench
