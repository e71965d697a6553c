boardbench_sources(sources . board charts explain fairness fleet formats gate html)
boardbench_library(reports_archive BATCHED
  SOURCES ${sources}
  PUBLIC common proto stats Threads::Threads
  PRIVATE absl::flat_hash_map absl::inlined_vector absl::time catalog common_json)
boardbench_embed(reports_archive html/page.html kPageTemplate)
boardbench_embed(reports_archive html/case.html kCaseTemplate)
boardbench_embed(reports_archive html/device.html kDeviceTemplate)
boardbench_embed(reports_archive html/figure.html kFigureTemplate)
boardbench_embed(reports_archive html/finding.html kFindingTemplate)
boardbench_embed(reports_archive html/summary.html kSummaryTemplate)
boardbench_embed(reports_archive html/page.js kPageScript)
boardbench_embed(reports_archive charts/charts.css kChartStyle)
boardbench_embed(reports_archive html/style.css kPageStyle)
boardbench_embed(reports_archive ../docs/results.schema.json kResultsJsonSchema)

# Formats register themselves, so nothing refers to them and the whole archive
# must be linked: depend on `reports`.
add_library(reports INTERFACE)
target_link_libraries(reports INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,reports_archive>")
