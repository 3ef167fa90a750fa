#include "autograder/judge/order.h"

#include <random>

namespace cudalab {

std::uint64_t Order::random_seed() {
  constexpr unsigned kNineDigits = 1'000'000'000;
  return std::random_device{}() % kNineDigits;
}

Order Order::from_environment() {
  Order order;
  if (const auto task = environment("CUDALAB_TASK")) order.task = Task{std::stoi(*task)};
  if (const auto seed = environment("CUDALAB_SEED")) order.seed = std::stoull(*seed);
  order.backend = environment("CUDALAB_BACKEND").value_or(order.backend);
  order.file = environment("CUDALAB_FILE").value_or("");
  order.input = environment("CUDALAB_INPUT").value_or("");
  order.out = environment("CUDALAB_OUT").value_or("");
  return order;
}

std::map<std::string, std::string> Order::as_environment() const {
  return {{"CUDALAB_TASK", std::to_string(static_cast<int>(task))},
          {"CUDALAB_SEED", std::to_string(seed)},
          {"CUDALAB_BACKEND", backend},
          {"CUDALAB_FILE", file},
          {"CUDALAB_INPUT", input},
          {"CUDALAB_OUT", out}};
}

}  // namespace cudalab
