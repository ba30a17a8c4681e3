# Every read opens another row of one bank.
platform: hbm2-stack
kernel: traffic
pattern: row_conflict
requests: 500000
