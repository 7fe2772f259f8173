# The default reward on an encoder that needs an eighth of the arithmetic. Built into the library as `fast`.
version: 2

model: sentence-transformers/all-MiniLM-L6-v2

# All below comes from `reward calibrate`, on the same rollouts as the default's.
exponents:
  values: 1.767
  ending: 0.9536
  support: 0.7
  checks: 3.303
  progress: 0.05
  coverage: 1.897
  reach: 1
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
  first: -0.4876
  position: -1.491
  fails: 1.281
  fails_earlier: -1.586
  unmatched: 0.3064
  unmatched_share: 0.9069
  verified: -0.3079
  unmatched_earlier: -0.01634
  doubtful_earlier: -0.6239
  matched: -0.4103
  matched_later: -0.7815
features:
  h0_betti_width: {mean: 0.584, deviation: 0.2187}
  h0_betti_spread: {mean: 0.2514, deviation: 0.02347}
  h1_max_birth: {mean: 0.6185, deviation: 0.1631}
  h1_max_death: {mean: 0.6542, deviation: 0.1591}
  h1_betti_width: {mean: 0.7917, deviation: 0.3057}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0004151}
  - {name: c3, features: [h0_betti_width], weight: 7.015e-06}
  - {name: c12, features: [h1_betti_width], weight: -0.000381}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0.0002751}
calibrated_for: {encoder: 298d7a6a1098087b, precision: int8}
# End of the calibration.
