# The default reward on an encoder that needs an eighth of the arithmetic. Built into the library as `fast`.
version: 2

model: sentence-transformers/all-MiniLM-L6-v2

calibrated_for: {encoder: 298d7a6a1098087b, precision: int8}
