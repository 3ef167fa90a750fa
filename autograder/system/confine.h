/// @file
#pragma once

namespace cudalab {

/// Bars the calling process, for good, from starting processes, signalling others, and outliving
/// its parent. Threads stay allowed. Safe to call between fork and exec.
void confine_to_one_process();

}  // namespace cudalab
