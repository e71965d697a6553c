// The pieces that charts are drawn with. charts.css gives them their look.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_SVG_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_SVG_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace boardbench::charts {

struct Caption {
  std::string text;
  // The series that it speaks of, as a CSS class; or empty.
  std::string colour;
};

// A drawing that the page shows, and that `--format svg` writes as a file.
struct Chart {
  // Names the file with the title: "sweep", "roofline".
  std::string kind;
  std::string title;
  // How to read it.
  std::string note;
  std::vector<Caption> captions;
  int width = 0;
  int height = 0;
  std::string shapes;
};

// So many series can be told apart by colour and marker.
inline constexpr size_t kSeriesStyles = 6;

// The CSS class that colours a series.
std::string SeriesClass(size_t style);

// Any bytes as one line of text, for an element or attribute in HTML or XML.
std::string Escape(std::string_view text);

// An estimate, on the wide side, of the room that text takes in a chart.
int DrawnWidth(std::string_view text);

// Loses its middle if it is too wide, since names differ at their ends.
std::string Shorten(std::string_view text, int width);

std::string PathShape(std::string_view css_class, std::string_view steps);
std::string GroupShape(std::string_view css_class, std::string_view shapes);

enum class Anchor { kStart, kMiddle, kEnd };
std::string TextShape(int x, int y, Anchor anchor, std::string_view text);

// The steps of a path that draws a series' marker.
std::string MarkerSteps(size_t style, int x, int y);

// Keys that flow from left to right and wrap.
class Legend {
 public:
  Legend(int width, int top) : width_(width), y_(top) {}

  // `sample` is drawn about the origin, at most 20 wide and 10 high.
  void Add(std::string_view css_class, std::string_view sample,
           std::string_view name);

  const std::string& shapes() const { return shapes_; }
  int bottom() const;

 private:
  int width_;
  int x_ = 0;
  int y_;
  std::string shapes_;
};

// A legend's sample for an area, in the class that the area has.
std::string Swatch(std::string_view css_class);

// For the page, which has the style sheet and shows the words around it.
std::string InlineSvg(const Chart& chart);

// A file with its title, words and style. `source` says where it came from.
std::string SvgDocument(const Chart& chart, const std::string& source);

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_SVG_H_
