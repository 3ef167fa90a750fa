#include "autograder/compile/cache.h"

#include <algorithm>

#include "autograder/system/process.h"
#include "common/formats/error.h"

namespace cudalab {
namespace {

constexpr double kSecondsPerJob = 120;
constexpr std::size_t kMaxEntries = 600;

std::string describe(const Job& job) {
  std::string text;
  const auto add = [&](const std::string& part) {
    text += fmt::format("{}:{}", part.size(), part);
  };
  add(job.toolchain_identity);
  for (const std::string& word : job.words) add(word);
  for (const auto& [name, contents] : job.files) {
    add(name);
    add(contents);
  }
  for (const fs::path& library : job.libraries) {
    add(fmt::format("{} {}", library.string(),
                    fs::last_write_time(library).time_since_epoch().count()));
  }
  return text;
}

void drop_least_used(const fs::path& entries) {
  std::error_code ignored;  // Another check may be dropping the same ones.
  std::vector<std::pair<fs::file_time_type, fs::path>> by_age;
  for (const auto& entry : fs::directory_iterator(entries)) {
    by_age.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  if (by_age.size() <= kMaxEntries) return;
  std::ranges::sort(by_age);
  by_age.resize(kMaxEntries / 4);
  for (const auto& [time, entry] : by_age) fs::remove_all(entry, ignored);
}

// The entry appears whole or not at all. If another check got there first, its entry stands.
void store(const fs::path& entry, const fs::path& scratch, const std::string& description,
           const std::string& log) {
  const fs::path draft = entry.string() + "-" + scratch.filename().string();
  write_file(draft / "job", description);
  write_file(draft / "log", log);
  fs::copy_file(scratch / "output", draft / "output");
  std::error_code taken;
  fs::rename(draft, entry, taken);
  if (taken) fs::remove_all(draft);
  drop_least_used(entry.parent_path());
}

}  // namespace

Product make(const Job& job, const fs::path& cache_folder) {
  // An entry holds its whole job, so two jobs with one fingerprint are never confused.
  const std::string description = describe(job);
  fs::path entry = cache_folder / "compiled" / fingerprint(description);
  for (; fs::exists(entry); entry += "+") {
    if (fs::exists(entry / "output") && fs::exists(entry / "log") && fs::exists(entry / "job") &&
        read_file(entry / "job") == description) {
      std::error_code read_only;
      fs::last_write_time(entry, fs::file_time_type::clock::now(), read_only);
      return {entry / "output", read_file(entry / "log")};
    }
  }

  const ScratchFolder scratch;
  for (const auto& [name, contents] : job.files) write_file(scratch.path() / name, contents);
  for (const fs::path& library : job.libraries) {
    fs::create_symlink(library, scratch.path() / library.filename());
  }
  const Finished finished = run({.words = job.words,
                                 .folder = scratch.path(),
                                 .variables = {{"TMPDIR", "."}, {"LC_ALL", "C"}}},
                                kSecondsPerJob);
  if (!finished.exit) {
    return {std::nullopt,
            fmt::format("error: the compiler was still busy after {} seconds", kSecondsPerJob)};
  }
  if (!finished.succeeded()) {
    if (fs::space(scratch.path()).available < kMaxTextBytes) {
      throw Error("The disk under {} is full. Free some space.", scratch.path().string());
    }
    return {std::nullopt, finished.output};
  }
  store(entry, scratch.path(), description, finished.output);
  return {entry / "output", finished.output};
}

}  // namespace cudalab
