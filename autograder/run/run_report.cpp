#include "autograder/run/run_report.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "common/formats/text.h"

namespace cudalab {
namespace {

using Json = nlohmann::json;

struct Kind {
  const char* name;
  const char* usual_fix;
};

// In the order of emu::FindingKind.
constexpr std::array<Kind, 13> kKinds = {{
    {"out-of-bounds", "Guard the index, as in `if (i < n)`, and check that sizes are in bytes."},
    {"race",
     "Put a barrier between the two accesses, use an atomic, or give each thread its own "
     "element."},
    {"barrier-divergence",
     "Move the barrier out of the branch or loop, so that the whole block reaches it."},
    {"uninitialized-read", "Write every element before it is read; new memory is not zeroed."},
    {"invalid-pointer",
     "Give kernels only memory that CUDA allocated and that is not freed yet, and read device "
     "memory on the host through cudaMemcpy."},
    {"invalid-launch",
     "Keep a block to 1024 threads and 48 KB of shared memory, and no dimension at 0."},
    {"invalid-copy", "Check the order (destination, then source), the direction and the bytes."},
    {"invalid-free",
     "Free each allocation once, by the pointer that it gave, with the call that matches."},
    {"leak", "Free each allocation before its pointer is overwritten or the program ends."},
    {"misaligned", "Use a wide type only at an address that is a multiple of its size."},
    {"warp-mask", "Name in the mask exactly the lanes that make the call."},
    {"unsynchronized", "Wait for the earlier work first, with an event or a synchronize call."},
    {"hang", "Check that the loop's condition can change, and that what it waits for can happen."},
}};
static_assert(kKinds.size() == static_cast<std::size_t>(emu::FindingKind::kHang) + 1);

const Kind& kind_of(const Diagnosis& finding) {
  return kKinds.at(static_cast<std::size_t>(finding.kind));
}

std::string paragraph(const std::string& text) {
  return "  " + wrapped(text, 2, kReportWidth) + '\n';
}

std::string heading_and_source(const std::string& heading, const UserLine& where,
                               const Paint& paint) {
  if (where.file.empty()) return heading + '\n';
  return fmt::format("{} at {}\n{} {}\n", heading,
                     paint.strong(fmt::format("{}:{}", where.file, where.line)),
                     paint.faint(fmt::format("{:>7} |", where.line)),
                     printable(where.text.substr(0, 2 * kReportWidth)));
}

std::string text_of(const Diagnosis& finding, const Paint& paint) {
  std::string text = heading_and_source(paint.bad(kind_of(finding).name), finding.where, paint) +
                     paragraph(finding.message);
  for (const auto& [role, where] : finding.related) {
    text += heading_and_source("  " + role, where, paint);
  }
  return text + paragraph(std::string("Usual fix: ") + kind_of(finding).usual_fix);
}

std::string last_line(const RunReport& report, const Paint& paint) {
  const std::size_t count = report.findings.size();
  std::string text =
      count == 0 ? "" : paint.bad(fmt::format("{} finding{}.", count, count == 1 ? "" : "s"));
  const auto add = [&](const std::string& sentence) {
    text += (text.empty() ? "" : " ") + sentence;
  };
  if (!report.unsupported.empty()) {
    add("This is a limit of the emulator, not a fault of the program. Try it on a GPU.");
  } else if (!report.exit) {
    add(paint.bad("The program does not build."));
  } else {
    if (count == 0 && report.checked) add(paint.good("No findings."));
    add(report.exit->signal != 0 ? fmt::format("The program was ended by signal {} ({}).",
                                               report.exit->signal, strsignal(report.exit->signal))
                                 : fmt::format("The program exited with {}.", report.exit->code));
  }
  return text + '\n';
}

Json json_of(const UserLine& where) {
  return {{"file", where.file}, {"line", where.line}, {"source", where.text}};
}

Json json_of(const Diagnosis& finding) {
  Json json = json_of(finding.where);
  json["kind"] = kind_of(finding).name;
  json["message"] = finding.message;
  json["fix"] = kind_of(finding).usual_fix;
  json["related"] = Json::array();
  for (const auto& [role, where] : finding.related) {
    json["related"].emplace_back(json_of(where))["role"] = role;
  }
  return json;
}

}  // namespace

ExitCode RunReport::exit_code() const {
  if (!findings.empty()) return kExitFailed;
  if (!unsupported.empty()) return kExitUndecided;
  return exit && exit->succeeded() ? kExitPassed : kExitFailed;
}

std::string as_text(const RunReport& report, const Paint& paint) {
  constexpr std::size_t kMostShown = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(report.findings.size(), kMostShown); ++i) {
    text += '\n' + text_of(report.findings[i], paint);
  }
  if (report.findings.size() > kMostShown) text += paint.faint("\n(and more, which --json has)\n");
  if (report.found_unoptimised) {
    text += "\nFound in a second run, built with -G: the optimiser hid this from the first.\n";
  }
  if (!text.empty()) text += '\n';
  for (const std::string& what : report.unsupported) {
    text += fmt::format("{} {}\n", paint.unsure("Not supported:"), printable(what));
  }
  return text + last_line(report, paint);
}

std::string to_json_text(const RunReport& report) {
  Json json = {{"format", 1},
               {"backend", report.backend},
               {"checked", report.checked},
               {"compiler_output", report.compiler_output},
               {"exit_code", nullptr},
               {"findings", Json::array()},
               {"found_unoptimised", report.found_unoptimised},
               {"launches", Json::array()},
               {"unsupported", report.unsupported}};
  if (const auto& exit = report.exit) {
    json["exit_code"] = exit->signal != 0 ? 128 + exit->signal : exit->code;
  }
  for (const Diagnosis& finding : report.findings) json["findings"].push_back(json_of(finding));
  for (const LaunchRecord& launch : report.launches) {
    json["launches"].push_back({{"kernel", launch.kernel},
                                {"grid", launch.grid},
                                {"block", launch.block},
                                {"registers", launch.registers},
                                {"instructions", launch.instructions}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace cudalab
