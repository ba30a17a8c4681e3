# Two reads and a write, in different rows of one bank.
platform: hbm2-stack
kernel: traffic
request_bytes: 512
requests: 73728
streams: [read, read, write]
