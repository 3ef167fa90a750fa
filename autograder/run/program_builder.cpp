#include "autograder/run/program_builder.h"

#include <algorithm>
#include <future>

#include "autograder/compile/cache.h"
#include "autograder/run/tool_output.h"
#include "autograder/system/process.h"
#include "common/formats/error.h"
#include "common/formats/text.h"

namespace cudalab {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kRuntimeLibrary = "libcudalab_runtime.so";
constexpr const char* kShimSource = "common/emulator/runtime/toolkit_shim.cpp";

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words nvcc_for(Target target, const Toolchain& tools) {
  if (target == Target::kGpu) return tools.command;
  Words words = tools.command;
  std::erase_if(words, [](const std::string& word) {
    return word == "-O3" || word == "-lineinfo" || word.starts_with("-arch=");
  });
  // Every host call must leave a frame that addr2line can place; some versions misread DWARF 5.
  return words + Words{"-arch=compute_80",
                       "-code=compute_80",
                       "--no-compress",
                       "-cudart=none",
                       "-g",
                       "-O1",
                       "-Xcompiler=-fno-optimize-sibling-calls,-gdwarf-4"};
}

void add_with_includes(const fs::path& root, const std::string& name, FileSet& files) {
  if (files.contains(name)) return;
  files[name] = read_text(root / name);
  for (const std::string& line : split_lines(files[name])) {
    if (!line.starts_with("#include \"common/")) continue;
    const std::size_t start = line.find('"') + 1;
    add_with_includes(root, line.substr(start, line.find('"', start) - start), files);
  }
}

// The part of the emulator that depends on the layout of this toolkit's structures.
fs::path shim_object(const Course& course, const Toolchain& tools) {
  Job job{nvcc_for(Target::kEmulator, tools) + Words{"-I.", "-c", kShimSource, "-o", "output"},
          {},
          tools.identity};
  add_with_includes(course.root(), kShimSource, job.files);
  const Product product = make(job, course.cache_folder());
  if (!product.file) {
    throw Error("The emulator does not build with CUDA {}. The compiler said:\n{}", tools.version,
                product.log.substr(0, 2000));
  }
  return *product.file;
}

class Build {
 public:
  Build(const Toolchain& tools, const Sources& sources, Target target, std::stop_token stop)
      : tools_(tools), sources_(sources), target_(target), stop_(std::move(stop)) {}

  Program for_gpu() {
    program_.library_folders = tools_.library_folders;
    Words libraries = {"-Xlinker=--as-needed"};
    for (const std::string name : {"cublas", "cufft", "curand", "cusolver", "cusparse"}) {
      if (tools_.has_library(name)) libraries.push_back("-l" + name);
    }
    if (compile()) link(libraries);
    return program_;
  }

  Program for_emulator(const Course& course) {
    const fs::path runtime = fs::read_symlink("/proc/self/exe").parent_path() / kRuntimeLibrary;
    if (!fs::exists(runtime)) {
      throw Error("The emulator is not built. Run ./cudalab, which builds it.");
    }
    auto shim = std::async(std::launch::async, [&] { return shim_object(course, tools_); });
    if (!compile()) return program_;

    const fs::path here = sources_.folder() / out_;
    fs::copy_file(shim.get(), here / "shim.o");
    fs::create_symlink(runtime, here / kRuntimeLibrary);
    program_.library_folders = {here};
    if (target_ == Target::kEmulator) {
      program_.register_counts = here / "registers";
      write_file(program_.register_counts, register_counts_);
    }
    // The runtime was built by the system's compiler, whose libraries conda's linker cannot see.
    link({out_ / "shim.o", "--no-device-link", "-cudadevrt=none", "-L" + out_.string(),
          "-lcudalab_runtime", "-lpthread", "-ldl", "-Xlinker=--allow-shlib-undefined"});
    if (!program_.file) program_.unsupported = missing_cuda_functions(program_.log);
    return program_;
  }

 private:
  Finished run_tool(const Words& words) const {
    constexpr double kLongestSeconds = 600;
    const Deadline deadline = seconds_from_now(kLongestSeconds);
    Process tool({.words = words,
                  .folder = sources_.folder(),
                  .variables = {{"TMPDIR", out_}, {"LC_ALL", "C"}}});
    while (!tool.exit() && !stop_.stop_requested()) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw Error("The compiler was still busy after {} seconds.", kLongestSeconds);
      }
      tool.pump();
    }
    return {tool.exit(), tool.take_output()};
  }

  bool run_nvcc(const Words& arguments) {
    const Finished finished = run_tool(nvcc_for(target_, tools_) + arguments);
    program_.log += sources_.with_users_names(finished.output);
    return finished.succeeded();
  }

  // ptxas also refuses what no GPU could load, such as too much static shared memory.
  bool count_registers(const fs::path& ptx) {
    const fs::path beside_nvcc = fs::canonical(tools_.command.at(0)).parent_path() / "ptxas";
    const Finished finished = run_tool({fs::exists(beside_nvcc) ? beside_nvcc : "ptxas", "-v",
                                        "-arch=sm_80", ptx, "-o", out_ / "unused.cubin"});
    register_counts_ += register_counts(finished.output);
    if (!finished.succeeded()) program_.log += finished.output;
    return finished.succeeded();
  }

  bool compile() {
    return std::ranges::all_of(sources_.units(), [&](const Sources::Unit& unit) {
      const fs::path kept = out_ / std::to_string(objects_.size());
      fs::create_directories(sources_.folder() / kept);
      objects_.push_back(kept / "unit.o");
      Words words = unit.flags + Words{"-c", unit.file, "-o", objects_.back()};
      if (target_ == Target::kEmulatorUnoptimised) words.emplace_back("-G");
      if (target_ != Target::kEmulator || unit.file.extension() != ".cu") return run_nvcc(words);
      return run_nvcc(words + Words{"-lineinfo", "--keep", "--keep-dir", kept}) &&
             count_registers(kept / unit.file.filename().replace_extension(".ptx"));
    });
  }

  void link(const Words& libraries) {
    const fs::path file = out_ / sources_.units().at(0).file.stem().concat(".out");
    if (run_nvcc(objects_ + libraries + Words{"-o", file})) {
      program_.file = sources_.folder() / file;
    }
  }

  const Toolchain& tools_;
  const Sources& sources_;
  Target target_;
  std::stop_token stop_;
  fs::path out_ = fmt::format("build{}", static_cast<int>(target_));
  Words objects_;
  std::string register_counts_;
  Program program_;
};

}  // namespace

Program build_program(const Course& course, const Toolchain& tools, const Sources& sources,
                      Target target, const std::stop_token& stop) {
  Build build(tools, sources, target, stop);
  return target == Target::kGpu ? build.for_gpu() : build.for_emulator(course);
}

}  // namespace cudalab
