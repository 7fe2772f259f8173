// Every use of TorchScript, which upstream has deprecated, is in this file.

#include <ATen/ops/ones_like.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/frontend/resolver.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>
#include <torch/library.h>

#include <cstring>
#include <utility>

#include "base/error.h"
#include "encoder/network.h"
#include "encoder/traced_engine.h"

namespace libreward {
namespace {

constexpr char forward_source[] = R"(
def forward(self, tokens, blocks, steps, state, qkv, context, hidden, update, vectors):
    on = self.backend
    ops.embed(on, tokens, self.words, self.positions, self.embedding_norm, state)
    for layer in range(len(self.qkv)):
        ops.linear(on, state, self.qkv[layer], self.qkv_terms[layer], False, qkv)
        ops.attend(on, blocks, qkv, self.relative_bias, context)
        ops.linear(on, context, self.context[layer], self.context_terms[layer], False, update)
        ops.add_norm(on, tokens, update, self.attention_norm[layer], state)
        ops.linear(on, state, self.up[layer], self.up_terms[layer], True, hidden)
        ops.linear(on, hidden, self.down[layer], self.down_terms[layer], False, update)
        ops.add_norm(on, tokens, update, self.output_norm[layer], state)
    ops.pool(on, steps, state, vectors)
    return vectors
)";

struct BackendCapsule : torch::CustomClassHolder {
  explicit BackendCapsule(std::shared_ptr<Backend> held) : backend(std::move(held)) {}

  std::shared_ptr<Backend> backend;
};

// The interpreter passes on only the text of an exception.
thread_local std::exception_ptr operator_failure;

// An operator that calls a method of the backend given as its first argument.
template <class... Arguments>
class BackendCall final : public c10::OperatorKernel {
 public:
  using Method = void (Backend::*)(Arguments...) const;

  explicit BackendCall(Method method) : method_(method) {}

  void operator()(const c10::OperatorHandle& /*op*/, c10::DispatchKeySet /*keys*/, torch::jit::Stack* stack) {
    const auto given = torch::jit::last(*stack, sizeof...(Arguments) + 1);
    const Backend& backend = *static_cast<BackendCapsule&>(*given[0].toCapsule()).backend;
    try {
      [&]<std::size_t... index>(std::index_sequence<index...>) {
        (backend.*method_)(given[index + 1].template to<std::decay_t<Arguments>>()...);
      }(std::index_sequence_for<Arguments...>());
    } catch (...) {
      operator_failure = std::current_exception();
      throw;
    }
    torch::jit::drop(*stack, given.size());
  }

 private:
  Method method_;
};

template <class... Arguments>
void define_operator(torch::Library& library, const std::string& name, const std::string& parameters,
                     void (Backend::*method)(Arguments...) const) {
  library.def((name + "(Capsule backend, " + parameters + ") -> ()").c_str(),
              torch::CppFunction::makeFromBoxedFunctor(std::make_unique<BackendCall<Arguments...>>(method)));
}

// Registers the operators, once. The name is this copy's own: a second copy of the library in the process
// would otherwise abort on a duplicate registration.
const std::string& operator_namespace() {
  static const std::string name = [] {
    const std::string own = "libreward_" + std::to_string(reinterpret_cast<std::uintptr_t>(forward_source));
    // Never destroyed: a scorer may still be running when the process exits.
    static auto& library = *new torch::Library(torch::Library::DEF, own, std::nullopt, __FILE__, __LINE__);
    define_operator(library, "embed",
                    "Tensor tokens, Tensor words, Tensor positions, Tensor norm, Tensor(a!) state",
                    &Backend::embed);
    define_operator(library, "linear",
                    "Tensor input, Tensor weight, Tensor terms, bool gelu, Tensor(a!) output",
                    &Backend::linear);
    define_operator(library, "attend", "Tensor blocks, Tensor qkv, Tensor bias, Tensor(a!) context",
                    &Backend::attend);
    define_operator(library, "add_norm", "Tensor tokens, Tensor update, Tensor norm, Tensor(a!) state",
                    &Backend::add_norm);
    define_operator(library, "pool", "Tensor steps, Tensor state, Tensor(a!) vectors", &Backend::pool);
    return own;
  }();
  return name;
}

struct OperatorResolver : torch::jit::NativeResolver {
  std::shared_ptr<torch::jit::SugaredValue> resolveValue(const std::string& name,
                                                         torch::jit::GraphFunction& caller,
                                                         const torch::jit::SourceRange& place) override {
    if (name == "ops") return std::make_shared<torch::jit::BuiltinModule>(operator_namespace());
    return NativeResolver::resolveValue(name, caller, place);
  }
};

// Takes the ways in which Hugging Face's models and sentence-transformers' modules are traced.
at::Tensor call_forward(torch::jit::Module& module, const at::Tensor& ids) {
  const torch::jit::GraphOptimizerEnabledGuard same_bits_from_the_first_call(false);
  const std::vector<c10::Argument>& parameters =
      module.get_method("forward").function().getSchema().arguments();
  c10::Dict<std::string, at::Tensor> by_name;
  by_name.insert("input_ids", ids);
  by_name.insert("attention_mask", at::ones_like(ids));
  by_name.insert("token_type_ids", at::zeros_like(ids));
  std::vector<c10::IValue> arguments;
  for (const auto& usual : by_name) {
    if (arguments.size() + 1 == parameters.size()) break;
    const c10::Argument& parameter = parameters[arguments.size() + 1];
    if (parameter.type()->kind() == c10::DictType::Kind) {
      arguments.emplace_back(by_name);
    } else {
      arguments.emplace_back(by_name.contains(parameter.name()) ? by_name.at(parameter.name())
                                                                : usual.value());
    }
  }
  const c10::IValue output = module.forward(arguments);
  if (output.isTuple()) return output.toTupleRef().elements().at(0).toTensor();
  if (!output.isGenericDict()) return output.toTensor();
  const c10::impl::GenericDict outputs = output.toGenericDict();
  return outputs.at(outputs.contains("sentence_embedding") ? "sentence_embedding" : "last_hidden_state")
      .toTensor();
}

}  // namespace

struct Network::Script {
  torch::jit::Module module{"Network"};
};

Network::Network(NetworkWeights& weights, std::shared_ptr<Backend> backend)
    : script_(std::make_unique<Script>()) {
  torch::jit::Module& module = script_->module;
  const auto add = [&](const std::string& name, const c10::IValue& value) {
    module.register_attribute(name, value.isTensor() ? c10::TensorType::get() : value.type(), value);
  };
  const auto in_float32 = [&](std::vector<float> values) {
    return as_tensor(std::move(values)).to(backend->options().device());
  };
  add("words", backend->prepare_table(weights.words()));
  add("positions", backend->prepare_table(weights.positions()));
  add("embedding_norm", in_float32(weights.embedding_norm()));
  add("relative_bias", in_float32(weights.relative_bias()));

  std::map<std::string, c10::List<at::Tensor>> by_layer;
  for (std::int64_t layer = 0; layer < weights.shape().layers; ++layer) {
    for (const auto& [name, projection] : {std::pair<std::string, Projection>{"qkv", Projection::qkv},
                                           {"context", Projection::context},
                                           {"up", Projection::up},
                                           {"down", Projection::down}}) {
      const PreparedLinear linear = backend->prepare_linear(weights.linear(layer, projection));
      by_layer[name].push_back(linear.weight);
      by_layer[name + "_terms"].push_back(linear.terms);
    }
    by_layer["attention_norm"].push_back(in_float32(weights.attention_norm(layer)));
    by_layer["output_norm"].push_back(in_float32(weights.output_norm(layer)));
  }
  for (const auto& [name, tensors] : by_layer) add(name, tensors);
  add("backend", c10::IValue::make_capsule(c10::make_intrusive<BackendCapsule>(std::move(backend))));
  module.define(forward_source, std::make_shared<OperatorResolver>());
}

Network::~Network() = default;

void Network::run(const Tile& tile) const {
  // The operators are fused already, and profiling runs would only slow the first calls.
  const torch::jit::GraphOptimizerEnabledGuard as_written(false);
  try {
    script_->module.forward({tile.tokens, tile.blocks, tile.steps, tile.state, tile.qkv, tile.context,
                             tile.hidden, tile.update, tile.vectors});
  } catch (const std::exception& failure) {
    if (operator_failure) std::rethrow_exception(std::exchange(operator_failure, nullptr));
    if (std::strstr(failure.what(), std::bad_alloc().what())) throw std::bad_alloc();
    throw;
  }
}

TracedModel open_torchscript(const ModelFiles& model, const EncoderOptions& options) {
  const auto fail = [&](const std::string& what, const std::exception& failure) {
    // An interpreter's message ends with its cause, and the others start with it.
    std::string cause = failure.what();
    if (const std::size_t last = cause.rfind("Error: "); last != std::string::npos) cause.erase(0, last);
    return Error(ErrorKind::model,
                 model.weights.string() + ": " + what + ": " + cause.substr(0, cause.find('\n')));
  };
  std::string doubt = "not a module saved by torch.jit.save";
  try {
    const at::Device device = options.device.gpu
                                  ? at::Device(at::kCUDA, static_cast<at::DeviceIndex>(*options.device.gpu))
                                  : at::kCPU;
    torch::jit::Module module = torch::jit::load(model.weights.string(), device);
    module.eval();
    TracedModel traced;
    for (const auto& [name, value] : module.named_parameters()) {
      traced.parameters[name] = {value.sizes().vec(), [tensor = value](std::span<float> into) {
                                   std::memcpy(into.data(),
                                               tensor.to(at::kCPU, at::kFloat).contiguous().data_ptr(),
                                               into.size_bytes());
                                 }};
    }
    doubt = "its forward(input_ids, attention_mask) fails on a step of up to " +
            std::to_string(model.max_tokens) +
            (model.has_own_vocabulary ? " tokens"
                                      : " of MPNet's tokens; another model needs its vocab.txt beside it");
    if (device.is_cuda()) doubt += ", or it was traced on another device";
    traced.engine = traced_engine(model, options, device, [module](const at::Tensor& ids) mutable {
      return call_forward(module, ids);
    });
    return traced;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const c10::OutOfMemoryError&) {
    throw;
  } catch (const std::exception& failure) {
    throw fail(doubt, failure);
  }
}

}  // namespace libreward
