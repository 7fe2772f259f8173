# "The Shape of Reasoning" (arXiv 2510.20665) as written, for research. It is easy to game: do not train on it.
version: 1

precision: float32
long_steps: truncate
alignment: {mode: global, gap: 0}

# The paper defines no reward. This one is its alignment score plus the four terms of its Table 6.
formula: paper
weights: {c2: 0.010, c3: -0.018, c12: 0.007, c16: -0.004}
