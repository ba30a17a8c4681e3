#include "platforms/yaml.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>

#include <boost/algorithm/string.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

namespace atlasim {
namespace {

/// Stops a parse that goes nowhere. At a stray comma, yaml-cpp finds one empty document after another for ever.
class StallGuard final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(position_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "unexpected character");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int position_ = -1;
};

bool is_under(const std::string& name, const std::string& prefix) {
  return name.size() > prefix.size() && name[prefix.size()] == '.' &&
         equal_ignoring_case(std::string_view(name).substr(0, prefix.size()), prefix);
}

class Flattener {
 public:
  explicit Flattener(std::function<std::string(const YAML::Node&)> origin) : origin_(std::move(origin)) {}

  /// `place` is the node whose line is blamed: the key, since an alias has the line of its anchor.
  void add(const std::string& name, const YAML::Node& node, const YAML::Node& place, Count depth) {
    nodes_ += 1 + node.size();
    if (depth > kMaxYamlDepth) throw InputError("{}: nested more than {} deep", origin_(place), kMaxYamlDepth);
    if (nodes_ > kMaxYamlNodes) {
      throw InputError("{}: more than {} values, with aliases expanded", origin_(place), kMaxYamlNodes);
    }
    if (name.size() > kMaxYamlKeyBytes) {
      throw InputError("{}: a key is longer than {} bytes", origin_(place), kMaxYamlKeyBytes);
    }
    if (node.IsMap()) return add_map(name, node, depth);
    if (node.IsNull()) throw InputError("{}: {}: has no value", origin_(place), name);
    if (node.IsSequence() && !std::all_of(node.begin(), node.end(), std::mem_fn(&YAML::Node::IsScalar))) {
      for (std::size_t i = 0; i < node.size(); ++i) add(fmt::format("{}.{}", name, i), node[i], node[i], depth + 1);
      for (auto entry = settings.lower_bound(name + "."); entry != settings.end() && is_under(entry->first, name);
           ++entry) {
        entry->second.list_suffix = entry->first.substr(name.size());
      }
      return;
    }
    Setting setting{{}, node.IsSequence(), origin_(place), node.Tag().starts_with('!') ? node.Tag().substr(1) : ""};
    const auto add_item = [&](const std::string& item) {
      text_bytes_ += item.size();
      if (text_bytes_ > 16 * kMaxYamlBytes) {
        throw InputError("{}: too much text, with aliases expanded", origin_(place));
      }
      setting.items.push_back(item);
    };
    if (node.IsScalar()) add_item(node.Scalar());
    for (std::size_t i = 0; setting.is_list && i < node.size(); ++i) add_item(node[i].Scalar());
    const auto [earlier, is_new] = settings.emplace(name, std::move(setting));
    if (!is_new) {
      throw InputError("{}: {}: duplicate key; it is also set at {}", origin_(place), name, earlier->second.origin);
    }
  }

  Settings settings;

 private:
  void add_map(const std::string& name, const YAML::Node& node, Count depth) {
    std::map<std::string, YAML::Node, IgnoringCase> seen;
    for (const auto& entry : node) {
      if (!entry.first.IsScalar()) throw InputError("{}: a key must be a plain word", origin_(entry.first));
      const std::string key = (name.empty() ? "" : name + ".") + boost::trim_copy(entry.first.Scalar());
      const auto [earlier, is_new] = seen.emplace(key, entry.first);
      if (!is_new) {
        throw InputError("{}: {}: duplicate key; it is also set at {}", origin_(entry.first), key,
                         origin_(earlier->second));
      }
      add(key, entry.second, entry.first, depth + 1);
    }
  }

  std::function<std::string(const YAML::Node&)> origin_;
  Count nodes_ = 0;
  Bytes text_bytes_ = 0;
};

/// Slips that are hard to see, and that yaml-cpp's messages do not name.
std::string likely_slip(const std::string& text) {
  if (text.find('\r') != std::string::npos && text.find('\n') == std::string::npos) {
    return " (lines end in CR alone; use LF or CRLF)";
  }
  if (text.find("```") != std::string::npos) return " (remove the ``` lines)";
  if (text.find("\u00A0") != std::string::npos) return " (the file has no-break spaces; use plain ones)";
  if (text.find("\n\t") != std::string::npos) return " (indent with spaces, not tabs)";
  std::istringstream lines(text);
  for (std::string word; lines >> word && word.size() < kMaxYamlKeyBytes; lines.ignore(kMaxYamlBytes, '\n')) {
    if (word[0] != '#' && word.find(':') < word.size() - 1) return " (put a space after the colon in '" + word + "')";
  }
  return "";
}

/// Maps whose keys are 0, 1, 2 and so on become lists again.
YAML::Node with_lists(const YAML::Node& node) {
  if (!node.IsMap()) return node;
  const bool is_list = node["0"].IsDefined();
  YAML::Node result;
  for (const auto& entry : node) {
    if (is_list) {
      result.push_back(with_lists(entry.second));
    } else {
      result[entry.first] = with_lists(entry.second);
    }
  }
  return result;
}

}  // namespace

YamlFile YamlFile::load(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string text(kMaxYamlBytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad()) {
    throw InputError("{}: cannot be read: {}", path.string(), std::strerror(errno));
  }
  text.resize(static_cast<std::size_t>(stream.gcount()));
  if (text.size() > kMaxYamlBytes) throw InputError("{}: is larger than {} KiB", path.string(), kMaxYamlBytes / kKiB);
  return parse(text, path.string());
}

YamlFile YamlFile::parse(const std::string& text, std::string name) {
  std::vector<YAML::Node> documents;
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    for (StallGuard guard; parser.HandleNextDocument(guard);) {
    }
    documents = YAML::LoadAll(text);
  } catch (const YAML::DeepRecursion& error) {
    throw InputError("{}:{}: nested more than {} deep", name, error.mark.line + 1, kMaxYamlDepth);
  } catch (const YAML::Exception& error) {
    throw InputError("{}:{}: not valid YAML: {}{}", name, error.mark.line + 1, error.msg, likely_slip(text));
  }
  std::erase_if(documents, std::mem_fn(&YAML::Node::IsNull));
  if (documents.empty()) throw InputError("{}:1: is empty{}", name, likely_slip(text));
  if (documents.size() > 1) {
    throw InputError("{}:{}: a second document; a file holds one", name, documents[1].Mark().line + 1);
  }
  return {std::move(name), documents[0]};
}

std::string YamlFile::origin(const YAML::Node& node) const { return fmt::format("{}:{}", name, node.Mark().line + 1); }

Settings YamlFile::flatten(const YAML::Node& node) const {
  if (!node.IsMap()) throw InputError("{}: expected lines of the form 'key: value'", origin(node));
  Flattener flattener([this](const YAML::Node& place) { return origin(place); });
  flattener.add("", node, node, 0);
  return std::move(flattener.settings);
}

Settings parse_assignment(const std::string& assignment, const std::string& origin) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) throw InputError("{}: '{}' is not KEY=VALUE", origin, assignment);
  const std::string key = boost::trim_copy(assignment.substr(0, equals));
  if (equals + 1 == assignment.size()) throw InputError("{}: {}: has no value", origin, key);
  const YAML::Node value = YamlFile::parse(assignment.substr(equals + 1), fmt::format("{} {}", origin, key)).root;
  Flattener flattener([&](const YAML::Node&) { return origin; });
  flattener.add(key, value, value, 0);
  return std::move(flattener.settings);
}

void overlay(Settings& settings, const Settings& layer) {
  for (const auto& [key, setting] : layer) {
    const bool is_in_list = key.ends_with(setting.list_suffix);  // Not if it has been given another name.
    extract(settings, is_in_list ? key.substr(0, key.size() - setting.list_suffix.size()) : key);
    for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1)) {
      settings.erase(key.substr(0, dot));
    }
  }
  for (const auto& [key, setting] : layer) settings[key] = setting;
}

Settings extract(Settings& settings, const std::string& prefix) {
  Settings extracted;
  for (auto entry = settings.lower_bound(prefix + "."); entry != settings.end() && is_under(entry->first, prefix);) {
    extracted[entry->first.substr(prefix.size() + 1)] = std::move(entry->second);
    entry = settings.erase(entry);
  }
  return extracted;
}

std::optional<Setting> take(Settings& settings, const std::string& key) {
  auto entry = settings.extract(key);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

YAML::Node to_yaml(const Schema& schema) {
  const YAML::Node root(YAML::NodeType::Map);
  for (const Parameter& parameter : schema.parameters()) {
    const Setting setting = parameter.print();
    if (setting.items.empty()) continue;
    std::vector<std::string> path;
    boost::split(path, parameter.name, boost::is_any_of("."));
    YAML::Node node = root;
    for (const std::string& part : path) node.reset(node[part]);
    if (setting.is_list) {
      node = setting.items;
      node.SetStyle(YAML::EmitterStyle::Flow);
    } else {
      node = setting.items[0];
    }
  }
  return with_lists(root);
}

}  // namespace atlasim
