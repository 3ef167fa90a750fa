// g++ -std=c++17 -O3 -fopenmp labs/01-serial-baseline/example.cpp -o /tmp/example && /tmp/example
//
// Counts the bright pixels of an image in three ways, and times each one.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

constexpr float kBright = 192;

struct Image {
  int width;
  int height;
  std::vector<float> pixels;  // One row after another.
};

int count_by_columns(const Image& image) {
  int count = 0;
  for (int x = 0; x < image.width; ++x) {
    for (int y = 0; y < image.height; ++y) {
      count += image.pixels[y * image.width + x] >= kBright;
    }
  }
  return count;
}

int count_in_memory_order(const Image& image) {
  int count = 0;
  for (const float pixel : image.pixels) count += pixel >= kBright;
  return count;
}

int count_on_all_cores(const Image& image) {
  const int size = image.width * image.height;
  int count = 0;
#pragma omp parallel for reduction(+ : count)
  for (int i = 0; i < size; ++i) count += image.pixels[i] >= kBright;
  return count;
}

double wall_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

// On Linux, std::clock adds up the CPU time of all the threads of the process.
double cpu_ms() {
  return 1000.0 * std::clock() / CLOCKS_PER_SEC;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// Using the result also stops the optimiser from deleting the work.
void check(int result, int expected) {
  if (result == expected) return;
  std::printf("Counted %d bright pixels, not %d.\n", result, expected);
  std::exit(EXIT_FAILURE);
}

void measure(const char* name, int (*count)(const Image&), const Image& image, int expected) {
  constexpr int kSamples = 5;
  constexpr double kShortestSampleMs = 40;  // The CPU clock can lag by a few milliseconds.
  std::vector<double> wall_times;
  std::vector<double> cpu_times;

  check(count(image), expected);  // The warm-up.
  for (int sample = 0; sample < kSamples; ++sample) {
    const double cpu_start = cpu_ms();
    const double wall_start = wall_ms();
    int calls = 0;
    do {
      check(count(image), expected);
      ++calls;
    } while (wall_ms() - wall_start < kShortestSampleMs);
    wall_times.push_back((wall_ms() - wall_start) / calls);
    cpu_times.push_back((cpu_ms() - cpu_start) / calls);
  }

  const double bytes = image.pixels.size() * sizeof(float);
  const double wall = median(wall_times);
  std::printf("%-16s %9.2f %9.2f %8.1f\n", name, wall, median(cpu_times), bytes / wall / 1e6);
}

int main() {
  constexpr int kWidth = 4096;
  constexpr int kHeight = 2048;
  Image image{kWidth, kHeight, std::vector<float>(kWidth * kHeight)};
  // Every grey level from 0 to 255 is equally common, so a quarter of the pixels are bright.
  for (int i = 0; i < kWidth * kHeight; ++i) image.pixels[i] = i % 256;
  const int expected = kWidth * kHeight / 4;

  std::printf("%-16s %9s %9s %8s\n", "", "wall ms", "CPU ms", "GB/s");
  measure("by columns", count_by_columns, image, expected);
  measure("in memory order", count_in_memory_order, image, expected);
  measure("on all cores", count_on_all_cores, image, expected);
  std::printf("All three counted %d bright pixels.\n", expected);
}
