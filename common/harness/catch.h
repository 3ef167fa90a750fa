/// @file
/// Catch2, whichever major version the system has.
#pragma once

#if CUDALAB_CATCH_VERSION >= 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

namespace cudalab {

/// Matches a string that holds `part`.
inline auto says(const std::string& part) {
#if CUDALAB_CATCH_VERSION >= 3
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

}  // namespace cudalab
