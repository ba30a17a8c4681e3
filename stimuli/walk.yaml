# How much far data does a split L2 hold? Each line takes room twice, at home and as a copy.
kernel: walk
platform: h100
bytes: 32 MiB
share: far
warmup_passes: 8
