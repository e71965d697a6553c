boardbench_folder(reports/model USES common/stats)

boardbench_folder(reports/analysis/measure USES common/pki reports/model workloads/command
  LIBRARIES workload_specs absl::flat_hash_map absl::time)
boardbench_folder(reports/analysis/compare COLD USES reports/analysis/measure workloads/inference)
boardbench_folder(reports/analysis/layers USES reports/analysis/compare)
boardbench_folder(reports/analysis/explain COLD USES reports/analysis/layers)
boardbench_folder(reports/analysis/gate COLD USES reports/analysis/layers)
boardbench_folder(reports/analysis/selftest COLD USES reports/analysis/measure)
boardbench_folder(reports/analysis/decision COLD USES reports/analysis/compare)
boardbench_folder(reports/analysis COLD USES reports/analysis/decision reports/analysis/explain)

boardbench_folder(reports/wording COLD USES reports/analysis/explain reports/analysis/gate)
boardbench_folder(reports/wording/checklist COLD USES reports/analysis/selftest reports/wording)
boardbench_folder(reports/wording/live COLD USES reports/wording)
boardbench_folder(reports/wording/trend COLD USES reports/wording)
boardbench_folder(reports/wording/language COLD USES reports/wording)
boardbench_folder(reports/wording/advice COLD
  USES reports/analysis/decision reports/wording/language)

boardbench_folder(reports/render USES reports/analysis/measure)
boardbench_folder(reports/render/text REGISTERS
  USES reports/analysis reports/render reports/wording/advice reports/wording/checklist
       reports/wording/trend)
boardbench_folder(reports/render/document REGISTERS
  USES common/json reports/render reports/wording/advice reports/wording/checklist)
boardbench_folder(reports/render/charts COLD REGISTERS USES reports/render reports/wording/advice)
boardbench_embed(reports_render_charts render/charts/charts.css kChartStyle)
boardbench_folder(reports/render/page COLD REGISTERS
  USES reports/analysis reports/render/charts reports/wording/checklist)
boardbench_embed(reports_render_page render/page/page.html kPageTemplate)
boardbench_embed(reports_render_page render/page/case.html kCaseTemplate)
boardbench_embed(reports_render_page render/page/device.html kDeviceTemplate)
boardbench_embed(reports_render_page render/page/figure.html kFigureTemplate)
boardbench_embed(reports_render_page render/page/finding.html kFindingTemplate)
boardbench_embed(reports_render_page render/page/summary.html kSummaryTemplate)
boardbench_embed(reports_render_page render/page/page.js kPageScript)
boardbench_embed(reports_render_page render/page/style.css kPageStyle)

boardbench_folder(reports/render/web COLD
  USES reports/render/page reports/wording/live reports/wording/trend)
foreach(name Bar Case Changes Compare Error Frame History Lab Progress Runs Tools)
  string(TOLOWER ${name} file)
  boardbench_embed(reports_render_web render/web/${file}.html kSite${name})
endforeach()
boardbench_embed(reports_render_web render/web/live.js kSiteScript)
boardbench_embed(reports_render_web render/web/site.css kSiteStyle)

boardbench_folder(reports/render/prometheus COLD REGISTERS
  USES reports/render reports/wording/live)

# For a program that is to know every format.
add_library(reports_formats INTERFACE)
target_link_libraries(reports_formats INTERFACE
  reports_render_document reports_render_page reports_render_prometheus reports_render_text)
