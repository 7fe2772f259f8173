# Fitted on 4083 rollouts of 1632 problems. Cross-validated, in 5 folds by problem:
#   R² of the clusters for the alignment score: 0.072
#   AUC over 91 mixed groups: 0.959 (0.925 to 0.986)
#   AUC over 91 mixed groups, answers masked: 0.787 (0.726 to 0.849)
version: 1
model: sentence-transformers/all-mpnet-base-v2
precision: auto
long_steps: split
alignment: {mode: global, gap: 0}
formula: progress
process_weight: 0.5
exponents: {progress: 0.7719, values: 0.8676, ending: 1.36}
mean_alignment: 0.6247
features:
  h0_betti_width: {mean: 0.4947, deviation: 0.1747}
  h0_betti_spread: {mean: 0.2337, deviation: 0.02664}
  h1_max_birth: {mean: 0.6283, deviation: 0.1494}
  h1_max_death: {mean: 0.6597, deviation: 0.1436}
  h1_betti_width: {mean: 0.6865, deviation: 0.3294}
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.0002685, gold_free_weight: 0.01229}
  - {name: c3, features: [h0_betti_width], weight: 0.0004484, gold_free_weight: -0.01965}
  - {name: c12, features: [h1_betti_width], weight: 0.0007587, gold_free_weight: 0.01164}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: 5.44e-05, gold_free_weight: -0.02388}
calibrated_for: {encoder: 7432f521ea1e92d3, precision: int8}
