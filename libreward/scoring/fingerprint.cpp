#include "scoring/fingerprint.h"

#include "base/error.h"
#include "base/hash.h"

namespace libreward {

// Of the sources that decide a reward. The build writes it.
extern const char* const code_hash;

std::string reward_fingerprint(Config config, const ModelFiles& model, const EncoderInfo& encoder) {
  config.model = encoder.fingerprint;
  config.precision = encoder.precision;
  config.calibrated_for = {};
  Hash hash;
  for (const std::string& part :
       {config_yaml(config), model.vocabulary, std::to_string(model.max_tokens), std::string(code_hash)}) {
    hash = hash_of<char>(part, hash.low);
  }
  return fingerprint_text(hash);
}

bool check_calibration(const Config& config, const EncoderInfo& encoder) {
  const std::string& expected = config.calibrated_for.encoder;
  if (expected.empty()) return encoder.fingerprint == built_in_config("default").calibrated_for.encoder;
  if (expected == any_encoder || expected == encoder.fingerprint) return true;
  throw Error(ErrorKind::config, "the calibration was made for encoder " + expected + ", but " +
                                     config.model + " is " + encoder.fingerprint +
                                     ": run `reward calibrate` with this one");
}

}  // namespace libreward
