# Which tiling runs this matmul fastest? Tilings that overflow a buffer are refused, with the rule that they break.
title: The best matmul tiling
workload:
  kernel: matmul
  shape: {m: 1024, n: 3072, k: 1024}
  dtype: {a: fp16, b: fp16, c: fp16}
axes:
  workload.tiling:
    baseM: {from: 64, to: 256, times: 2}
    baseN: {from: 64, to: 256, times: 2}
    baseK: [64, 128]
    dbL0C: [1, 2]
paired:
  # Two ways to cut C into a rectangle for each of 24 cores.
  - workload.tiling: {singleCoreM: [256, 512], singleCoreN: [512, 256]}
  # Steps of K in each load to L1, double buffered.
  - workload.tiling: {stepKa: [1, 2, 4], stepKb: [1, 2, 4], depthA1: [2, 4, 8], depthB1: [2, 4, 8]}
