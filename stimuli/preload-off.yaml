# MTE2 Preload, before: each block of B is fetched only when the scalar unit reaches it.
kernel: matmul
shape: {m: 128, n: 24576, k: 512}
dtype: {a: fp16, b: fp16, c: fp32}
cores: 24
template: mdl
tiling: {singleCoreM: 128, singleCoreN: 1024, baseM: 128, baseN: 128, baseK: 64,
         stepM: 1, stepN: 1, stepKa: 8, stepKb: 8, depthA1: 8, depthB1: 16}
order: n
