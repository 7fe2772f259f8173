#pragma once

#include <span>

#include "reward/result.h"
#include "reward/settings.h"

namespace libreward {

// Gives each result of one group, and each of its steps, an advantage. The order of the group changes no bit.
void add_advantages(std::span<Result* const> group, const RewardSettings& settings);

}  // namespace libreward
