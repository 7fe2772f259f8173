#include <string_view>

#include "math/formulas.h"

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
}
