#include "autograder/compile/cache.h"

#include "common/harness/catch.h"

using namespace cudalab;

TEST_CASE("a job runs once for each content") {
  const ScratchFolder cache;
  const fs::path runs = cache.path() / "runs";
  Job job{
      {"sh", "-c", "cat in >output; echo note; printf x >>\"$0\"", runs}, {{"in", "one"}}, "sh"};
  const auto output = [&] { return read_file(make(job, cache.path()).file.value_or("")); };

  CHECK(output() == "one");
  CHECK(make(job, cache.path()).log == "note\n");
  CHECK(read_file(runs) == "x");

  job.files["in"] = "two";
  CHECK(output() == "two");
  job.toolchain_identity = "a newer sh";
  CHECK(output() == "two");
  CHECK(read_file(runs) == "xxx");

  write_file(make(job, cache.path()).file.value_or("").parent_path() / "job", "another job");
  CHECK(output() == "two");
  CHECK(read_file(runs) == "xxxx");
}

TEST_CASE("a failed job gives its log and no file") {
  const ScratchFolder cache;
  const Product product =
      make({{"sh", "-c", "echo >output; echo bad; exit 1"}, {}, ""}, cache.path());
  CHECK_FALSE(product.file);
  CHECK(product.log == "bad\n");
}
