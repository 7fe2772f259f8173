# "The Shape of Reasoning" (arXiv 2510.20665) as written, for research. It is easy to game: do not train on it.
version: 1

precision: float32
long_steps: truncate
alignment: {mode: global, gap: 0}

# The paper defines no reward. This one is its alignment score plus the four terms of its Table 6.
formula: paper
clusters:
  - {name: c2, features: [h0_betti_spread], weight: 0.010}
  - {name: c3, features: [h0_betti_width], weight: -0.018}
  - {name: c12, features: [h1_betti_width], weight: 0.007}
  - {name: c16, features: [h1_max_birth, h1_max_death], weight: -0.004}

# It gives no means or deviations either. These are from `reward calibrate --target alignment` with this
# config in int8, on the rollouts that docs/reward.md lists.
features:
  h0_betti_width: {mean: 0.4901, deviation: 0.1802}
  h0_betti_spread: {mean: 0.2315, deviation: 0.03473}
  h1_max_birth: {mean: 0.5546, deviation: 0.2462}
  h1_max_death: {mean: 0.5823, deviation: 0.2516}
  h1_betti_width: {mean: 0.606, deviation: 0.3802}
