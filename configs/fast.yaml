# The default reward on an encoder that needs an eighth of the arithmetic. Built into the library as `fast`.
version: 2

model: sentence-transformers/all-MiniLM-L6-v2

# All below comes from `reward calibrate`, on the same rollouts as the default's.
exponents:
  values: 1.738
  ending: 1.054
  support: 0.7
  checks: 3.136
  progress: 0.05
  coverage: 1.941
  topology: 1
  focus: 2
  substance: 1
  flow: 1
  finish: 1
thresholds:
  on_topic: {low: 0.3424, high: 0.6754}
  repeat: {low: 0.7836, high: 0.9459}
likely_error:
  tokens: 1.18
  first: -0.4806
  position: -1.514
  fails: 1.285
  fails_earlier: -1.572
  unmatched: 0.3342
  unmatched_share: 0.8711
  verified: -0.3124
  unmatched_earlier: -0.02643
  doubtful_earlier: -0.5821
  matched: -0.4016
  matched_later: -0.7848
features:
  h0_betti_width: {mean: 0.584, deviation: 0.2187}
  h0_betti_spread: {mean: 0.2514, deviation: 0.02347}
  h1_max_birth: {mean: 0.6185, deviation: 0.1631}
  h1_max_death: {mean: 0.6542, deviation: 0.1591}
  h1_betti_width: {mean: 0.7917, deviation: 0.3057}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.000426}
  - {name: c3, features: [h0_betti_width], weight: 2.273e-05}
  - {name: c12, features: [h1_betti_width], weight: -0.0003523}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0.0003006}
calibrated_for: {encoder: 298d7a6a1098087b, precision: int8}
# End of the calibration.
