#include "common/worker/recipe.h"

#include <array>
#include <cmath>
#include <map>

#include "common/harness/catch.h"

using namespace cudalab;

TEST_CASE("random_bits is SplitMix64") {
  CHECK(random_bits(0, 0) == 0xE220A8397B1DCDAFU);
  CHECK(random_bits(0, 1) == 0x6E789E6AA1B965F4U);
}

TEST_CASE("uniform cells fill their range, and follow the key") {
  Recipe recipe{{100, 100}, 1, {-1, 3}, {}};
  Recipe other = recipe;
  other.key = 2;
  std::map<int, int> per_unit;
  int alike = 0;
  for (int i = 0; i < 10000; ++i) {
    const float value = cell_value(recipe, nullptr, i / 100, i % 100);
    ++per_unit[static_cast<int>(std::floor(value))];
    alike += value == cell_value(other, nullptr, i / 100, i % 100) ? 1 : 0;
  }
  CHECK(alike == 0);
  REQUIRE(per_unit.size() == 4);
  for (int unit = -1; unit < 3; ++unit) CHECK(std::abs(per_unit[unit] - 2500) < 200);
}

TEST_CASE("a pattern is tiled, under spikes at their rate") {
  const std::array<float, 6> pattern = {1, 2, 3, 4, 5, 6};
  Recipe recipe{{100, 100, Element::kByte}, 9, {}, {2, 3}};
  CHECK(cell_value(recipe, pattern.data(), 3, 4) == 5);

  recipe.noise = {0, 0, 0.2F, 0, 255};
  std::map<float, int> counts;
  for (int i = 0; i < 10000; ++i) ++counts[cell_value(recipe, pattern.data(), i / 100, i % 100)];
  CHECK(std::abs(counts[0] - 1000) < 120);
  CHECK(std::abs(counts[255] - 1000) < 120);
}
