# The default reward on an encoder that needs an eighth of the arithmetic. Built into the library as `fast`.
version: 2

model: sentence-transformers/all-MiniLM-L6-v2

# All below comes from `reward calibrate`, on the same rollouts as the default's.
exponents:
  values: 1.73
  ending: 1.034
  support: 0.7
  checks: 3.29
  progress: 0.05
  coverage: 1.916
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
  first: -0.4804
  position: -1.516
  fails: 1.284
  fails_earlier: -1.581
  unmatched: 0.3313
  unmatched_share: 0.8757
  verified: -0.3127
  unmatched_earlier: -0.02565
  doubtful_earlier: -0.5827
  matched: -0.4012
  matched_later: -0.7853
features:
  h0_betti_width: {mean: 0.584, deviation: 0.2187}
  h0_betti_spread: {mean: 0.2514, deviation: 0.02347}
  h1_max_birth: {mean: 0.6185, deviation: 0.1631}
  h1_max_death: {mean: 0.6542, deviation: 0.1591}
  h1_betti_width: {mean: 0.7917, deviation: 0.3057}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0004221}
  - {name: c3, features: [h0_betti_width], weight: 1.308e-05}
  - {name: c12, features: [h1_betti_width], weight: -0.0003422}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 0.0002774}
calibrated_for: {encoder: 298d7a6a1098087b, precision: int8}
# End of the calibration.
