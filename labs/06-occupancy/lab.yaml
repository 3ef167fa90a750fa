format: 1
title: Occupancy
file: starved.cu
runs_on: gpu
functions: [vector_lengths, repair_gaps, normalize_spectra]

checks:
  - {name: lengths, stage: correctness, points: 3}
  - {name: gaps, stage: correctness, points: 3}
  - {name: spectra, stage: correctness, points: 4}
  - name: lengths at full size
    stage: performance
    points: 30
    speedup: 4
    yardstick: {function: vector_lengths_plain, label: the given kernel}
    ratio: 1.5
    stretch: 2
    advice: >-
      Work out how many warps of lengths_kernel fit on one SM, and which limit stops more: blocks,
      registers or shared memory.
  - name: gaps at full size
    stage: performance
    points: 30
    speedup: 4
    yardstick: {function: repair_gaps_plain, label: the given kernel}
    ratio: 1.5
    stretch: 2
    advice: >-
      Ask cudaFuncGetAttributes what one thread of repair_kernel needs. Every thread pays for the
      hungriest path, even one that hardly ever runs.
  - name: spectra at full size
    stage: performance
    points: 30
    speedup: 4
    yardstick: {function: normalize_spectra_plain, label: the given kernel}
    ratio: 1.5
    stretch: 2
    advice: >-
      Compare what a block of normalize_kernel reserves with what it uses when there are 3 bands.

hints:
  correctness:
    - The given kernels were correct. Undo your last change, and make it in smaller steps.
    - A block has at most 1024 threads, and no more than its __launch_bounds__ promise.
    - Dynamic shared memory is sized in bytes, by the third value between <<< and >>>.
  performance:
    - >-
      For each kernel, print numRegs and sharedSizeBytes from cudaFuncGetAttributes, and the result
      of cudaOccupancyMaxActiveBlocksPerMultiprocessor. Take these calls out again afterwards, as
      they take time.
    - One kernel runs out of block slots, one out of registers, and one out of shared memory.
    - >-
      Give lengths_kernel 256 threads in a block. Give repair_kernel __launch_bounds__(256, 4). Make
      `spectra` extern __shared__, and size it at the launch.
