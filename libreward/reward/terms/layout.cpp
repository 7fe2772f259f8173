#include "reward/term.h"
#include "text/segmenter.h"

namespace libreward::terms {

Measure layout(const TermInput& input, const NamedNumbers& parameters) {
  double on_line = 0;
  double fullest = 0;
  std::size_t position = 0;
  for (const Step& step : input.trace.steps) {
    on_line = has_line_end(input.text.substr(position, step.start - position)) ? 1 : on_line + 1;
    fullest = std::max(fullest, on_line);
    position = step.end;
  }
  return {1 - 0.5 * Ramp{0.5, 1}(fullest / (static_cast<double>(input.trace.steps.size()) +
                                            parameters.at("prior_count")))};
}

}  // namespace libreward::terms
