/// @file
#pragma once

#include "common/emulator/finding.h"

namespace cudalab::emu::runtime {

/// The calls in the main executable that led here, even from within a signal handler.
Place host_place();

}  // namespace cudalab::emu::runtime
