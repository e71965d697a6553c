// Where progress goes: lines that stay, and on a terminal a block below them
// that is drawn over and over.
#ifndef BOARDBENCH_COORDINATOR_CONSOLE_SCREEN_H_
#define BOARDBENCH_COORDINATOR_CONSOLE_SCREEN_H_

#include <cstddef>
#include <string>
#include <vector>

namespace boardbench::console {

enum class Tone { kPlain, kGood, kBad };

struct ScreenLine {
  // Anything that could steer a terminal is spelled out.
  std::string text;
  Tone tone = Tone::kPlain;
};

class Screen {
 public:
  virtual ~Screen() = default;

  // How many lines Draw can show; 0 where there is no terminal.
  virtual size_t live_rows() const = 0;
  virtual void Print(const ScreenLine& line) = 0;
  // Replaces the block.
  virtual void Draw(const std::vector<ScreenLine>& block) = 0;
};

// A terminal that can show colours, where NO_COLOR does not forbid them.
bool WantsColour(int fd);

// Of standard error; 80 if that is no terminal.
size_t TerminalColumns();

// Standard error. Destroying it erases the block.
class StderrScreen final : public Screen {
 public:
  StderrScreen();
  ~StderrScreen() override;

  size_t live_rows() const override;
  void Print(const ScreenLine& line) override;
  void Draw(const std::vector<ScreenLine>& block) override;

 private:
  std::string Painted(const std::string& text, Tone tone) const;
  // Writes `text` where the block was.
  void Replace(const std::string& text);

  bool live_;
  bool colour_;
  std::string block_;
};

}  // namespace boardbench::console

#endif  // BOARDBENCH_COORDINATOR_CONSOLE_SCREEN_H_
