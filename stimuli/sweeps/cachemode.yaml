# How much does keeping y and z out of L2 gain, against L2's size and its policy for far lines?
title: CacheMode against L2 size and copy policy
workload: ../cachemode-normal.yaml
axes:
  l2.capacity: [48 MiB, 96 MiB, 144 MiB, 192 MiB, 288 MiB, 384 MiB]
  l2.far_copy: [always, evict_first, never]
paired:
  workload.cache.y: [normal, disable]
  workload.cache.z: [normal, disable]
goals: [time_us, l2.capacity]
