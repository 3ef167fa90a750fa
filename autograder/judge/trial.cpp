#include "autograder/judge/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/formats/error.h"
#include "common/harness/compare.h"

namespace cudalab {
namespace {

using protocol::Op;
using protocol::Space;

constexpr std::uint64_t kGuardBytes = 64 << 10;
constexpr std::uint64_t kAlignment = 256;  // As cudaMalloc gives.
constexpr std::uint64_t kPlaces = 256;     // Addresses that an array can take in its buffer.
constexpr std::size_t kOpeningCells = 16;
constexpr std::size_t kSampledCells = 512;
constexpr int kRepeatsOnAGpu = 30;
constexpr int kShuffledRepeats = 5;

std::uint32_t array_slot(ArrayId array) {
  return static_cast<std::uint32_t>(2 * array);
}

std::uint32_t pattern_slot(ArrayId array) {
  return array_slot(array) + 1;
}

bool has_pageable_arrays(const Problem& problem) {
  return problem.on_host && !problem.pinned;
}

Space space_of(const Array& array, const Problem& problem) {
  if (has_pageable_arrays(problem)) return Space::kHost;
  return problem.pinned && !array.is_scratch ? Space::kPinned : Space::kDevice;
}

template <class Item>
std::string_view bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

// Only an answer to random input is unlike every other right answer.
bool is_distinctive(const Problem& problem, const std::string& opening) {
  const auto random = [](const Array& array) {
    return array.contents.noise.high > array.contents.noise.low;
  };
  return opening.size() >= 2 * sizeof(float) &&
         opening.find_first_not_of(opening[0]) != std::string::npos &&
         std::ranges::any_of(problem.arrays, random);
}

Fault difference(const Array& array, const std::string& before, const std::string& after) {
  const auto changed = std::ranges::mismatch(before, after).in2;
  if (changed == after.end()) return std::nullopt;
  const Element element = array.shape.element;
  const std::size_t index = (changed - after.begin()) / size_of(element);
  return fmt::format(
      "gave two answers to the same input: {}[{}] was {:.9g}, and then {:.9g}. Blocks and warps "
      "run "
      "in no fixed order, so nothing may be added in the order in which they arrive, as atomicAdd "
      "does.",
      array.name, index, value_at(before, element, index), value_at(after, element, index));
}

}  // namespace

Trial::Trial(Worker& worker, const Problem& problem, Random& random)
    : worker_(worker),
      problem_(problem),
      random_(random),
      guarded_(has_pageable_arrays(problem) || !worker.program().emulated),
      offsets_(problem.arrays.size()) {
  // A pattern lies where its array is made, and the emulator's arrays are made on the host.
  const bool patterns_on_host = has_pageable_arrays(problem) || worker.program().emulated;
  for (ArrayId id = 0; id < problem.arrays.size(); ++id) {
    const Array& array = problem.arrays[id];
    const std::uint64_t bytes =
        array.shape.bytes() + (guarded_ ? 2 * kGuardBytes + kPlaces * kAlignment : 0);
    const Space space = space_of(array, problem);
    if (!guarded_ && space == Space::kDevice) {
      worker_.emulator()->name_next_allocation(bytes > 0 ? array.name : "");
    }
    worker_.ask({.op = Op::kAllocate, .space = space, .at = {array_slot(id)}, .bytes = bytes});
    Recipe& recipe = recipes_.emplace_back();
    recipe.shape = array.shape;
    recipe.noise = array.contents.noise;
    recipe.layout = array.contents.layout;
    recipe.marker = array.is_input ? 0 : poison(array.shape.element);
    if (const auto& pattern = array.contents.pattern) {
      recipe.pattern = {pattern->rows, pattern->cols};
      if (recipe.layout.windows && std::ssize(pattern->cells) < array.shape.cols) {
        throw Error("The rows of `{}` are longer than what they are cut from.", array.name);
      }
      const protocol::Address at{pattern_slot(id)};
      worker_.ask({.op = Op::kAllocate,
                   .space = patterns_on_host ? Space::kHost : Space::kDevice,
                   .at = at,
                   .bytes = recipe.pattern.bytes()});
      worker_.ask({.op = Op::kWrite, .at = at}, bytes_of(pattern->cells));
    }
  }
}

protocol::Address Trial::address_of(ArrayId array) const {
  return {array_slot(array), offsets_[array]};
}

void Trial::fill_guard(ArrayId array, std::uint64_t offset) {
  const Element element = recipes_[array].shape.element;
  Recipe guard;
  guard.shape = {1, static_cast<int>(kGuardBytes / size_of(element)), element};
  guard.marker = guard_marker(element, array);
  worker_.ask({.op = Op::kFill, .at = {array_slot(array), offset}, .recipe = guard});
}

void Trial::refill() {
  for (ArrayId id = 0; id < recipes_.size(); ++id) {
    recipes_[id].key = random_();
    if (guarded_) {
      offsets_[id] = kGuardBytes + random_() % kPlaces * kAlignment;
      fill_guard(id, offsets_[id] - kGuardBytes);
      fill_guard(id, offsets_[id] + recipes_[id].shape.bytes());
    }
    fill(id);
  }
}

void Trial::fill(ArrayId array) {
  worker_.ask({.op = Op::kFill,
               .at = address_of(array),
               .recipe = recipes_[array],
               .pattern_slot = pattern_slot(array)});
}

protocol::CallReport Trial::call(const std::string& function, protocol::Clock clock) {
  std::vector<protocol::Call> message(1);
  protocol::Call& call = message[0];
  function.copy(call.function.data(), call.function.size() - 1);
  call.clock = clock;
  for (const auto& [is_array, array, scalar] : problem_.arguments) {
    call.arguments.at(call.argument_count++) = {
        is_array, is_array ? address_of(array) : protocol::Address{}, scalar};
  }
  protocol::CallReport report;
  const std::string reply = worker_.ask({.op = Op::kCall}, bytes_of(message), sizeof report);
  std::memcpy(&report, reply.data(), sizeof report);
  return report;
}

std::vector<Cells> Trial::choose_cells(bool sample) {
  std::vector<Cells> chosen(recipes_.size());
  for (ArrayId id = 0; id < chosen.size(); ++id) {
    const std::uint64_t count = recipes_[id].shape.cells();
    if (!sample || count <= kSampledCells) continue;
    std::vector<std::uint64_t>& indices = chosen[id].indices;
    for (std::uint64_t i = 0; i < kOpeningCells; ++i) indices.push_back(i);
    indices.push_back(count - 1);
    // Some are crowded towards the start, as an output may be unspecified beyond that.
    std::uniform_real_distribution<double> share;
    while (indices.size() < kSampledCells / 4) {
      indices.push_back(static_cast<std::uint64_t>(std::pow(count - 1, share(random_))));
    }
    while (indices.size() < kSampledCells) indices.push_back(random_() % count);
  }
  return chosen;
}

void Trial::fetch(std::vector<Cells>& cells, bool written_arrays) {
  for (ArrayId id = 0; id < cells.size(); ++id) {
    const Array& array = problem_.arrays[id];
    if (array.is_scratch || static_cast<bool>(array.oracle) != written_arrays) continue;
    const Shape shape = recipes_[id].shape;
    const std::size_t cell_bytes = size_of(shape.element);
    const std::vector<std::uint64_t>& indices = cells[id].indices;
    cells[id].bytes =
        indices.empty()
            ? worker_.ask({.op = Op::kRead, .at = address_of(id), .bytes = shape.bytes()}, {},
                          shape.bytes())
            : worker_.ask({.op = Op::kGather, .at = address_of(id), .bytes = cell_bytes},
                          bytes_of(indices), indices.size() * cell_bytes);
  }
}

std::vector<Cells> Trial::fetch_everything() {
  std::vector<Cells> cells = choose_cells(false);
  fetch(cells, true);
  fetch(cells, false);
  return cells;
}

Fault Trial::inspect_guards(ArrayId array) {
  const Shape shape = recipes_[array].shape;
  const std::size_t guard_cells = kGuardBytes / size_of(shape.element);
  for (const bool after : {true, false}) {
    const std::uint64_t offset = offsets_[array] + (after ? shape.bytes() : -kGuardBytes);
    const std::string guard =
        worker_.ask({.op = Op::kRead, .at = {array_slot(array), offset}, .bytes = kGuardBytes}, {},
                    kGuardBytes);
    for (std::size_t distance = 0; distance < guard_cells; ++distance) {
      const std::size_t cell = after ? distance : guard_cells - 1 - distance;
      if (bits_at(guard, shape.element, cell) == guard_marker(shape.element, array)) continue;
      return fmt::format(
          "wrote outside `{}`, at index {}{} of an array of length {}. Check each index against "
          "the size before storing.",
          problem_.arrays[array].name, after ? "" : "-", distance + (after ? shape.cells() : 1),
          shape.cells());
    }
  }
  return std::nullopt;
}

Inputs Trial::inputs(bool sample) const {
  const auto computed = [this](ArrayId array, int row, int col) {
    const auto& pattern = problem_.arrays[array].contents.pattern;
    return cell_value(recipes_[array], pattern ? pattern->cells.data() : nullptr, row, col);
  };
  const std::uint64_t call = recipes_.empty() ? 0 : recipes_.front().key;
  if (sample) return {computed, call};
  // Checking every cell reads each input many times over.
  std::vector<std::vector<double>> stored(recipes_.size());
  for (ArrayId id = 0; id < stored.size(); ++id) {
    if (!problem_.arrays[id].is_input) continue;
    const Shape shape = recipes_[id].shape;
    stored[id].reserve(shape.cells());
    for (int row = 0; row < shape.rows; ++row) {
      for (int col = 0; col < shape.cols; ++col) stored[id].push_back(computed(id, row, col));
    }
  }
  return {[this, stored = std::move(stored)](ArrayId id, int row, int col) {
            return stored[id][static_cast<std::size_t>(row) * recipes_[id].shape.cols + col];
          },
          call};
}

Fault Trial::compare(ArrayId array, const Inputs& values, const Cells& cells) {
  const Shape shape = problem_.arrays[array].shape;
  Comparison comparison(problem_, array, values);
  for (std::size_t i = 0; i < cells.bytes.size() / size_of(shape.element); ++i) {
    const std::uint64_t index = cells.indices.empty() ? i : cells.indices[i];
    comparison.add({static_cast<int>(index / shape.cols), static_cast<int>(index % shape.cols)},
                   cells.bytes, i);
  }
  Fault fault = comparison.fault();
  if (fault) wrong_cells_ = comparison.map();
  return fault;
}

Fault Trial::inspect(const std::vector<Cells>& cells, Openings& openings) {
  const bool sample =
      std::ranges::any_of(cells, [](const Cells& some) { return !some.indices.empty(); });
  const Inputs values = inputs(sample);
  if (Fault fault = inspect_surroundings(cells, values)) return fault;
  if (Fault fault = inspect_outputs(cells, values, openings)) return fault;
  return sample ? std::nullopt : inspect_laws(cells, values);
}

Fault Trial::inspect_laws(const std::vector<Cells>& cells, const Inputs& before) const {
  const auto read = [&](ArrayId id, int row, int col) {
    const Shape shape = recipes_[id].shape;
    return value_at(cells[id].bytes, shape.element,
                    static_cast<std::size_t>(row) * shape.cols + col);
  };
  for (const Law& law : problem_.laws) {
    if (Fault fault = law(before, {read, ~before.call})) return fault;
  }
  return std::nullopt;
}

Fault Trial::inspect_surroundings(const std::vector<Cells>& cells, const Inputs& values) {
  for (ArrayId id = 0; guarded_ && id < cells.size(); ++id) {
    if (Fault fault = inspect_guards(id)) return fault;
  }
  for (ArrayId id = 0; id < cells.size(); ++id) {
    if (problem_.arrays[id].oracle) continue;
    if (Fault fault = compare(id, values, cells[id])) return fault;
  }
  return std::nullopt;
}

Fault Trial::inspect_outputs(const std::vector<Cells>& cells, const Inputs& values,
                             Openings& openings) {
  for (ArrayId id = 0; id < cells.size(); ++id) {
    if (!problem_.arrays[id].oracle) continue;
    const std::string opening =
        cells[id].bytes.substr(0, kOpeningCells * size_of(recipes_[id].shape.element));
    const bool distinctive = is_distinctive(problem_, opening);
    if (Fault fault = compare(id, values, cells[id])) {
      if (!distinctive || std::ranges::count(openings, opening) == 0) return fault;
      return "replayed the answer to an earlier call. Every call gets new input, so keep no "
             "results between calls.";
    }
    if (distinctive) openings.push_back(opening);
  }
  return std::nullopt;
}

Fault Trial::repeat(const std::vector<Cells>& first) {
  emu::remote::DeviceServer* const emulator = worker_.emulator();
  for (int left = emulator != nullptr ? kShuffledRepeats : kRepeatsOnAGpu; left > 0; --left) {
    for (ArrayId id = 0; id < recipes_.size(); ++id) {
      if (problem_.arrays[id].oracle || problem_.arrays[id].is_scratch) fill(id);
    }
    worker_.ask({.op = Op::kSettle});
    if (emulator != nullptr) emulator->shuffle(random_());
    call(problem_.function, protocol::Clock::kNone);
    if (emulator != nullptr) emulator->shuffle(0);

    std::vector<Cells> again = choose_cells(false);
    fetch(again, true);
    for (ArrayId id = 0; id < again.size(); ++id) {
      if (Fault fault = difference(problem_.arrays[id], first[id].bytes, again[id].bytes))
        return fault;
    }
  }
  return std::nullopt;
}

}  // namespace cudalab
