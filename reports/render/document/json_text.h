// JSON written straight to text. A fleet has millions of samples, and a tree of
// them would take most of a report's time.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_JSON_TEXT_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_JSON_TEXT_H_

#include <string>

#include "common/json/json.h"
#include "proto/event.pb.h"

namespace boardbench {

// One line of ASCII, so that no character in it can steer a terminal.
std::string CompactJson(const Json& json);
void AppendJson(const Json& json, std::string& out);

// Keys of `object`, which are ours: one to a line, with a line for each item of
// a list. The last line is left open, so that more keys can follow.
void AppendJsonKeys(const Json& object, const char* indent, std::string& out);

// An item of a result's `rounds`, on one line.
void AppendRoundJson(const v1::Round& round, double median_s, std::string& out);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_JSON_TEXT_H_
