// What every lab must have, and that the docs hold together.
#include <regex>

#include "autograder/course/course.h"
#include "autograder/course/samples.h"
#include "autograder/course/skeleton.h"
#include "common/formats/text.h"
#include "common/harness/catch.h"

using namespace cudalab;

namespace {

std::string unindented(const std::string& text) {
  std::string result = "\n";
  for (const std::string& line : split_lines(text)) result += std::string(trimmed(line)) + '\n';
  return result;
}

std::string between(const std::string& text, const std::string& open, const std::string& close,
                    std::size_t from = 0) {
  const std::size_t start = text.find(open, from) + open.size();
  return text.substr(start, text.find(close, start) - start);
}

}  // namespace

TEST_CASE("each skeleton is derived from its solution") {
  const Course course = Course::open();
  for (const Lab& lab : course.labs()) {
    INFO(lab.id << ": run ./cudalab skeletons");
    const std::string skeleton = read_text(lab.skeleton_file());
    CHECK(skeleton == derive_skeleton(read_text(lab.solution_file())));
    CHECK_THAT(skeleton, says("TODO") && !says("SOLUTION"));
  }
}

TEST_CASE("each lab has 100 points, four mistakes and an explained solution") {
  const Course course = Course::open();
  for (const Lab& lab : course.labs()) {
    INFO(lab.id);
    int points = 0;
    for (const CheckSpec& check : lab.checks) points += check.points;
    CHECK(points == 100);

    const std::string explanation = read_text(lab.solution_folder / "README.md");
    int mistakes = 0;
    for (const Sample& sample : samples_of(lab)) {
      INFO(sample.name);
      const bool is_mistake = sample.name.starts_with("mistakes/");
      if (is_mistake || sample.name.starts_with("cheats/")) CHECK_FALSE(sample.must_pass);
      if (is_mistake) CHECK_THAT(explanation, says(sample.file.stem()));
      mistakes += is_mistake ? 1 : 0;
    }
    CHECK(mistakes >= 4);
  }
}

TEST_CASE("each lesson has all its parts, and quotes its example truly") {
  const Course course = Course::open();
  for (const Lab& lab : course.labs()) {
    INFO(lab.id);
    const std::string lesson = read_text(lab.folder / "README.md");
    for (const char* part : {"## Goal", "## The idea", "(figure.svg)", "## Worked example",
                             "## Your task", "## How it is graded", "## Test yourself"}) {
      REQUIRE(contains(lesson, part));
    }
    for (const CheckSpec& check : lab.checks) {
      CHECK_THAT(lesson, says("| " + check.name + " | " + std::to_string(check.points) + " |"));
    }
    const std::string example =
        unindented(read_text(lab.folder / (lab.on_gpu ? "example.cu" : "example.cpp")));
    const std::string worked = between(lesson, "## Worked example", "## Your task");
    for (auto at = worked.find("```cpp"); at != std::string::npos;
         at = worked.find("```cpp", at + 1)) {
      CHECK_THAT(example, says(unindented(between(worked, "```cpp\n", "```", at))));
    }
  }
}

TEST_CASE("every link in the docs leads to a file") {
  const fs::path root = Course::open().root();
  std::vector<fs::path> pages = {root / "README.md"};
  for (const char* folder : {"docs", "labs", "solutions", "common"}) {
    for (const auto& entry : fs::recursive_directory_iterator(root / folder)) {
      const bool ours = entry.path().filename() == "README.md" || std::string(folder) == "docs";
      if (ours && entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  const std::regex link(R"(\]\(([\w./-]+)(#[\w-]+)?\))");
  for (const fs::path& page : pages) {
    const std::string text = read_text(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
      INFO(page << " links to " << match->str(1));
      CHECK(fs::exists(page.parent_path() / match->str(1)));
    }
  }
}
