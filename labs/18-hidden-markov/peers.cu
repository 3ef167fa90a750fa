// The limits that an answer is timed against: the arithmetic of every transition, and nothing else.
#include "common/worker/export.h"
#include "common/worker/limit_probes.h"

static double transitions_in(int states, int sequences, int length) {
  return 1.0 * states * states * sequences * (length - 1);
}

void forward_limit(const float* /*start*/, const float* /*transitions*/, const float* /*emissions*/,
                   const unsigned char* /*letters*/, float* log_likelihoods, int states,
                   int sequences, int length) {
  cudalab::multiply_adds(transitions_in(states, sequences, length), log_likelihoods);
}
CUDALAB_EXPORT(forward_limit);

// Two transitions, in the fastest way that we know. Positive floats are in the same order as their
// bits, and an H100 takes the greatest of three integers in one instruction.
struct AddAndCompareTwice {
  __device__ float operator()(float score, float /*varying*/) const {
    const int one = __float_as_int(score + first_step);
    const int other = __float_as_int(score + second_step);
    return __int_as_float(__vimax3_s32(one, other, rival));
  }

  float first_step;
  float second_step;
  int rival;
};

void viterbi_limit(const float* /*log_start*/, const float* /*log_transitions*/,
                   const float* /*log_emissions*/, const unsigned char* /*letters*/, float* scores,
                   unsigned char* /*paths*/, unsigned char* /*scratch*/, int states, int sequences,
                   int length) {
  cudalab::repeat_on_registers(AddAndCompareTwice{1, 2, 0},
                               transitions_in(states, sequences, length) / 2, scores);
}
CUDALAB_EXPORT(viterbi_limit);
