// What a workload's parameter may be. Validation, help and error messages all
// come from this one description.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_PARAM_SPEC_H_
#define BOARDBENCH_WORKLOADS_CATALOG_PARAM_SPEC_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/base/clock.h"
#include "workloads/catalog/params.h"

namespace boardbench::catalog {

// A value is valid if it is a number in `range`, one of `words`, or any text
// where `text` says what that stands for. In a list or a table, each item is.
struct ParamSpec {
  enum class Shape {
    kOne,
    // A suite's list is one value, and a list of lists sweeps. A lone item is a
    // list of one.
    kList,
    // An entry that is a list sweeps, and so does a list of tables.
    kTable,
  };

  // What a path that it holds leads to.
  enum class Files {
    kNone,
    // What is measured, of which `--against` takes the old version.
    kWork,
    // What the work is tried on, which old and new share.
    kInputs,
  };

  // What a number that it holds is used as.
  enum class Numbers {
    kValues,
    // So 3.10 stays 3.10.
    kText,
    // So 3.10, which may be a version or a size, is refused.
    kBoth,
  };

  struct Range {
    double min = 0;
    double max = 0;
    bool whole = true;
  };

  std::string name;
  std::string help;
  // Absent: the parameter may be left without a value.
  std::optional<ParamValue> default_value;
  std::optional<Range> range;
  std::vector<std::string> words;
  std::string text;
  // It changes how the work is done, not what is computed, so cases that differ
  // only in such parameters are compared with each other.
  bool variant = false;
  // The back ends that have it; empty for all.
  std::vector<std::string> backends;

  Shape shape = Shape::kOne;
  // true and false are valid.
  bool flag = false;
  // A suite writes a time, such as "33ms", which becomes seconds in `range`.
  bool duration = false;
  // A suite may write a table of values by back end. Not for Shape::kTable.
  bool by_backend = false;
  // A case must have it. If given by back end, it also chooses the back ends.
  bool required = false;
  // The workload's planner sets it, and a suite cannot.
  bool internal = false;
  // A label has it only where it tells two cases apart.
  bool quiet = false;
  Files names = Files::kNone;
  Numbers numbers = Numbers::kValues;
  // Judges an item in place of `range`, `words` and `flag`. The error says what
  // is wrong with the item. `key` is empty outside a table.
  absl::Status (*check_item)(const std::string& key,
                             const ParamValue& item) = nullptr;
  // What of a value counts for a case's id, if not all. Absent for nothing.
  std::optional<ParamValue> (*identity)(const ParamValue& value) = nullptr;

  bool AppliesTo(const std::string& backend) const;
  // Such as `a whole number from 1 to 1024, or "all"`.
  std::string DescribeValues() const;
  absl::Status Check(const ParamValue& value) const;
  absl::Status CheckItem(const std::string& key, const ParamValue& item) const;
};

ParamSpec IntegerParam(std::string name, std::string help, double default_value,
                       double min, double max);
ParamSpec RealParam(std::string name, std::string help, double default_value,
                    double min, double max);
// The first of `words` is the default.
ParamSpec WordParam(std::string name, std::string help,
                    std::vector<std::string> words);

// It has no default.
ParamSpec DurationParam(std::string name, std::string help, Seconds min,
                        Seconds max);

// A duration's seconds as a suite would write them: "33ms".
std::string DurationText(double seconds);

// The parameters that every workload has on the cpu back end.
ParamSpec ThreadsParam();
ParamSpec IsaParam();

// `power_mode` and `clocks`, which every workload has. The agent sets the board
// up accordingly.
std::vector<ParamSpec> ConditionParams();

// On the cuda back end: for every workload, and for those that train.
ParamSpec GpuParam();
ParamSpec ModeParam();

// `data` and `target`, for a workload that trains on a user's table. It must
// have `rows` and `features` too: the coordinator sets them from the file, and
// sends the table as the file of `data` (see dataset_file.h).
ParamSpec DataParam();
ParamSpec TargetParam();

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_PARAM_SPEC_H_
