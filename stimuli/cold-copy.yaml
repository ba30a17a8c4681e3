# A cold, aligned, coalesced copy of ints: no read hits, yet the profiler's hit rate is 50%.
# Try `element_size: 1 B` with `prefetch: 128 B`, or `source_shift: 4 B`.
kernel: copy
platform: rtx-4060ti
bytes: 16 MiB
element_size: 4 B
