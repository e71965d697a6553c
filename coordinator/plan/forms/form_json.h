// A form as the adapters read it.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_FORM_JSON_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_FORM_JSON_H_

#include <string>

#include "common/json/writer.h"
#include "coordinator/plan/forms/form.h"
#include "proto/job.pb.h"

namespace boardbench::forms {

// Gives the case a file, and returns its name.
std::string Attach(const std::string& name, const v1::FileRef& file,
                   v1::Case& job_case);

void SetTables(const samples::PixelTables& tables, json::JsonWriter& json);

// Also attaches the form's files, under names that start with `role`.
void SetForm(const Form& form, const std::string& role, v1::Case& job_case,
             json::JsonWriter& json);

// Equal only if the model is given the same bits.
std::string InputDigest(const Form& form);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_FORM_JSON_H_
