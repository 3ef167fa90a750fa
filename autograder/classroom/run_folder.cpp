#include "autograder/classroom/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

#include "common/formats/error.h"

namespace cudalab {
namespace {

using Json = nlohmann::json;

constexpr int kFolderFormat = 1;
constexpr const char* kState = "run.json";
constexpr const char* kOwnerMark = "class";

// A scratch folder names the folder that it serves, so no other is ever removed.
void remove_old_scratch(const fs::path& scratch, const fs::path& owner) {
  std::error_code ignored;
  if (fs::read_symlink(scratch / kOwnerMark, ignored) == owner) fs::remove_all(scratch, ignored);
}

}  // namespace

RunFolder::RunFolder(const fs::path& folder, std::string lab) : lab_(std::move(lab)) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) {
    throw Error("Cannot make the folder {}: {}. Choose another for --out.", display_path(folder),
                failure.message());
  }
  path_ = fs::canonical(folder);
  lock();
  load();
  fs::create_symlink(path_, scratch() / kOwnerMark);
  save();
}

void RunFolder::lock() {
  lock_ = Descriptor(open((path_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock_.get() < 0) {
    throw Error("Cannot write in {}: {}. Choose another folder for --out.", display_path(path_),
                std::strerror(errno));
  }
  // Some clusters' file systems have no locks. Records stay whole even there.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("Another `grade` is working in {}. Wait for it, or stop it and run this again.",
                display_path(path_));
  }
}

void RunFolder::load() try {
  if (!fs::exists(path_ / kState)) {
    for (const char* ours : {"records", "similarity", "slurm"}) {
      if (!fs::exists(path_ / ours)) continue;
      throw Error("{} is in the way, and there is no {} beside it. Move it, or change --out.",
                  display_path(path_ / ours), kState);
    }
    token_ = fmt::format("{:08x}", std::random_device{}());
    return;
  }
  const Json state = Json::parse(read_text(path_ / kState));
  if (state.at("format") != kFolderFormat) {
    throw Error("Another version of cudalab made {}. Use that one, or another folder for --out.",
                display_path(path_));
  }
  const std::string lab = state.at("lab");
  if (lab != lab_ && fs::exists(path_ / "records")) {
    throw Error("{} holds the grades of {}. Give each lab a folder of its own for --out.",
                display_path(path_), lab);
  }
  if (lab == lab_) state.at("backend").get_to(backend_);
  state.at("token").get_to(token_);
  remove_old_scratch(state.at("scratch").get<std::string>(), path_);
} catch (const Json::exception&) {
  throw Error("{} is damaged, or is not cudalab's. Choose another folder for --out.",
              display_path(path_ / kState));
}

void RunFolder::save() const {
  const Json state = {{"format", kFolderFormat},
                      {"lab", lab_},
                      {"backend", backend_},
                      {"token", token_},
                      {"scratch", scratch().string()}};
  write_file(path_ / kState, state.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

void RunFolder::set_backend(const std::string& backend) {
  backend_ = backend;
  save();
}

}  // namespace cudalab
