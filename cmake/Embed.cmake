# Script behind boardbench_embed().
file(READ ${INPUT} text)
file(WRITE ${OUTPUT} "#include <string_view>
namespace boardbench::embedded {
using namespace std::string_view_literals;
extern const std::string_view ${SYMBOL} = R\"embedded(${text})embedded\"sv;
}
")
