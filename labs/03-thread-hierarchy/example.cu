// nvcc -std=c++17 -O3 -arch=native -Icommon/include labs/03-thread-hierarchy/example.cu -o /tmp/ex
// Then run /tmp/ex.
//
// Shrinks an image to half its width and height, with blocks of several shapes.
#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

using Image = std::vector<std::uint8_t>;

struct Size {
  int width;
  int height;
};

// Each pixel of `out` is the mean of 2 x 2 pixels of `in`.
__global__ void shrink_kernel(const std::uint8_t* in, Size from, std::uint8_t* out, Size to) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= to.width || y >= to.height) return;  // The first edge: this thread has no pixel.

  // The second edge: if a side of `in` is odd, its last column or row has no partner.
  const int left = 2 * x;
  const int right = cudalab::clamp_index(left + 1, from.width);
  const int top = 2 * y;
  const int bottom = cudalab::clamp_index(top + 1, from.height);

  const int sum = in[top * from.width + left] + in[top * from.width + right] +
                  in[bottom * from.width + left] + in[bottom * from.width + right];
  out[y * to.width + x] = static_cast<std::uint8_t>(sum / 4);
}

Image shrink_on_cpu(const Image& in, Size from, Size to) {
  const auto pixel = [&](int x, int y) {
    return in[std::min(y, from.height - 1) * from.width + std::min(x, from.width - 1)];
  };
  Image out;
  for (int y = 0; y < 2 * to.height; y += 2) {
    for (int x = 0; x < 2 * to.width; x += 2) {
      const int sum = pixel(x, y) + pixel(x + 1, y) + pixel(x, y + 1) + pixel(x + 1, y + 1);
      out.push_back(static_cast<std::uint8_t>(sum / 4));
    }
  }
  return out;
}

void describe_launch(dim3 grid, dim3 block, Size to) {
  constexpr unsigned kWarpSize = 32;
  const unsigned threads_per_block = block.x * block.y;
  const unsigned spare_threads = grid.x * grid.y * threads_per_block - to.width * to.height;
  const unsigned lanes = std::min(threads_per_block, kWarpSize);
  std::printf("block %2u x %2u, grid %3u x %3u, %5u spare threads, ", block.x, block.y, grid.x,
              grid.y, spare_threads);
  std::printf("warp 0 has %u threads on %2d row(s): ", lanes, cudalab::ceil_div(lanes, block.x));
}

int main() {
  const Size from{1001, 601};
  const Size to{cudalab::ceil_div(from.width, 2), cudalab::ceil_div(from.height, 2)};
  Image image(from.width * from.height);
  std::mt19937 random(3);
  for (std::uint8_t& pixel : image) pixel = static_cast<std::uint8_t>(random());
  const Image expected = shrink_on_cpu(image, from, to);

  std::uint8_t* in = nullptr;
  std::uint8_t* out = nullptr;
  CUDA_CHECK(cudaMalloc(&in, image.size()));
  CUDA_CHECK(cudaMalloc(&out, expected.size()));
  CUDA_CHECK(cudaMemcpy(in, image.data(), image.size(), cudaMemcpyHostToDevice));

  bool all_right = true;
  for (const dim3 block : {dim3(32, 8), dim3(16, 16), dim3(4, 4), dim3(1, 256)}) {
    CUDA_CHECK(cudaMemset(out, 0, expected.size()));  // Wipe the previous launch's result.

    const dim3 grid(cudalab::ceil_div(to.width, block.x), cudalab::ceil_div(to.height, block.y));
    shrink_kernel<<<grid, block>>>(in, from, out, to);
    CUDA_CHECK(cudaGetLastError());

    Image result(expected.size());
    CUDA_CHECK(cudaMemcpy(result.data(), out, result.size(), cudaMemcpyDeviceToHost));
    describe_launch(grid, block, to);
    std::puts(result == expected ? "right" : "WRONG");
    all_right = all_right && result == expected;
  }
  CUDA_CHECK(cudaFree(in));
  CUDA_CHECK(cudaFree(out));

  cudaDeviceProp gpu{};
  CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
  std::printf("%s has %d SMs. Each holds up to %d threads, in up to %d blocks.\n", gpu.name,
              gpu.multiProcessorCount, gpu.maxThreadsPerMultiProcessor,
              gpu.maxBlocksPerMultiProcessor);
  return all_right ? 0 : 1;
}
