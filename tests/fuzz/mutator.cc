#include "tests/fuzz/mutator.h"

#include <array>
#include <string_view>

namespace boardbench {
namespace {

using namespace std::
    string_view_literals;  // NOLINT(google-build-using-namespace)

constexpr std::array kTroublemakers = {"\0"sv,
                                       "\xff\xff\xff\x7f"sv,
                                       "\xff\xff\xff\xff"sv,
                                       "\0\0\0\x80"sv,
                                       "\xef\xbb\xbf"sv,
                                       "\xff\xfe"sv,
                                       "\r"sv,
                                       "\n"sv,
                                       "\""sv,
                                       "\\"sv,
                                       "["sv,
                                       "]"sv,
                                       "{"sv,
                                       "}"sv,
                                       ","sv,
                                       "-"sv,
                                       "0"sv,
                                       "nan"sv,
                                       "1e999"sv,
                                       "1e-320"sv,
                                       "18446744073709551616"sv,
                                       "../"sv};

void ChangeOnce(const std::string& donor, std::mt19937& random,
                std::string& bytes) {
  const size_t at = random() % (bytes.size() + 1);
  const size_t length = 1 + random() % 24;
  const std::string_view word =
      kTroublemakers[random() % kTroublemakers.size()];
  switch (random() % 6) {
    case 0:
      bytes.replace(at, 1, 1, static_cast<char>(random()));
      break;
    case 1:
      bytes.erase(at, length);
      break;
    case 2:
      bytes.resize(at);
      break;
    case 3:
      bytes.insert(at, word);
      break;
    case 4:
      bytes.replace(at, word.size(), word);
      break;
    default:
      bytes.insert(at, donor, random() % (donor.size() + 1), length);
  }
}

}  // namespace

std::string Mutate(const std::vector<std::string>& samples,
                   std::mt19937& random) {
  std::string bytes = samples[random() % samples.size()];
  for (size_t changes = 1 + random() % 4; changes > 0; --changes)
    ChangeOnce(samples[random() % samples.size()], random, bytes);
  return bytes;
}

}  // namespace boardbench
