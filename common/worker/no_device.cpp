#include "common/worker/backend.h"

std::unique_ptr<cudalab::worker::Backend> cudalab::worker::make_device_backend() {
  return nullptr;
}
