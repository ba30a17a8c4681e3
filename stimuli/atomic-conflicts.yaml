# One warp's atomicAdd with eight lanes on each word. Without the warm-up, the lines are not in L2.
kernel: atomics
platform: fermi
lanes_per_word: 8
warmup_passes: 1
