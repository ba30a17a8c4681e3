// Points at which observers watch the models. Watching never changes a result.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/common/numbers.h"

namespace atlasim {

/// A value that reports each of its changes, at the cost of one test when nobody listens.
class Signal {
 public:
  using Listener = std::function<void(Cycle, std::uint64_t)>;
  /// Returns the signal to 0, unless something else sets it in the same cycle.
  static constexpr std::uint64_t kPulseEnd = ~std::uint64_t{0};

  /// `at` may lie in the future, or at most `Probes::kLookBackSeconds` in the past.
  void set(Cycle at, std::uint64_t value) const {
    if (is_watched()) [[unlikely]] {
      report(at, value);
    }
  }
  [[nodiscard]] bool is_watched() const { return any_is_watched_ && listener_ != nullptr; }
  void watch(const Listener* listener) {
    listener_ = listener;
    any_is_watched_ = true;
  }

 private:
  [[gnu::cold, gnu::noinline]] void report(Cycle at, std::uint64_t value) const { (*listener_)(at, value); }

  static inline bool any_is_watched_ = false;  ///< Spares a plain run from bringing each signal into the host's cache.
  const Listener* listener_ = nullptr;
};

/// What the models of a platform offer to observers, under dotted names.
struct Probes {
  static constexpr double kLookBackSeconds = 4e-6;

  enum class Kind : std::uint8_t { state, tensor, flags, level, address, number };
  enum class Detail : std::uint8_t {
    overview,     ///< Changes seldom: shown for every core.
    instruction,  ///< Changes with every instruction: shown for the first core of each kind.
    transaction   ///< Changes with every request: shown on demand.
  };
  struct SignalProbe {
    std::string name;
    Signal* signal;
    Kind kind;
    Detail detail;
    std::span<const std::string_view> labels{};  ///< The names of a state's values.
  };
  /// A quantity that is read once a window.
  struct Gauge {
    std::string name;
    std::function<double()> read;
    bool is_total = true;  ///< A running total, of which the rate is of interest; else a level.
  };

  std::vector<SignalProbe> signals;
  std::vector<Gauge> gauges;
};

}  // namespace atlasim
