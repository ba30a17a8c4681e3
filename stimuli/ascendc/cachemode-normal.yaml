# The L2 CacheMode study in Ascend C, with y and z in cache mode normal.
kernel: ascendc
source: cachemode.asc
entry: add<false>
blocks: 40
arguments:
  - {tensor: x, dtype: fp32, shape: [5120, 5120], fill: random}
  - {tensor: y, dtype: fp32, shape: [5120, 15360], fill: random}
  - {tensor: z, dtype: fp32, shape: [5120, 15360]}
  - 5120
