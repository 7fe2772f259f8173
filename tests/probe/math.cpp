#include <string_view>

#include "math/final_answer.h"
#include "math/formulas.h"
#include "math/judge.h"

namespace {

// The arrays are laid out as math/formulas.h declares them.
struct FormulasView {
  const libreward::Claim* claims;
  std::size_t claim_count;
  const libreward::Check* checks;
  std::size_t check_count;
  const libreward::Span* unread;
  std::size_t unread_count;
};

}  // namespace

extern "C" {

// The view is valid until this thread's next call.
void math_read_formulas(const char* text, std::size_t bytes, FormulasView* view) {
  thread_local libreward::Formulas formulas;
  formulas = libreward::read_formulas({text, bytes});
  const auto& [claims, checks, unread] = formulas;
  *view = {claims.data(), claims.size(), checks.data(), checks.size(), unread.data(), unread.size()};
}

// Returns how many candidates it has, and 0 if there is none.
std::size_t math_final_answer(const char* text, std::size_t bytes, libreward::Span* span) {
  const auto found = libreward::find_final_answer({text, bytes});
  if (found) *span = found->span;
  return found ? found->candidates : 0;
}

bool math_judge(const char* response, std::size_t response_bytes, const char* answer,
                std::size_t answer_bytes) {
  return libreward::judge({response, response_bytes}, {answer, answer_bytes});
}
}
