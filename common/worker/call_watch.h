/// @file
/// Follows one call's use of the CUDA runtime, and times it with events.
#pragma once

#include <functional>

#include "common/worker/protocol.h"

namespace cudalab::worker {

/// Makes the call and waits for the whole device. If `timed`, the clock starts when the work
/// already queued on the default stream ends, and covers the call's launches on every stream.
protocol::CallReport watch_call(const std::function<void()>& call, bool timed);

}  // namespace cudalab::worker
