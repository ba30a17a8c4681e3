version: 1
base: atlas-a3
clock: 1.5 GHz
core.count: 2
l2: {capacity: 768 KiB, ways: 4, banks: 4, halves: 2, far_copy: always, latency: 90 ns}
dram: {device: hbm3, stacks: 1, channels: 1}
