// Parameters, each declared once. Parsing, checks, help and the reference pages all follow from that.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string_view>

#include "models/common/errors.h"
#include "models/common/quantity.h"
#include "models/common/settings.h"

namespace atlasim {

inline constexpr Count kMaxCount = Count{1} << 40;

template <class Number>
struct Range {
  Number least;
  Number most;
};

struct Parameter {
  std::string name;
  std::string help;
  std::string unit;
  std::string allowed;
  std::function<void(const Setting&)> parse;
  std::function<Setting()> print;  ///< No items stands for "absent".
  bool is_required = false;
  const Setting* given = nullptr;

  Parameter& required();
  Parameter& power_of_two();
};

/// Binds dotted names to fields. A field's value before `apply` is its default; a count that is
/// below its range stands for "absent".
class Schema {
 public:
  Parameter& count(std::string name, Count& field, Range<Count> range, std::string help);
  Parameter& size(std::string name, Bytes& field, Range<Bytes> range, std::string help);
  Parameter& real(std::string name, double& field, Dimension dimension, Range<double> range, std::string help);
  /// A port's bytes per cycle.
  Parameter& width(std::string name, double& field, std::string help);
  Parameter& duration(std::string name, Duration& field, std::string help);
  Parameter& flag(std::string name, bool& field, std::string help);
  Parameter& text(std::string name, std::string& field, std::string help);
  Parameter& texts(std::string name, std::vector<std::string>& field, std::string help);
  /// A list of counts, of a length in `lengths`. One number stands for a list of one.
  Parameter& counts(std::string name, std::vector<Count>& field, Range<Count> lengths, Range<Count> range,
                    std::string help);
  /// One of `names`, kept as text.
  Parameter& named(std::string name, std::string& field, const std::vector<std::string_view>& names, std::string help);

  /// One of `names`, which are in the order of the enumeration.
  template <class Enum>
  Parameter& choice(const std::string& name, Enum& field, std::span<const std::string_view> names,
                    const std::string& help) {
    return scalar(
        name, help, "", join(names),
        [&field, names](const std::string& word) { field = static_cast<Enum>(index_in(names, word)); },
        [&field, names] { return std::string(names[static_cast<std::size_t>(field)]); });
  }

  void require_all() {
    for (Parameter& parameter : parameters_) parameter.required();
  }

  /// Sets the fields. Refuses unknown keys, bad values and missing required keys; `origin` is the
  /// place to blame for what is missing.
  void apply(Settings settings, std::string origin);

  [[nodiscard]] bool is_given(const std::string& name) const { return settings_.contains(name); }
  [[nodiscard]] const std::deque<Parameter>& parameters() const { return parameters_; }

  /// Throws an `InputError` that names the key and where it was set.
  template <class... Args>
  [[noreturn]] void refuse(const std::string& name, fmt::format_string<Args...> reason, Args&&... args) const {
    throw InputError("{}: {}: {}", origin_of(name), name, fmt::format(reason, std::forward<Args>(args)...));
  }
  /// Of keys that clash, the one to refuse: the first that the user set, if any.
  [[nodiscard]] std::string culprit(std::initializer_list<std::string> names) const;

  /// The position of `word` in `names`, ignoring case. Throws an `InputError` that lists them.
  static std::size_t index_in(std::span<const std::string_view> names, const std::string& word);

 private:
  Parameter& scalar(std::string name, std::string help, std::string_view unit, std::string allowed,
                    const std::function<void(const std::string&)>& parse, const std::function<std::string()>& print);
  Parameter& whole(std::string name, Count& field, Dimension dimension, Range<Count> range, std::string help);
  [[noreturn]] void refuse_unknown(const std::string& name) const;
  [[nodiscard]] const std::string& origin_of(const std::string& name) const;
  static std::string join(std::span<const std::string_view> names);

  std::deque<Parameter> parameters_;
  Settings settings_;
  std::string origin_;
};

}  // namespace atlasim
