// How the simulator calls a kernel: with a workload's arguments, or from a launch in the source's `main`.
#pragma once

#include "ascendc_matmul.h"

namespace AscendC::Sim {

/// `kernel<<<blocks, 0, stream>>>(arguments)` is rewritten as `kernel->*Chevrons{"kernel", blocks, 0,
/// stream}(arguments)`.
struct Chevrons {
  template <class Blocks, class... Ignored>
  Chevrons(const char* kernel, Blocks count, const Ignored&...) : name(kernel), blocks(count) {}
  template <class... Values>
  auto operator()(Values... values) const {
    return std::pair(*this, std::tuple(values...));
  }

  const char* name;
  Size blocks;
};

template <class T>
const void* pointer_in(const T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return value;
  } else {
    return nullptr;
  }
}

template <class... Parameters, class... Values>
void operator->*(void (*kernel)(Parameters...), const std::pair<Chevrons, std::tuple<Values...>>& call) {
  using Arguments = std::tuple<std::decay_t<Parameters>...>;
  const auto arguments =
      std::apply([](auto... values) { return Arguments{(std::decay_t<Parameters>)values...}; }, call.second);
  const auto run = [](void* code, const void* given) {
    std::apply((decltype(kernel))code, *static_cast<const Arguments*>(given));
  };
  std::apply(
      [&](const auto&... each) {
        atlasim_host->launch({call.first.name, (void*)kernel, run, &arguments}, call.first.blocks,
                             {pointer_in(each)...});
      },
      arguments);
}

/// Stands for an argument that is not a tiling.
struct Plain {};
/// A tiling of the workload's: `fill` sets its fields. With a void `Declared`, the parameter's own type is taken.
template <class Declared, class Fill>
struct Tiling {
  Fill fill;
};
template <class Declared, class Fill>
Tiling<Declared, Fill> tiling(Fill fill) {
  return {fill};
}

template <class Field, class Value>
void assign(Field& field, Value value, At at = {}) {
  field = Field(value);
  if constexpr (std::is_integral_v<Field>) {
    require(at, (long double)field == (long double)value, "a value does not fit its field");
  }
}

/// Completes a `TCubeTiling`, and leaves anything else alone.
template <class T>
void settle(T& part, Size cores) {
  if constexpr (std::is_same_v<T, TCubeTiling>) complete(part, cores);
}

template <class Parameter, class Given>
struct Binding {
  static constexpr Signature kSignature{std::is_pointer_v<Parameter>    ? Signature::Kind::pointer
                                        : std::is_unsigned_v<Parameter> ? Signature::Kind::natural
                                        : std::is_integral_v<Parameter> || std::is_enum_v<Parameter>
                                            ? Signature::Kind::integer
                                        : std::is_convertible_v<float, Parameter> ? Signature::Kind::real
                                                                                  : Signature::Kind::structure,
                                        sizeof(Parameter)};
  static Parameter bind(Given, const Argument& argument) {
    if constexpr (std::is_pointer_v<Parameter>) {
      return reinterpret_cast<Parameter>(argument.pointer);
    } else if constexpr (kSignature.kind == Signature::Kind::real) {
      return Parameter(argument.real);
    } else if constexpr (kSignature.kind == Signature::Kind::structure) {
      return {};
    } else {
      return Parameter(argument.integer);
    }
  }
};
template <class Parameter, class Declared, class Fill>
struct Binding<Parameter, Tiling<Declared, Fill>> {
  using Own = std::remove_cv_t<std::remove_pointer_t<Parameter>>;
  using Data = std::conditional_t<std::is_class_v<Own>, Own, Declared>;
  static_assert(std::is_class_v<Data>,
                "atlasim: the kernel does not say which struct its tiling is: give the tiling a `type`");
  static constexpr Signature kSignature{
      std::is_pointer_v<Parameter> ? Signature::Kind::pointer : Signature::Kind::structure, sizeof(Data)};

  static Parameter bind(Tiling<Declared, Fill> given, const Argument& argument) {
    Data data{};
    given.fill(data);
    if constexpr (std::is_pointer_v<Parameter>) {
      return (Parameter)std::memcpy(argument.pointer, &data, sizeof data);
    } else {
      return data;
    }
  }
};

/// What the generated code exports for an entry.
template <class... Parameters, class... Given>
const Signature* bind(void (*kernel)(Parameters...), Launch& launch, const Argument* values, Given... given) {
  if constexpr (sizeof...(Parameters) != sizeof...(Given)) {
    static constexpr Signature kCounted[] = {Binding<std::decay_t<Parameters>, Plain>::kSignature...,
                                             {Signature::Kind::end}};
    return kCounted;
  } else {
    static constexpr Signature kSignatures[] = {Binding<std::decay_t<Parameters>, Given>::kSignature...,
                                                {Signature::Kind::end}};
    using Arguments = std::tuple<std::decay_t<Parameters>...>;
    launch.kernel = (void*)kernel;
    launch.call = [](void* code, const void* bound) {
      std::apply((decltype(kernel))code, *static_cast<Arguments*>(const_cast<void*>(bound)));
    };
    if (values != nullptr) {
      static Arguments arguments;
      arguments = Arguments{Binding<std::decay_t<Parameters>, Given>::bind(given, *values++)...};
      launch.arguments = &arguments;
    }
    return kSignatures;
  }
}

}  // namespace AscendC::Sim

// A source with a GET_TILING_DATA of its own expects a layout of its own.
#define ATLASIM_EXPANDED_SIZE(...) sizeof ATLASIM_TEXT(__VA_ARGS__)
#define ATLASIM_REQUIRE_OWN_GET_TILING_DATA                                                   \
  static_assert(ATLASIM_EXPANDED_SIZE(GET_TILING_DATA(a, b)) ==                               \
                    ATLASIM_EXPANDED_SIZE(GET_TILING_DATA_WITH_STRUCT(ATLASIM_TILING, a, b)), \
                "atlasim: the source defines GET_TILING_DATA itself: give the tiling a `type`")
