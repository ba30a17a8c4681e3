# The CacheMode study at a GPU's scale: x, of 12 MiB, is read three times, and y and z try to push it out.
kernel: add
platform: h100
dtype: fp32
shape: [3072, 3072]
x_columns: 1024
cache: {y: evict_first, z: evict_first}
