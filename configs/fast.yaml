# The default reward on an encoder that needs an eighth of the arithmetic. Built into the library as `fast`.
version: 2

model: sentence-transformers/all-MiniLM-L6-v2

# All below comes from `reward calibrate`, on the same rollouts as the default's.
exponents:
  values: 1.697
  ending: 1.037
  support: 0.7
  checks: 3.288
  progress: 0.05
  coverage: 1.921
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
  first: -0.4872
  position: -1.498
  fails: 1.282
  fails_earlier: -1.585
  unmatched: 0.3141
  unmatched_share: 0.8963
  verified: -0.3074
  unmatched_earlier: -0.01934
  doubtful_earlier: -0.6165
  matched: -0.4126
  matched_later: -0.7824
features:
  h0_betti_width: {mean: 0.584, deviation: 0.2187}
  h0_betti_spread: {mean: 0.2514, deviation: 0.02347}
  h1_max_birth: {mean: 0.6185, deviation: 0.1631}
  h1_max_death: {mean: 0.6542, deviation: 0.1591}
  h1_betti_width: {mean: 0.7917, deviation: 0.3057}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0004362}
  - {name: c3, features: [h0_betti_width], weight: 2.039e-05}
  - {name: c12, features: [h1_betti_width], weight: -0.000351}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0.0002775}
calibrated_for: {encoder: 298d7a6a1098087b, precision: int8}
# End of the calibration.
