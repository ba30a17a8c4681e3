#include "models/common/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string.hpp>
#include <numeric>

namespace atlasim {
namespace {

template <class Number>
std::string describe_range(Range<Number> range, Dimension dimension) {
  return fmt::format("{} to {}", format_quantity(static_cast<double>(range.least), dimension),
                     format_quantity(static_cast<double>(range.most), dimension));
}

template <class Number>
Number within(Number value, Range<Number> range, Dimension dimension, const std::string& text) {
  if (value < range.least || value > range.most) {
    throw InputError("{} is out of range; allowed: {}", text, describe_range(range, dimension));
  }
  return value;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

Parameter& Parameter::required() {
  is_required = true;
  return *this;
}

Parameter& Parameter::power_of_two() {
  allowed += ", a power of two";
  parse = [parse_number = parse](const Setting& setting) {
    parse_number(setting);
    const Count value = parse_whole(setting.items[0], Dimension::size);
    if (value != 0 && !std::has_single_bit(value)) throw InputError("{} is not a power of two", setting.items[0]);
  };
  return *this;
}

Parameter& Schema::scalar(std::string name, std::string help, std::string_view unit, std::string allowed,
                          const std::function<void(const std::string&)>& parse,
                          const std::function<std::string()>& print) {
  return parameters_.emplace_back(Parameter{std::move(name), std::move(help), std::string(unit), std::move(allowed),
                                            [parse](const Setting& setting) {
                                              if (setting.is_list) throw InputError("takes one value, not a list");
                                              parse(setting.items.at(0));
                                            },
                                            [print] {
                                              std::string text = print();
                                              return text.empty() ? Setting{} : Setting{{std::move(text)}};
                                            }});
}

Parameter& Schema::whole(std::string name, Count& field, Dimension dimension, Range<Count> range, std::string help) {
  return scalar(
      std::move(name), std::move(help), base_unit(dimension), describe_range(range, dimension),
      [=, &field](const std::string& text) { field = within(parse_whole(text, dimension), range, dimension, text); },
      [=, &field] { return field < range.least ? "" : format_quantity(static_cast<double>(field), dimension); });
}

Parameter& Schema::count(std::string name, Count& field, Range<Count> range, std::string help) {
  return whole(std::move(name), field, Dimension::number, range, std::move(help));
}

Parameter& Schema::size(std::string name, Bytes& field, Range<Bytes> range, std::string help) {
  return whole(std::move(name), field, Dimension::size, range, std::move(help));
}

Parameter& Schema::real(std::string name, double& field, Dimension dimension, Range<double> range, std::string help) {
  return scalar(
      std::move(name), std::move(help), base_unit(dimension), describe_range(range, dimension),
      [=, &field](const std::string& text) { field = within(parse_quantity(text, dimension), range, dimension, text); },
      [=, &field] { return format_quantity(field, dimension); });
}

Parameter& Schema::width(std::string name, double& field, std::string help) {
  return real(std::move(name), field, Dimension::width, {1, 65536}, std::move(help));
}

Parameter& Schema::duration(std::string name, Duration& field, std::string help) {
  return scalar(
      std::move(name), std::move(help), "ns or cycles", "0 to 1000000 of either",
      [&field](const std::string& text) {
        field = parse_duration(text);
        within(field.value, {0.0, 1e6}, Dimension::number, text);
      },
      [&field] { return format_duration(field); });
}

Parameter& Schema::flag(std::string name, bool& field, std::string help) {
  static constexpr std::array<std::string_view, 8> kWords{"false", "true", "no", "yes", "off", "on", "0", "1"};
  return scalar(
      std::move(name), std::move(help), "", "false, true",
      [&field](const std::string& word) { field = index_in(kWords, word) % 2 == 1; },
      [&field] { return field ? "true" : "false"; });
}

Parameter& Schema::text(std::string name, std::string& field, std::string help) {
  return scalar(
      std::move(name), std::move(help), "", "text", [&field](const std::string& text) { field = text; },
      [&field] { return field; });
}

Parameter& Schema::named(std::string name, std::string& field, const std::vector<std::string_view>& names,
                         std::string help) {
  return scalar(
      std::move(name), std::move(help), "", join(names),
      [&field, names](const std::string& word) { field = names[index_in(names, word)]; }, [&field] { return field; });
}

Parameter& Schema::texts(std::string name, std::vector<std::string>& field, std::string help) {
  return parameters_.emplace_back(Parameter{std::move(name), std::move(help), "", "a list",
                                            [&field](const Setting& setting) { field = setting.items; },
                                            [&field] {
                                              return Setting{field, true};
                                            }});
}

Parameter& Schema::counts(std::string name, std::vector<Count>& field, Range<Count> lengths, Range<Count> range,
                          std::string help) {
  const std::string length =
      lengths.least == lengths.most ? std::to_string(lengths.least) : describe_range(lengths, Dimension::number);
  const auto parse = [=, &field](const Setting& setting) {
    if (!setting.is_list && setting.items[0].find_first_of(",x(") != std::string::npos &&
        !setting.items[0].starts_with("0x")) {
      throw InputError("'{}' is not a number; a list goes in brackets, as in [64, 1024]", setting.items[0]);
    }
    if (setting.items.size() < lengths.least || setting.items.size() > lengths.most) {
      throw InputError("takes a list of {} numbers in brackets, not {}", length, setting.items.size());
    }
    field.clear();
    for (const std::string& text : setting.items) {
      field.push_back(within(parse_whole(text, Dimension::number), range, Dimension::number, text));
    }
  };
  const auto print = [&field] {
    Setting setting{{}, field.size() > 1};
    for (const Count value : field) setting.items.push_back(std::to_string(value));
    return setting;
  };
  return parameters_.emplace_back(Parameter{std::move(name), std::move(help), "",
                                            fmt::format("{} of {}", length, describe_range(range, Dimension::number)),
                                            parse, print});
}

void Schema::apply(Settings settings, std::string origin) {
  settings_ = std::move(settings);
  origin_ = std::move(origin);
  std::map<std::string, Parameter*, IgnoringCase> by_name;
  for (Parameter& parameter : parameters_) by_name[parameter.name] = &parameter;
  for (const auto& [name, setting] : settings_) {
    const auto known = by_name.find(name);
    if (known == by_name.end()) refuse_unknown(name);
    known->second->given = &setting;
    try {
      known->second->parse(setting);
    } catch (const InputError& error) {
      refuse(name, "{}", error.what());
    }
  }
  for (const Parameter& parameter : parameters_) {
    if (parameter.is_required && parameter.given == nullptr) {
      refuse(parameter.name, "missing ({}; allowed: {})", parameter.help, parameter.allowed);
    }
  }
}

void Schema::refuse_unknown(const std::string& name) const {
  std::vector<std::string_view> inside;
  std::vector<std::string_view> beside;
  const std::string group = name.substr(0, name.rfind('.') + 1);
  for (const Parameter& parameter : parameters_) {
    if (boost::istarts_with(parameter.name, name + ".")) inside.push_back(parameter.name);
    if (boost::istarts_with(parameter.name, group)) beside.push_back(parameter.name);
    if (boost::istarts_with(name, parameter.name + ".")) {
      refuse(name, "{} takes a value ({}), not keys", parameter.name, parameter.allowed);
    }
  }
  if (!inside.empty()) refuse(name, "takes the keys {}", join(inside));
  const std::string lower = boost::to_lower_copy(name.substr(0, 100));
  const auto nearest = std::ranges::min_element(
      parameters_, {}, [&](const Parameter& parameter) { return edit_distance(lower, parameter.name); });
  const bool can_list = !beside.empty() && beside.size() <= 40;
  refuse(name, "unknown key; the nearest is {}{}", nearest->name, can_list ? "; allowed: " + join(beside) : "");
}

const std::string& Schema::origin_of(const std::string& name) const {
  // A key that was left to its default is blamed on the nearest thing that the user did write.
  for (const std::string& key : {name, name.substr(0, name.find('.'))}) {
    const auto found = settings_.lower_bound(key);
    if (found != settings_.end() &&
        (boost::iequals(found->first, key) || boost::istarts_with(found->first, key + "."))) {
      return found->second.origin;
    }
  }
  return origin_;
}

std::string Schema::culprit(std::initializer_list<std::string> names) const {
  const auto* by_user = std::ranges::find_if(
      names, [&](const std::string& name) { return is_given(name) && settings_.at(name).source.empty(); });
  return by_user == names.end() ? *names.begin() : *by_user;
}

std::size_t Schema::index_in(std::span<const std::string_view> names, const std::string& word) {
  const std::string bare = boost::trim_copy(word);
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return boost::iequals(name, bare); });
  if (found == names.end()) throw InputError("'{}' is not one of {}", word, join(names));
  return static_cast<std::size_t>(found - names.begin());
}

std::string Schema::join(std::span<const std::string_view> names) { return fmt::format("{}", fmt::join(names, ", ")); }

}  // namespace atlasim
