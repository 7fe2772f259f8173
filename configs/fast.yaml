# The default reward on an encoder that needs an eighth of the arithmetic. Built into the library as `fast`.
version: 2

model: sentence-transformers/all-MiniLM-L6-v2

# All below comes from `reward calibrate`, on the same rollouts as the default's.
exponents:
  values: 1.723
  ending: 1.044
  support: 0.7
  checks: 3.286
  progress: 0.05
  coverage: 1.918
  topology: 1
  focus: 2
  substance: 1
  flow: 1
  finish: 1
thresholds:
  on_topic: {low: 0.3424, high: 0.6754}
  repeat: {low: 0.7836, high: 0.9459}
likely_error:
  tokens: 1.182
  first: -0.4861
  position: -1.505
  fails: 1.283
  fails_earlier: -1.583
  unmatched: 0.3205
  unmatched_share: 0.8886
  verified: -0.3073
  unmatched_earlier: -0.02274
  doubtful_earlier: -0.6079
  matched: -0.4133
  matched_later: -0.7829
features:
  h0_betti_width: {mean: 0.584, deviation: 0.2187}
  h0_betti_spread: {mean: 0.2514, deviation: 0.02347}
  h1_max_birth: {mean: 0.6185, deviation: 0.1631}
  h1_max_death: {mean: 0.6542, deviation: 0.1591}
  h1_betti_width: {mean: 0.7917, deviation: 0.3057}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0004326}
  - {name: c3, features: [h0_betti_width], weight: 1.61e-05}
  - {name: c12, features: [h1_betti_width], weight: -0.0003485}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0.0002755}
calibrated_for: {encoder: 298d7a6a1098087b, precision: int8}
# End of the calibration.
