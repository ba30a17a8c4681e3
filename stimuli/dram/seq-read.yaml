# Reads 32 MiB in order.
platform: hbm2-stack
kernel: traffic
requests: 524288
