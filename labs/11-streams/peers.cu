// The GPU code that an answer is timed against.
#include <algorithm>

#include "common/worker/export.h"
#include "denoise.h"

static void denoise_all(const std::uint8_t* video, std::uint8_t* result, int frames, int width,
                        int height) {
  const int frame_bytes = width * height;
  for (int at = 0; at < frames * frame_bytes; at += frame_bytes) {
    denoise_frame(video + std::max(at - frame_bytes, 0), video + at, result + at, width, height,
                  nullptr);
  }
}

// The best that can be done with no overlap: pinned memory, and one large copy each way.
void denoise_video_plain(const std::uint8_t* video, std::uint8_t* result,
                         std::uint8_t* device_video, std::uint8_t* device_result, int frames,
                         int width, int height) {
  const int frame_bytes = width * height;
  CUDA_CHECK(cudaMemcpyAsync(device_video, video, frames * frame_bytes, cudaMemcpyHostToDevice));
  denoise_all(device_video, device_result, frames, width, height);
  CUDA_CHECK(cudaMemcpy(result, device_result, frames * frame_bytes, cudaMemcpyDeviceToHost));
}
CUDALAB_EXPORT(denoise_video_plain);

// Perfect overlap would hide every copy behind the kernels.
void denoise_video_limit(const std::uint8_t* /*video*/, std::uint8_t* /*result*/,
                         std::uint8_t* device_video, std::uint8_t* device_result, int frames,
                         int width, int height) {
  denoise_all(device_video, device_result, frames, width, height);
}
CUDALAB_EXPORT(denoise_video_limit);
