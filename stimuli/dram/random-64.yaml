# Random reads of 64 B.
platform: hbm2-stack
kernel: traffic
pattern: random
requests: 524288
