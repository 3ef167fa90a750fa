// Takes the best state of each column, with no traceback. Those states need not make a good path.
// fails: viterbi against all paths
// says: the best path scores
#include "hmm.h"

#include <cudalab/cuda_check.h>

__global__ void forward_kernel(const float* start, const float* transitions, const float* emissions,
                               const unsigned char* letters, float* log_likelihoods, int states,
                               int length) {
  __shared__ float alpha[kMaxStates];
  const int to = threadIdx.x;
  letters += blockIdx.x * length;
  float arriving = start[to];
  float log_scale = 0;
  for (int t = 0; t < length; ++t) {
    alpha[to] = arriving * emissions[letters[t] * states + to];
    __syncthreads();
    float total = 0;
    arriving = 0;
    for (int from = 0; from < states; ++from) {
      total += alpha[from];
      arriving += alpha[from] * transitions[from * states + to];
    }
    __syncthreads();
    arriving /= total;
    log_scale += logf(total);
  }
  if (to == 0) log_likelihoods[blockIdx.x] = log_scale;
}

__global__ void viterbi_kernel(const float* start, const float* transitions, const float* emissions,
                               const unsigned char* letters, float* scores, unsigned char* paths,
                               int states, int length) {
  __shared__ float score[kMaxStates];
  const int to = threadIdx.x;
  float arriving = start[to];
  for (int t = 0; t < length; ++t) {
    const int at = blockIdx.x * length + t;
    score[to] = arriving + emissions[letters[at] * states + to];
    __syncthreads();
    int leader = 0;
    arriving = -INFINITY;
    for (int from = 0; from < states; ++from) {
      arriving = fmaxf(arriving, score[from] + transitions[from * states + to]);
      if (score[from] > score[leader]) leader = from;
    }
    if (to == 0) {
      paths[at] = leader;  // MISTAKE
      scores[blockIdx.x] = score[leader];
    }
    __syncthreads();
  }
}

void forward(const float* start, const float* transitions, const float* emissions,
             const unsigned char* letters, float* log_likelihoods, int states, int sequences,
             int length) {
  forward_kernel<<<sequences, states>>>(start, transitions, emissions, letters, log_likelihoods,
                                        states, length);
  CUDA_CHECK(cudaGetLastError());
}

void viterbi(const float* log_start, const float* log_transitions, const float* log_emissions,
             const unsigned char* letters, float* scores, unsigned char* paths,
             unsigned char* /*scratch*/, int states, int sequences, int length) {
  viterbi_kernel<<<sequences, states>>>(log_start, log_transitions, log_emissions, letters, scores,
                                        paths, states, length);
  CUDA_CHECK(cudaGetLastError());
}
