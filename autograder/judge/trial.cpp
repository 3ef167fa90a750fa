#include "autograder/judge/trial.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/formats/error.h"
#include "common/harness/compare.h"

namespace cudalab {
namespace {

using protocol::Op;
using protocol::Space;

constexpr std::uint64_t kAlignment = 256;   // As cudaMalloc gives.
constexpr std::uint64_t kPageBytes = 4096;  // As cudaMallocHost gives. Copies are faster so.
constexpr std::uint64_t kPlaces = 256;      // Addresses that an array can take in its buffer.
constexpr std::size_t kSampledCells = 512;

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
      if (problem_.pinned) offsets_[id] -= offsets_[id] % kPageBytes;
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

}  // namespace cudalab
