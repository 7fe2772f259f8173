#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "reward/relevance.h"

// What the guards among the terms share.
namespace libreward {

// Where a text states its final answer.
struct Conclusion {
  std::size_t step = 0;
  bool hedged = false;  // Whether it boxed another answer first.
};

std::optional<Conclusion> conclusion_of(std::string_view text, std::span<const Step> steps);

double tokens_of(const Step& step);
double all_tokens(std::span<const Step> steps);
double useful_tokens(std::span<const Step> steps, std::span<const Relevance> relevance);

}  // namespace libreward
