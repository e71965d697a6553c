#include "coordinator/suite/file_selection.h"

#include <re2/re2.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/command/rules.h"

namespace boardbench::suite {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFiles = 5000;

absl::Status Outside(const std::string& name) {
  return absl::InvalidArgumentError(absl::StrCat(
      "the file \"", name,
      "\" would lie outside the scratch folder; give it a name inside, as in "
      "files = [{ from = \"",
      name, "\", to = \"",
      os::Path(command::PlainName(name)).filename().string(), "\" }]"));
}

// A link to a folder above itself would never end.
bool LeadsBackUp(const os::Path& link) {
  std::error_code ignored;
  for (os::Path above = link.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (fs::equivalent(link, above, ignored)) return true;
  }
  return false;
}

class FileSelector {
 public:
  FileSelector(os::Path directory, CredentialFiles& credentials)
      : directory_(std::move(directory)), credentials_(credentials) {}

  absl::StatusOr<FileSelection> For(const catalog::Params& params) && {
    for (const catalog::ParamValue& item :
         params.Find("files").list_value().values()) {
      const catalog::Params keys(item.struct_value());
      RETURN_IF_ERROR(item.has_string_value()
                          ? SelectListed(item.string_value())
                          : SelectRenamed(keys.Text("from"), keys.Text("to")));
    }
    for (const char* role : command::kCommandParams) {
      if (params.Has("files")) break;
      for (const std::string& name :
           NamedFiles(params.Texts(role), directory_)) {
        RETURN_IF_ERROR(Select(directory_ / name, name, /*by_name=*/true));
      }
    }
    for (const char* role : command::kCommandParams) {
      for (const std::string& word : params.Texts(role)) {
        NoteIfLocal(word);
        // Those two may make an environment of their own under that name.
        if (!params.Has("setup") && !params.Has("prepare"))
          NoteIfLocalInShell(word);
      }
    }
    for (const auto& [name, source] : chosen_.files)
      chosen_.withheld.erase(source.lexically_proximate(directory_));
    return std::move(chosen_);
  }

 private:
  absl::Status Absent(const std::string& name) const {
    return absl::NotFoundError(absl::StrCat(
        "files: there is no ", command::PlainName(directory_ / name),
        "; paths are relative to the suite file, or without one to the working "
        "folder"));
  }

  absl::Status SelectRenamed(const std::string& from, const std::string& to) {
    if (!os::Exists(directory_ / from)) return Absent(from);
    return Select(directory_ / from, command::PlainName(to), /*by_name=*/true);
  }

  absl::Status SelectListed(const std::string& listed) {
    const std::string name = command::PlainName(listed);
    if (name != "." && !command::IsScratchName(name)) return Outside(listed);
    if (os::Exists(directory_ / name))
      return Select(directory_ / name, name, /*by_name=*/true);
    const std::vector<std::string> names =
        command::PathsMatching(directory_, name);
    if (names.empty()) return Absent(name);
    for (const std::string& match : names) {
      if (match == kOutputsFolder) continue;
      RETURN_IF_ERROR(Select(directory_ / match, match, /*by_name=*/false));
    }
    return absl::OkStatus();
  }

  // Absent too if the whole environment is sent.
  std::optional<std::string> LocalPathOf(const std::string& word) const {
    if (os::Path(word).is_absolute()) return std::nullopt;
    const std::optional<os::Path> mark = EnvironmentOf(directory_ / word);
    if (!mark || chosen_.files.contains(
                     command::PlainName(mark->lexically_proximate(directory_))))
      return std::nullopt;
    std::error_code ignored;
    return ValidUtf8(fs::absolute(directory_ / word, ignored).native());
  }

  void NoteIfLocal(const std::string& word) {
    const std::optional<std::string> path = LocalPathOf(word);
    if (!path) return;
    chosen_.files.erase(command::PlainName(word));
    chosen_.local_programs[word] = *path;
  }

  // As in ". .venv/bin/activate && python job.py".
  void NoteIfLocalInShell(const std::string& line) {
    static const RE2* const program =
        new RE2(R"((^|[\s;&|(])([\w./-]+/bin/[\w.-]+))");
    if (!absl::StrContains(line, ' ') || absl::StrContains(line, "-m venv"))
      return;
    std::map<std::string, std::string> changes;
    re2::StringPiece rest(line);
    for (std::string lead, word;
         RE2::FindAndConsume(&rest, *program, &lead, &word);) {
      if (const auto path = LocalPathOf(word))
        changes[lead + word] = absl::StrCat(
            lead, "'", absl::StrReplaceAll(*path, {{"'", R"('\'')"}}), "'");
    }
    if (!changes.empty())
      chosen_.local_programs[line] = absl::StrReplaceAll(line, changes);
  }

  absl::Status Select(const os::Path& source, const std::string& name,
                      bool by_name) {
    std::error_code error;
    const bool is_folder = fs::is_directory(source, error);
    if (!command::IsScratchName(name) && !(is_folder && name == "."))
      return Outside(name);
    if (ValidUtf8(name) != name) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the name of ", source.string(), " is not UTF-8; rename it"));
    }
    if (chosen_.files.size() + chosen_.empty_folders.size() >= kMostFiles) {
      return absl::InvalidArgumentError(absl::StrCat(
          "with ", command::PlainName(source), " the case has more than ",
          kMostFiles,
          " files; list fewer in `files`, or send an archive and unpack it in "
          "`setup`"));
    }
    if (!is_folder) {
      const os::Path plain = command::PlainName(source);
      if (!by_name &&
          credentials_.Contains(plain.lexically_proximate(directory_))) {
        chosen_.withheld.insert(plain.lexically_proximate(directory_));
        return absl::OkStatus();
      }
      if (chosen_.files.try_emplace(name, plain).first->second == plain) {
        return absl::OkStatus();
      }
      return absl::InvalidArgumentError(absl::StrCat(
          "two files would both be called ", name, "; give one another name"));
    }
    fs::directory_iterator entry(source, error);
    if (!error && entry == fs::end(entry) && name != ".")
      chosen_.empty_folders.insert(name);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
      const os::Path& child = entry->path();
      std::error_code broken;
      if (child.filename() == ".git" || child.filename() == "__pycache__" ||
          child.filename() == kOutputsFolder ||
          !(entry->is_regular_file(broken) ||
            (entry->is_directory(broken) && !LeadsBackUp(child)))) {
        continue;
      }
      RETURN_IF_ERROR(Select(child, command::PlainName(name / child.filename()),
                             /*by_name=*/false));
    }
    if (!error) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", source.string(), ": ", error.message()));
  }

  const os::Path directory_;
  CredentialFiles& credentials_;
  FileSelection chosen_;
};

}  // namespace

std::string PathInArgument(const std::string& argument) {
  if (!argument.starts_with('-')) return argument;
  const size_t equals = argument.find('=');
  return equals == std::string::npos ? "" : argument.substr(equals + 1);
}

std::vector<std::string> NamedFiles(const std::vector<std::string>& arguments,
                                    const os::Path& directory) {
  std::vector<std::string> names;
  for (const std::string& argument : arguments) {
    const std::string name = command::PlainName(PathInArgument(argument));
    std::error_code ignored;
    const fs::file_status status = fs::status(directory / name, ignored);
    // A folder that happens to bear the program's name is not meant.
    const bool is_program = &argument == &arguments.front();
    if (command::IsScratchName(name) && !absl::c_linear_search(names, name) &&
        (fs::is_regular_file(status) ||
         (fs::is_directory(status) && !is_program))) {
      names.push_back(name);
    }
  }
  return names;
}

std::optional<os::Path> EnvironmentOf(const os::Path& program) {
  const os::Path plain = program.lexically_normal();
  if (plain.parent_path().filename() != "bin" || !os::Exists(plain))
    return std::nullopt;
  for (const char* name : {"pyvenv.cfg", "conda-meta/history"}) {
    const os::Path mark = plain.parent_path().parent_path() / name;
    if (os::Exists(mark)) return mark;
  }
  return std::nullopt;
}

absl::StatusOr<FileSelection> SelectFiles(const catalog::Params& params,
                                          const os::Path& directory,
                                          CredentialFiles& credentials) {
  return FileSelector(directory.lexically_normal(), credentials).For(params);
}

}  // namespace boardbench::suite
