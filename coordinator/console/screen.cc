#include "coordinator/console/screen.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench::console {
namespace {

bool IsCapableTerminal(int fd) {
  const char* kind = std::getenv("TERM");
  return isatty(fd) == 1 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

winsize TerminalSize() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 ||
      size.ws_row == 0) {
    return {.ws_row = 24, .ws_col = 80};
  }
  return size;
}

// A line that wrapped would throw off the count of lines to go back over. Long
// characters are taken to be wide, as most of them are.
std::string Clipped(const std::string& text, size_t columns) {
  size_t width = 0;
  size_t last_start = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xc0) == 0x80) continue;
    width += byte >= 0xe3 ? 2 : 1;
    if (width >= columns) return text.substr(0, last_start) + "…";
    last_start = i;
  }
  return text;
}

}  // namespace

bool WantsColour(int fd) {
  const char* refusal = std::getenv("NO_COLOR");
  return IsCapableTerminal(fd) && (refusal == nullptr || *refusal == '\0');
}

size_t TerminalColumns() { return TerminalSize().ws_col; }

StderrScreen::StderrScreen()
    : live_(IsCapableTerminal(STDERR_FILENO)),
      colour_(WantsColour(STDERR_FILENO)) {}

StderrScreen::~StderrScreen() { Replace(""); }

size_t StderrScreen::live_rows() const {
  return live_ ? std::max(2, TerminalSize().ws_row - 2) : 0;
}

void StderrScreen::Print(const ScreenLine& line) {
  Replace(Painted(Printable(line.text), line.tone) + block_);
}

void StderrScreen::Draw(const std::vector<ScreenLine>& block) {
  const size_t columns = TerminalColumns();
  std::string text;
  for (const ScreenLine& line : block) {
    text += Painted(Clipped(Printable(line.text), columns), line.tone);
  }
  if (text == block_) return;
  Replace(text);
  block_ = text;
}

std::string StderrScreen::Painted(const std::string& text, Tone tone) const {
  if (!colour_ || tone == Tone::kPlain) return text + "\n";
  return absl::StrCat(tone == Tone::kGood ? "\x1b[32m" : "\x1b[31m", text,
                      "\x1b[0m\n");
}

void StderrScreen::Replace(const std::string& text) {
  const size_t rows = std::count(block_.begin(), block_.end(), '\n');
  // From the second column: tmux keeps a screen that is erased whole, and would
  // fill its history with every block.
  const std::string erase =
      rows == 0 ? "" : absl::StrCat("\r\x1b[", rows, "A \x1b[J\r");
  std::fputs((erase + text).c_str(), stderr);
}

}  // namespace boardbench::console
