# The MTE2 Preload study in Ascend C, without preload along N.
kernel: ascendc
source: preload.asc
entry: multiply<0>
blocks: 24
arguments:
  - {tensor: a, dtype: fp16, shape: [128, 512], fill: random}
  - {tensor: b, dtype: fp16, shape: [512, 24576], fill: random}
  - {tensor: c, dtype: fp32, shape: [128, 24576]}
  - tiling: {M: 128, N: 24576, Ka: 512, Kb: 512, singleCoreM: 128, singleCoreN: 1024, singleCoreK: 512,
             baseM: 128, baseN: 128, baseK: 64, stepM: 1, stepN: 1, stepKa: 8, stepKb: 8,
             depthA1: 8, depthB1: 16, dbL0C: 1, iterateOrder: 1}
