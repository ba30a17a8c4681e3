# Three reads of an idle bank: a closed row, a row hit and a row conflict.
platform: hbm2-stack
kernel: trace
file: idle.trace
