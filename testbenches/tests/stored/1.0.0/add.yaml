version: 1
platform: platform.yaml
kernel: add
dtype: fp32
shape: [16, 768]
x_columns: 256
grid: [1, 2]
tile: [8, 128]
buffers: 2
reload_after: store
adds_per_tile: 1
stagger_buffers: true
cache: {y: disable}
placement: {z: die1}
