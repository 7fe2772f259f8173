#pragma once

#include <span>
#include <vector>

#include "encoder/similarity.h"
#include "reward/parsed_text.h"
#include "topology/persistence.h"

namespace libreward {

// A parsed text with a unit vector for each of its points.
struct EmbeddedText {
  const ParsedText& text;
  UnitVectors vectors;
};

// A rollout's texts, as the encoder has seen them.
struct EmbeddedRollout {
  std::size_t width = 0;
  EmbeddedText trace;
  EmbeddedText problem;
  std::vector<EmbeddedText> solutions;
  std::vector<EmbeddedText> siblings;  // The right ones that serve as references.
};

// Cosines between the points of two texts.
struct Cosines {
  std::vector<float> values;
  std::size_t columns = 0;

  std::span<const float> operator[](std::size_t row) const {
    return std::span(values).subspan(row * columns, columns);
  }
  // 0 if there are no columns, or none is above it.
  float best(std::size_t row) const;
};

Cosines cosines_between(const EmbeddedText& rows, const EmbeddedText& columns, std::size_t width);

// A solution or a right sibling, set beside the trace.
struct Reference {
  const ParsedText& text;
  UnitVectors vectors;
  bool is_sibling = false;
  Cosines from_trace;  // A row for each point of the trace.
  Cosines to_problem;  // A row for each of its own points.
};

// All that the reward needs from a rollout's vectors.
struct Geometry {
  std::size_t width = 0;  // Of the vectors.
  Cosines among_trace;
  Cosines to_problem;
  std::vector<Reference> references;  // The solutions, then the siblings.
  Diagrams diagrams;
};

Geometry measure_geometry(const EmbeddedRollout& rollout);

}  // namespace libreward
