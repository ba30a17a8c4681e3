# L2 CacheMode, before: y and z stream through L2 and push x out before it is read again.
kernel: add
dtype: fp32
shape: [5120, 15360]
x_columns: 5120
cores: 40
grid: [1, 40]
tile: [64, 128]
