#include "testbenches/ascendc/source.h"

#include <algorithm>

#include "models/common/errors.h"
#include "testbenches/ascendc/cpp_text.h"
#include "testbenches/common/files.h"

namespace atlasim::ascendc {
namespace {

constexpr Bytes kMaxSourceBytes = 16 * kMiB;

bool is_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

bool is_host_name(std::string_view token) {
  return token == "<<<" || token.starts_with("aclrt") || token == "matmul_tiling" || token == "platform_ascendc" ||
         token == "optiling" || token == "ge";
}

/// The length of the comment, directive, string or character at the start of `text`; 0 if there is none.
std::size_t length_to_skip(std::string_view text) {
  const auto through = [&](std::string_view end) { return std::min(text.find(end, 2), text.size()) + end.size(); };
  if (text.starts_with("/*")) return through("*/");
  if (text.starts_with("R\"")) return through(fmt::format("){}\"", text.substr(2, text.find('(') - 2)));
  const bool is_quote = text[0] == '"' || text[0] == '\'';
  if (!is_quote && text[0] != '#' && !text.starts_with("//")) return 0;
  std::size_t length = 1;
  while (length < text.size() && text[length] != '\n' && !(is_quote && text[length] == text[0])) {
    const std::string_view rest = text.substr(length);
    length += rest.starts_with("\\\r\n")                 ? 3
              : rest[0] == '\\'                          ? 2
              : text[0] == '#' && rest.starts_with("/*") ? length_to_skip(rest)
                                                         : 1;
  }
  return length + 1;
}

}  // namespace

Source::Source(std::filesystem::path path) : path_(std::move(path)), text_(read_file(path_, kMaxSourceBytes)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  if (text_.find('\0') != std::string::npos) throw InputError("{} is not UTF-8 text", path_.string());
  tokenise();
  find_functions();
}

void Source::tokenise() {
  for (std::string_view rest = text_; !rest.empty();) {
    std::size_t length = std::isspace(static_cast<unsigned char>(rest[0])) != 0 ? 1 : length_to_skip(rest);
    if (length == 0) {
      const bool is_number = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
      while (length < rest.size() && (is_word(rest[length]) || (is_number && rest[length] == '\''))) ++length;
      length = rest.starts_with("<<<") ? 3 : std::max<std::size_t>(length, 1);
      tokens_.push_back(rest.substr(0, length));
    }
    rest.remove_prefix(std::min(length, rest.size()));
  }
}

std::size_t Source::offset(std::size_t token) const {
  return static_cast<std::size_t>(tokens_[token].data() - text_.data());
}

/// The token that closes a bracket or brace, or the count of tokens if none does.
std::size_t Source::closing(std::size_t open) const {
  const std::string_view close = tokens_[open] == "{" ? "}" : ")";
  std::size_t at = open;
  for (int depth = 0; at < tokens_.size(); ++at) {
    if (tokens_[at] == tokens_[open]) ++depth;
    if (tokens_[at] == close && --depth == 0) break;
  }
  return at;
}

bool Source::has(Span tokens, std::string_view token) const {
  return std::find(tokens_.data() + tokens.begin, tokens_.data() + tokens.end, token) != tokens_.data() + tokens.end;
}

void Source::find_functions() {
  std::size_t head = 0;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (tokens_[at] == "{" && at > head && !has({head, at}, "namespace") && tokens_[at - 1] != "extern") {
      const std::size_t end = closing(at);
      if (tokens_[at - 1] == ")") add_function({head, at}, {at, end});
      at = end;
    } else if (tokens_[at] != ";" && tokens_[at] != "{" && tokens_[at] != "}") {
      continue;
    }
    head = at + 1;
  }
}

void Source::add_function(Span head, Span body) {
  std::size_t open = head.begin;
  while (open < head.end && (tokens_[open] != "(" || closing(open) != head.end - 1)) ++open;
  if (open == head.begin || open == head.end) return;
  const std::string_view name = tokens_[open - 1];
  has_main_ |= name == "main";
  if (has(head, "__global__")) {
    if (text_.compare(offset(head.begin), 10, "extern \"C\"") == 0) c_linkages_.push_back(head.begin);
    Entry& entry = entries_.emplace_back(Entry{std::string(name), cores_of(head, body), {}});
    for (std::size_t at = open + 2; at < head.end; ++at) {
      if (tokens_[at] == "," || at + 1 == head.end) entry.parameters.emplace_back(tokens_[at - 1]);
    }
  } else if (body.end < tokens_.size() && !has(head, "__aicore__") &&
             (name == "main" || std::any_of(&tokens_[head.begin], &tokens_[body.end], is_host_name))) {
    host_bodies_.push_back(body);
  }
}

std::optional<Cores> Source::cores_of(Span head, Span body) const {
  if (has(head, "__vector__") || has(body, "KERNEL_TYPE_AIV_ONLY") || has(body, "KERNEL_TYPE_MIX_AIV_1_0")) {
    return Cores::vector;
  }
  if (has(head, "__cube__") || has(body, "KERNEL_TYPE_AIC_ONLY") || has(body, "KERNEL_TYPE_MIX_AIC_1_0")) {
    return Cores::cube;
  }
  if (has(body, "KERNEL_TYPE_MIX_AIC_1_1")) return Cores::mix_1_1;
  for (std::size_t at = head.begin; at + 4 < head.end; ++at) {
    if (tokens_[at] != "__mix__") continue;
    if (tokens_[at + 2] == "0") return Cores::vector;
    return tokens_[at + 4] == "0" ? Cores::cube : tokens_[at + 4] == "1" ? Cores::mix_1_1 : Cores::mix;
  }
  if (has(body, "KERNEL_TYPE_MIX_AIC_1_2")) return Cores::mix;
  // With no qualifier, Huawei's compiler goes by the instructions that a kernel holds.
  const Span all{0, tokens_.size()};
  if (has(all, "REGIST_MATMUL_OBJ")) {
    return text_.find("define ASCENDC_CUBE_ONLY") != std::string::npos ? Cores::cube : Cores::mix;
  }
  if (has(all, "Mmad")) return has(all, "ASCEND_IS_AIV") && has(all, "ASCEND_IS_AIC") ? Cores::mix : Cores::cube;
  return std::nullopt;
}

const Entry* Source::find(const std::string& expression) const {
  const std::string qualified = expression.substr(0, expression.find_first_of("< "));
  const auto found = std::ranges::find(entries_, qualified.substr(qualified.rfind(':') + 1), &Entry::name);
  return found == entries_.end() ? nullptr : &*found;
}

std::string Source::argument_of(std::string_view macro, int number) const {
  const auto open = static_cast<std::size_t>(std::ranges::find(tokens_, macro) - tokens_.begin()) + 1;
  if (open >= tokens_.size()) return "";
  std::string argument;
  for (std::size_t at = open + 1, end = closing(open); at < end; ++at) {
    if (tokens_[at] == ",") {
      --number;
    } else if (number == 0) {
      argument += tokens_[at];
    }
  }
  return argument;
}

std::string Source::as_cpp(bool with_host_code) const {
  std::string cpp = fmt::format("#line 1 {}\n", literal(path_.string()));
  std::size_t copied = 0;
  const auto replace = [&](std::size_t token, std::string_view with) {
    cpp.append(text_, copied, offset(token) - copied).append(with);
    copied = offset(token) + tokens_[token].size();
  };
  auto emptied = with_host_code ? host_bodies_.end() : host_bodies_.begin();
  bool is_in_launch = false;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (emptied != host_bodies_.end() && at == emptied->begin) {
      // A macro swallows the code, and leaves the directives within it to balance.
      replace(at, "{ ATLASIM_IGNORE(");
      replace(at = emptied++->end, ") }");
    } else if (std::ranges::binary_search(c_linkages_, at)) {
      // Entries are often named as functions of the C library are: `abs`, `exp`.
      replace(at, "");
      copied = text_.find("\"C\"", copied) + 3;
    } else if (tokens_[at] == "<<<" && at > 0 && tokens_[at - 1] != "operator") {
      std::size_t name = at - 1;
      for (int depth = 0; name > 0 && (depth > 0 || tokens_[name] == ">"); --name) {
        depth += static_cast<int>(tokens_[name] == ">") - static_cast<int>(tokens_[name] == "<");
      }
      replace(at, fmt::format("->*AscendC::Sim::Chevrons({}, ", literal(tokens_[name])));
      is_in_launch = true;
    } else if (is_in_launch && text_.compare(offset(at), 3, ">>>") == 0 && text_[offset(at) + 3] != '>') {
      replace(at, ")");
      copied += 2;
      is_in_launch = false;
    }
  }
  return cpp.append(text_, copied) + '\n';
}

}  // namespace atlasim::ascendc
