format: 1
title: Your first kernel
file: saxpy.cu
runs_on: gpu
functions: [saxpy, saxpy_from_host]
libraries: [cublas]
vendor: cuBLAS saxpy

checks:
  - {name: small arrays, stage: correctness, points: 20}
  - {name: long arrays, stage: correctness, points: 20}
  - {name: host arrays, stage: correctness, points: 20}
  - name: full size
    stage: performance
    points: 40
    speedup: 4
    yardstick: {function: saxpy_vendor, label: cuBLAS saxpy}
    ratio: 0.7
    stretch: 1.05
    advice: >-
      Launch thousands of blocks of 128 to 512 threads, and let neighbouring threads take
      neighbouring elements.

hints:
  correctness:
    - Give each thread a number of its own, from blockIdx.x, blockDim.x and threadIdx.x.
    - >-
      Round the number of blocks up with cudalab::ceil_div. The last block then has threads to
      spare, and those must do nothing. When n is 0, launch nothing.
    - >-
      In saxpy_from_host, sizes are in bytes: n * sizeof(float). Both x and y go to the GPU, only y
      comes back, and each cudaMalloc needs a cudaFree.
  performance:
    - How many threads does your launch start? A large GPU holds about 270,000 at once.
    - In a loop, step by the size of the whole grid, gridDim.x * blockDim.x, and not by 1.
    - Launch cudalab::ceil_div(n, 256) blocks of 256 threads. For the stretch mark, read float4s.
