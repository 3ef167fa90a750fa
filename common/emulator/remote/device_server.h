/// @file
/// Serves an emulated GPU to one RemoteDevice, on a thread of its own. It trusts no request.
#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "common/emulator/finding.h"

namespace cudalab::emu::remote {

/// What a server has seen. After any but a finding, it has closed the connection.
struct Evidence {
  std::vector<Finding> findings;
  std::string unsupported;  ///< What the program uses and the emulator lacks.
  std::string malformed;    ///< Why a request was refused.
};

class DeviceServer {
 public:
  /// The socket must outlive the server.
  explicit DeviceServer(int socket);
  DeviceServer(const DeviceServer&) = delete;
  DeviceServer& operator=(const DeviceServer&) = delete;
  /// Stops a launch that is running.
  ~DeviceServer();

  /// Findings call the next device allocation by this name. It never counts as a leak.
  void name_next_allocation(const std::string& name);
  /// Reports all that was allocated since the evidence was last taken, and is not freed.
  void report_leaks();
  Evidence take_evidence();

 private:
  class Session;

  int socket_;
  std::unique_ptr<Session> session_;
  std::thread thread_;
};

}  // namespace cudalab::emu::remote
