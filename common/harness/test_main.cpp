#include "common/harness/catch_runner.h"

int main(int argc, char** argv) {
  cudalab::CaseObserver nobody;
  return cudalab::run_cases(argc, argv, nobody);
}
