# Two reads and a write, in different banks.
platform: hbm2-stack
kernel: traffic
request_bytes: 512
requests: 73728
streams: [read, read, write]
stream_spacing: 1048640 KiB  # 1 GiB + 64 KiB
