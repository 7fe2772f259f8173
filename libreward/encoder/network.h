#pragma once

#include <memory>

#include "encoder/backend.h"

namespace libreward {

// One tile's inputs, scratch space and output, all on the backend's device. Backend describes them.
struct Tile {
  at::Tensor tokens, blocks, steps;
  at::Tensor state, qkv, context, hidden, update;
  at::Tensor vectors;
};

// The network as a TorchScript module whose layers call a backend's operators.
class Network {
 public:
  Network(NetworkWeights& weights, std::shared_ptr<Backend> backend);
  ~Network();

  void run(const Tile& tile) const;

 private:
  struct Script;
  std::unique_ptr<Script> script_;
};

}  // namespace libreward
