# Each kernel with its keys. The times are made up.
- {name: add, platform: platform.yaml, workload: add.yaml, measured: {time_us: 4}, source: none}
- name: stream
  platform: atlas-a2-b4
  workload: {kernel: stream, op: read, engine: cube, nd2nz: true, dtype: bf16, shape: [32, 512], cores: 2, tile: [16, 256],
             share: rotated, column_slices: 2, passes: 2, atomic: false, warmup_passes: 1, cache: {x: evict_first}}
  measured: {time_us: 4, l2.read_hit_rate: 1}
- name: matmul
  platform: atlas-a2-b1
  workload: {kernel: matmul, shape: {m: 32, n: 128, k: 64}, dtype: {a: fp16, b: fp16, c: fp32}, b_layout: nk, cores: 2,
             bias: true, template: mdl, order: n, deal: {along: n, band: 1, snake: true}, preload: n, unit_flag: true,
             constant_tiling: true, k_stagger: false,
             tiling: {singleCoreM: 32, singleCoreN: 64, singleCoreK: 64, baseM: 32, baseN: 32, baseK: 32, stepM: 1,
                      stepN: 1, stepKa: 2, stepKb: 2, depthA1: 2, depthB1: 4, dbL0C: 2}}
  measured: {time_us: 4}
- name: ascendc
  platform: atlas-a2-b2
  workload: {kernel: ascendc, source: kernel.asc, entry: clear, blocks: 1, core: vector, defines: [ZERO=0],
             include_paths: [.], tiling_key: 0, data: auto, hazards: auto,
             arguments: [{tensor: z, dtype: fp32, shape: [8], fill: random}, 4, {tiling: {stride: 2}}]}
  measured: {time_us: 4}
- name: walk
  platform: atlas-a2-b3
  workload: {kernel: walk, bytes: 64 KiB, share: pairs, cores: 4, zigzag: true, ramp_passes: 1, passes: 2}
  measured: {time_us: 4}
- name: traffic
  platform: hbm2-stack
  workload: {kernel: traffic, pattern: random, request_bytes: 64 B, requests: 100, streams: [read, write],
             stream_spacing: 1 GiB, seed: 2, outstanding: 0}
  measured: {time_us: 4}
- {name: trace, platform: atlas-a2, workload: {kernel: trace, file: requests.trace, format: dramsim3}, measured: {time_us: 4}}
- {name: atomics, platform: fermi, workload: {kernel: atomics, lanes_per_word: 2, lines: 4}, measured: {time_us: 4}}
- {name: chase, platform: a800, workload: {kernel: chase, laps: [A.cg, B.ca], nodes: 4, stride: 256 B}, measured: {time_us: 4}}
- name: copy
  platform: rtx-4060ti
  workload: {kernel: copy, bytes: 4 KiB, element_size: 4 B, source_shift: 4 B, destination_shift: 0 B, threads: 64, load: cg,
             prefetch: 128 B}
  measured: {time_us: 4}
- name: repeated_read
  platform: h100
  workload: {kernel: repeated_read, bytes: 4 KiB, stride: 4 B, blocks: 2, passes: 2, threads: 64, load: ca, prefetch: 0 B}
  measured: {time_us: 4}
