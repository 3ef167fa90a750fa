/// @file
/// Lets a judge call a function by name.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

/// Offers `function`, whose parameters are numbers and pointers, to the judge as `name`.
#define CUDALAB_EXPORT_AS(name, function) \
  static const ::cudalab::worker::Export cudalab_export_##name(#name, function)

/// Offers `function` to the judge under its own name.
#define CUDALAB_EXPORT(function) CUDALAB_EXPORT_AS(function, function)

namespace cudalab::worker {

struct Value {
  void* pointer = nullptr;
  double scalar = 0;
};

using Function = std::function<void(const std::vector<Value>&)>;

inline std::map<std::string, Function>& exported_functions() {
  static std::map<std::string, Function> functions;
  return functions;
}

class Export {
 public:
  template <class... Parameters>
  Export(const char* name, void (*function)(Parameters...)) {
    exported_functions()[name] = [function](const std::vector<Value>& values) {
      if (values.size() != sizeof...(Parameters)) {
        throw std::logic_error("the lab's problem passes the wrong number of arguments");
      }
      call(function, values, std::index_sequence_for<Parameters...>{});
    };
  }

 private:
  template <class Parameter>
  static Parameter convert(const Value& value) {
    if constexpr (std::is_pointer_v<Parameter>) {
      return static_cast<Parameter>(value.pointer);
    } else {
      return static_cast<Parameter>(value.scalar);
    }
  }

  template <class... Parameters, std::size_t... Index>
  static void call(void (*function)(Parameters...), const std::vector<Value>& values,
                   std::index_sequence<Index...> /*positions*/) {
    function(convert<Parameters>(values[Index])...);
  }
};

}  // namespace cudalab::worker
