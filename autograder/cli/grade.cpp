// Grades a class: reads the download, grades what has no record yet, and writes the gradebook.
#include <algorithm>
#include <set>

#include "autograder/classroom/copies.h"
#include "autograder/classroom/machine.h"
#include "autograder/classroom/progress_bar.h"
#include "autograder/classroom/roll.h"
#include "autograder/classroom/run_folder.h"
#include "autograder/classroom/similarity.h"
#include "autograder/cli/class_terms.h"
#include "autograder/gradebook/gradebook.h"
#include "autograder/report/terminal.h"
#include "autograder/system/interrupt.h"
#include "common/formats/text.h"

namespace cudalab {
namespace {

void say(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

std::string place_in_words(const std::string& backend) {
  return backend == "gpu" ? "the GPU" : backend == "cpu" ? "the CPU" : "the emulator";
}

// As where no second core is free for a check that needs one.
bool is_excused(const Check& check) {
  return check.stage == "performance" && check.status == Status::kSkipped && check.max_score == 0;
}

// Before the folder for the results is made, so that a slip leaves nothing behind.
Options with_sound_paths(Options options) {
  if (!fs::exists(options.submissions)) {
    throw Error("There is nothing at {}. Give the download, or a folder of submissions.",
                display_path(options.submissions));
  }
  if (lies_within(options.out, options.submissions)) {
    throw Error("--out lies among the submissions, and would be taken for one. Put it elsewhere.");
  }
  if (!options.replay.empty() && !fs::is_directory(fs::path(options.out) / "records")) {
    throw Error("{} holds no grades to replay. Check --out.", display_path(options.out));
  }
  if (options.slurm) Slurm::require();
  return options;
}

class ClassRun {
 public:
  ClassRun(const Course& course, const Options& options)
      : options_(with_sound_paths(options)),
        lab_(course.find(options.lab)),
        folder_(options.out, lab_.id),
        // A replay writes no file of the gradebook, so an edited one is no obstacle.
        book_(lab_, {options.out, options.roster, options.policy,
                     options.overwrite || !options.replay.empty()}),
        backend_(settle_backend(lab_, options, folder_.backend())),
        terms_(course, options, backend_, folder_.path()),
        class_(book_.read(options.submissions, folder_.scratch() / "submissions")),
        roll_(class_) {
    terms_.marker.order.private_folders.push_back(folder_.scratch() / "submissions");
  }

  ExitCode grade_all() {
    say(fmt::format("{} on {}: {} submission(s) in {}", lab_.id, place_in_words(backend_),
                    class_.submissions.size(), source_in_words(class_.source)));
    if (!options_.slurm && slurm_.has_jobs()) {
      throw Error("Slurm is still grading into {}. Wait with --slurm, or run `scancel --name={}`.",
                  display_path(folder_.path()), slurm_.job_name());
    }
    const std::vector<SourceHash> sources = ungraded();
    if (!sources.empty() && !options_.slurm) mark_here(sources);
    if (!sources.empty() && options_.slurm) mark_with_slurm(sources);
    folder_.set_backend(backend_);
    lay_out_for_similarity(folder_.path() / "similarity", lab_, class_);
    fill_gradebook();
    return summarise(book_.finish());
  }

  ExitCode replay() {
    const Roll::Entry& entry = roll_.find(options_.replay);
    std::optional<Record> before = records_.read(entry.hash);
    const bool same_terms = before.has_value();
    if (!before) before = records_.read_latest(entry.hash);
    if (!before) {
      throw Error("This file of {} has not been graded. Run this without --replay.",
                  names_of(*entry.submission));
    }
    Marker& marker = terms_.marker;
    marker.shared_seed = before->result.seed;
    marker.order.reveal = true;
    equip(marker, lab_);
    const Result now = marker.record_of(entry.submission->file).result;

    const Paint paint = Paint::for_stdout();
    say(as_text(now, paint));
    say(fmt::format("Source    SHA-256 {}", entry.hash));
    say(fmt::format("Recorded  {} on {}, by {}", verdict_line(before->result, paint),
                    before->result.device, before->tool_version));
    say(fmt::format("Replayed  {} on {}, by {}", verdict_line(now, paint), now.device,
                    marker.tool_version));
    if (!same_terms) say("The lab, overlay, back end, sandbox or tool has changed since then.");
    if (!now.error.empty()) return kExitError;
    const bool same =
        std::ranges::equal(now.checks, before->result.checks, {}, &Check::status, &Check::status);
    say(same ? "Every check ends as it did." : "They differ. To replace the grade, use --regrade.");
    return same ? kExitPassed : kExitFailed;
  }

 private:
  // Afterwards, a source has a record only if that is to stand.
  std::vector<SourceHash> ungraded() const {
    std::set<SourceHash> asked_for;
    for (const std::string& student : options_.regrade) asked_for.insert(roll_.find(student).hash);
    std::vector<SourceHash> sources;
    std::set<SourceHash> seen;
    for (const auto& [submission, hash] : roll_.entries()) {
      throw_if_interrupted();
      if (!seen.insert(hash).second) continue;
      // A Slurm task may write one at any moment, and that one must stay.
      const bool had_record = records_.has(hash);
      const std::optional<Record> record = records_.read(hash);
      if (record && !deserves_retry(record->result) && !asked_for.contains(hash) &&
          record->result.seed == options_.seed.value_or(record->result.seed)) {
        continue;
      }
      if (had_record) records_.set_aside(hash);
      records_.keep_source(hash, submission->file);
      sources.push_back(hash);
    }
    say(fmt::format("{} file(s) to grade, {} graded before", sources.size(),
                    seen.size() - sources.size()));
    return sources;
  }

  OnGraded reporting_to(ProgressBar& bar) {
    return [this, &bar](const SourceHash& hash) {
      const std::optional<Record> record = records_.read(hash);
      if (!record) return;
      std::string names;
      for (const Submission* owner : roll_.owners_of(hash)) {
        names += (names.empty() ? "" : "; ") + names_of(*owner);
      }
      for (const std::string& fault : record->faults) {
        bar.say(fmt::format("Tried {} again. {}", names, printable(fault)));
      }
      bar.advance(
          fmt::format("{:<28} {}", names, verdict_line(record->result, Paint::for_stdout())));
    };
  }

  void mark_here(const std::vector<SourceHash>& sources) try {
    Marker& marker = terms_.marker;
    // Whatever a killed run leaves is then in one folder, which the next run removes.
    fs::create_directory(folder_.scratch() / "tmp");
    setenv("TMPDIR", (folder_.scratch() / "tmp").c_str(), 1);
    equip(marker, lab_);
    ProgressBar bar(sources.size());
    if (const std::string warning = try_reference(marker, lab_); !warning.empty()) {
      bar.say(warnings_.emplace_back(warning));
    }
    folder_.set_backend(backend_);
    marker.mark(records_, sources, options_.jobs > 0 ? options_.jobs : usual_jobs(marker),
                reporting_to(bar));
  } catch (const Error&) {
    if (interrupted == 0) throw;
    throw Error("Interrupted. What is graded is kept: run the same command to go on.");
  }

  void mark_with_slurm(const std::vector<SourceHash>& sources) try {
    folder_.set_backend(backend_);
    ProgressBar bar(sources.size());
    const auto tell = [&](const std::string& line) { bar.say(line); };
    for (const SourceHash& hash :
         slurm_.mark(records_, sources, terms_.array, reporting_to(bar), tell)) {
      Record record{.tool_version = terms_.marker.tool_version};
      record.result.error = "Slurm's tasks ended without a result. " + slurm_.last_words();
      records_.write(hash, record);
    }
  } catch (const Error&) {
    if (interrupted == 0) throw;
    throw Error(
        "Interrupted, but the jobs go on. Run the same command to wait for them, or stop them with "
        "`scancel --name={}`.",
        slurm_.job_name());
  }

  std::vector<std::string> flags_of(const Roll::Entry& entry, const CopyFinder& finder) const {
    std::vector<std::string> flags;
    const std::string source = source_text(*entry.submission).value_or("");
    if (const auto resemblance = finder.nearest(source)) {
      flags.push_back("possible copy: " + resemblance->in_words());
    }
    const std::vector<const Submission*> owners = roll_.owners_of(entry.hash);
    if (owners.size() > 1 && finder.adds_to_given(source)) {
      flags.push_back(fmt::format(
          "the same file as {}{}", names_of(*owners[owners[0] == entry.submission ? 1 : 0]),
          owners.size() > 2 ? fmt::format(" and {} more", owners.size() - 2) : ""));
    }
    return flags;
  }

  void fill_gradebook() {
    const CopyFinder finder(lab_);
    std::set<std::string> devices;
    int partly_scored = 0;
    for (const Roll::Entry& entry : roll_.entries()) {
      throw_if_interrupted();
      const std::optional<Record> record = records_.read(entry.hash);
      if (!record) continue;  // The gradebook takes that for a machine's fault.
      if (record->result.error.empty()) devices.insert(record->result.device);
      partly_scored += std::ranges::any_of(record->result.checks, is_excused) ? 1 : 0;
      book_.add(*entry.submission, record->result, {entry.hash, record->tool_version},
                flags_of(entry, finder));
    }
    if (partly_scored > 0) {
      warnings_.push_back(fmt::format(
          "This machine could not score a timed check of {} submission(s), so theirs are scaled up "
          "from the other checks. For a full grade, use a new folder on an idle machine.",
          partly_scored));
    }
    if (devices.size() > 1) {
      warnings_.push_back(fmt::format(
          "The class was timed on {} kinds of device, so the speed ranking is not like for like.",
          devices.size()));
    }
  }

  ExitCode summarise(const ClassSummary& summary) {
    const auto list = [](const char* heading, const std::vector<std::string>& lines) {
      if (!lines.empty()) say('\n' + Paint::for_stdout().strong(heading));
      for (const std::string& line : lines) say("  " + wrapped(line, 4, prose_width()));
    };
    warnings_.insert(warnings_.end(), summary.warnings.begin(), summary.warnings.end());
    list("To review", summary.to_review);
    list("Warnings", warnings_);
    std::vector<std::string> files;
    files.reserve(summary.files.size());
    for (const fs::path& file : summary.files) files.push_back(display_path(file));
    list("Written", files);
    say(fmt::format("\n{} passed, {} failed, {} missing, {} undecided, {} not graded",
                    summary.passed, summary.failed, summary.missing, summary.held,
                    summary.machine_faults));
    if (summary.machine_faults == 0) return summary.held > 0 ? kExitUndecided : kExitPassed;
    throw Error(
        "A fault of the machine kept {} submission(s) from being graded. They have no score, and "
        "the same command tries them again.",
        summary.machine_faults);
  }

  const Options options_;
  const Lab& lab_;
  RunFolder folder_;
  Gradebook book_;
  std::string backend_;
  ClassTerms terms_;
  const Records& records_ = terms_.records;
  Slurm slurm_{folder_.path() / "slurm", "cudalab-" + folder_.token()};
  Class class_;
  Roll roll_;
  std::vector<std::string> warnings_;
};

// A task has the cores for one judge. If it is started again, it goes on where it stopped.
ExitCode mark_share(const Course& course, const Options& options,
                    const std::vector<SourceHash>& share) {
  const Lab& lab = course.find(options.lab);
  ClassTerms terms(course, options, settle_backend(lab, options, ""), options.out);
  equip(terms.marker, lab);
  if (const std::string warning = try_reference(terms.marker, lab); !warning.empty()) say(warning);
  terms.marker.mark(terms.records, share, 1, [](const SourceHash& hash) { say("Done: " + hash); });
  return kExitPassed;
}

}  // namespace

ExitCode grade_command(const Course& course, const Options& options) {
  if (const auto share = share_of_this_task()) return mark_share(course, options, *share);
  ClassRun run(course, options);
  return options.replay.empty() ? run.grade_all() : run.replay();
}

}  // namespace cudalab
