# L2 CacheMode, after: only x enters L2, so its second and third reads hit.
kernel: add
dtype: fp32
shape: [5120, 15360]
x_columns: 5120
cores: 40
grid: [1, 40]
tile: [64, 128]
cache: {y: disable, z: disable}
