# Random reads of 512 B.
platform: hbm2-stack
kernel: traffic
pattern: random
request_bytes: 512
requests: 65536
