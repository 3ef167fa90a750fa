/// @file
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace cudalab::emu {

/// An array of zero bytes, whose pages cost nothing until they are written.
template <typename T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t size) : items_(static_cast<T*>(std::calloc(size, sizeof(T)))) {
    if (!items_) throw std::bad_alloc();
  }

  explicit operator bool() const { return items_ != nullptr; }
  T& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };
  std::unique_ptr<T, Free> items_;
};

}  // namespace cudalab::emu
