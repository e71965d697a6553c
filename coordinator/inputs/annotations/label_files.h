// Finds the boxes or the masks that a case's `labels` names.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_LABEL_FILES_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_LABEL_FILES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/annotations/boxes.h"
#include "coordinator/inputs/annotations/mask.h"

namespace boardbench::annotations {

class LabelFiles {
 public:
  // Whether `path` is no file of classes. One text file could be either.
  static bool AreAt(const os::Path& path, bool text_has_boxes);

  // `name` starts at `directory`. `set` must outlive the result.
  static absl::StatusOr<LabelFiles> Find(const os::Path& directory,
                                         const std::string& name,
                                         const samples::InputSet& set);

  bool are_masks() const { return format_ == Format::kMasks; }

  // Where an image's own file is or would be, as the suite would name it.
  os::Path FileOf(size_t place) const;

  // Of the set's first `count` images.
  absl::StatusOr<BoxLabels> ReadBoxes(size_t count) const;
  absl::StatusOr<Mask> ReadMask(size_t place) const;

 private:
  enum class Format { kCocoJson, kYoloText, kMasks };

  LabelFiles(os::Path directory, std::string name,
             const samples::InputSet& set);

  absl::Status SearchFolder();
  bool HasFile(size_t place) const;
  absl::StatusOr<BoxLabels> ReadYoloFiles(
      const std::vector<Picture>& pictures) const;

  os::Path directory_;
  std::string name_;
  const samples::InputSet* set_;
  Format format_ = Format::kCocoJson;
  // Absent if `name_` is a file.
  std::optional<os::Path> folder_;
  // What takes the place of an image's ending.
  std::string ending_;
};

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_LABEL_FILES_H_
