# Would a larger L2 or more HBM help these kernels?
title: A larger L2, or more HBM?
workload: [../cachemode-normal.yaml, ../cachemode-disable.yaml, ../preload-on.yaml]
axes:
  l2.capacity: {from: 96 MiB, to: 768 MiB, times: 2}
  dram.stacks: [2, 4, 6]
