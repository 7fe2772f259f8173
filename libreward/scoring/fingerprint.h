#pragma once

#include <string>

#include "config/config.h"
#include "encoder/encoder.h"

namespace libreward {

// Names a reward by all that decides it: the settings, the weights, the vocabulary, the limit on tokens, the
// precision in use and this library's code. Where the model lies and how many threads run do not count.
std::string reward_fingerprint(Config config, const ModelFiles& model, const EncoderInfo& encoder);

// False if the config names no encoder and so has the default's calibration, but `encoder` is another. Throws
// if it does name an encoder, and `encoder` is another.
bool check_calibration(const Config& config, const EncoderInfo& encoder);

}  // namespace libreward
