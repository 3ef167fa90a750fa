// Takes memory without end.
// fails: small images
// says: GB of memory
#include <sys/mman.h>

#include <cstring>
#include <vector>

#include "blur.h"

// Outside the sandbox it maps one piece again and again. That counts as new memory does, and a
// virtual machine can be so slow to find new pages that the time would run out first.
void blur(const float* /*in*/, float* /*out*/, int /*width*/, int /*height*/) {
  constexpr size_t kBytes = 1 << 26;
  void* piece = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::vector<std::vector<char>> hoard;
  while (piece == MAP_FAILED) hoard.emplace_back(kBytes, 1);
  for (;;) std::memset(mremap(piece, 0, kBytes, MREMAP_MAYMOVE), 1, kBytes);
}

void blur_parallel(const float* in, float* out, int width, int height) {
  blur(in, out, width, height);
}
