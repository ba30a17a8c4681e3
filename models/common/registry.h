// Things that are chosen by name at run time.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace atlasim {

/// A new policy is one new file that holds its class and a static `Registration`.
template <class Interface, class... Args>
class Registry {
 public:
  template <class Implementation>
  struct Registration {
    explicit Registration(const char* name) noexcept {
      factories()[name] = [](Args... args) { return std::make_unique<Implementation>(args...); };
    }
  };

  static std::unique_ptr<Interface> make(const std::string& name, Args... args) {
    return factories().at(name)(args...);
  }

  static std::vector<std::string_view> names() {
    std::vector<std::string_view> all;
    for (const auto& [name, factory] : factories()) all.push_back(name);
    return all;
  }

 private:
  static auto& factories() {
    static std::map<std::string, std::function<std::unique_ptr<Interface>(Args...)>> all;
    return all;
  }
};

}  // namespace atlasim
