#include "common/emulator/runtime/modules.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "common/emulator/ptx/fat_binary.h"
#include "common/emulator/runtime/abi.h"

namespace cudalab::emu::runtime {
namespace {

constexpr int kDefaultRegisters = 32;

}  // namespace

Modules::Modules(Device& device) : device_(device) {
  // Only ptxas knows how many registers a kernel takes, so `cudalab run` passes its answers on.
  if (const char* path = std::getenv("CUDALAB_REGISTERS")) {
    std::ifstream file(path);
    std::string name;
    int count = 0;
    while (file >> name >> count) register_counts_[name] = count;
  }
}

void Modules::add_kernel(Module& module, const void* key, const std::string& name) {
  kernel_entries_.try_emplace(key, Entry{&module, name});
}

void Modules::add_variable(Module& module, const void* key, const std::string& name,
                           std::size_t size) {
  variable_entries_.try_emplace(key, Entry{&module, name, size});
}

void Modules::add_managed(Module& module, void* memory, const std::string& name, std::size_t size) {
  module.managed.emplace_back(name, memory);
  variable_entries_.try_emplace(memory, Entry{&module, name, size, true});
}

int Modules::load(Module& module) {
  if (!module.number) {
    module.number = device_.load(ptx::extract_ptx(module.fat_binary), module.managed);
  }
  return *module.number;
}

Kernel& Modules::kernel(const void* key) {
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  const auto found = kernel_entries_.find(key);
  require(found != kernel_entries_.end(), Error::kInvalidDeviceFunction);
  const Entry& entry = found->second;

  const int module = load(*entry.module);
  const auto info = device_.kernel(module, entry.name);
  if (!info) throw CallFailed{Error::kInvalidDeviceFunction};
  const auto counted = register_counts_.find(entry.name);
  const int registers = counted == register_counts_.end() ? kDefaultRegisters : counted->second;
  const std::size_t shared_left =
      kDefaultSharedBytes - std::min(kDefaultSharedBytes, info->static_shared_bytes);
  return kernels_[key] = {module, entry.name, *info, registers, shared_left};
}

std::optional<Symbol> Modules::symbol(const void* key) {
  const auto found = variable_entries_.find(key);
  if (found == variable_entries_.end()) return std::nullopt;
  const Entry& entry = found->second;
  const int module = load(*entry.module);
  if (entry.is_managed) return Symbol{address_of(key), entry.size};
  const auto address = device_.variable(module, entry.name);
  if (!address) return std::nullopt;
  return Symbol{*address, entry.size};
}

void Modules::reset() {
  kernels_.clear();
  for (const auto& [key, entry] : variable_entries_) {
    if (entry.is_managed) std::fill_n(pointer_to(address_of(key)), entry.size, std::byte{0});
  }
  for (Module& module : modules_) {
    module.number.reset();
    // A later load would undo what the host writes to these variables in the meantime.
    if (!module.managed.empty()) load(module);
  }
}

}  // namespace cudalab::emu::runtime
