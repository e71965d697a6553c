boardbench_library(reports_archive
  SOURCES comparisons.cc formats.cc measurement.cc notices.cc summarize.cc
          terminal.cc text_table.cc warnings.cc wording.cc
          board/ailments.cc board/board_state.cc board/board_text.cc
          board/energy_ranking.cc formats/board_json.cc
          explain/bound.cc explain/break_even.cc explain/crossover.cc
          explain/explain.cc explain/probes.cc explain/sentences.cc
          explain/variants.cc
          formats/findings_json.cc formats/html.cc formats/json.cc
          formats/text.cc
          html/case_view.cc html/charts.cc html/findings_view.cc
          html/page_view.cc html/view.cc
  PUBLIC common proto stats
  PRIVATE absl::flat_hash_map absl::time common_json)
boardbench_embed(reports_archive html/page.html kPageTemplate)
boardbench_embed(reports_archive html/case.html kCaseTemplate)
boardbench_embed(reports_archive html/notice.html kNoticeTemplate)
boardbench_embed(reports_archive html/sweep.html kSweepTemplate)
boardbench_embed(reports_archive html/style.css kPageStyle)

# Formats register themselves, so nothing refers to them and the whole archive
# must be linked: depend on `reports`.
add_library(reports INTERFACE)
target_link_libraries(reports INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,reports_archive>")
