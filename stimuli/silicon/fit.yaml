# For `atlasim fit`: the parameters that are fitted, and the cases that each depends on.
version: 1
cases: [add.yaml, stream.yaml, matmul.yaml]
# Long to run, or (capacity) decided by the scatter of pages alone. The fit never sees these.
skip: [capacity-*, matmul-8192-norm*, matmul-8192-mdl*, matmul-nk16384*, read-b3-all-cores, sustained-read, read-*-whole-x4]
# Priors are round values inferred from the published figures, before any fit.
parameters:
  - {name: l2.latency, prior: 90 ns, cases: &short [add-*, read-*, write-*, matmul-*]}
  - {name: dram.latency, prior: 80 ns, cases: *short}
  - {name: l2.misses, prior: 32, cases: [add-*, read-*, sustained-*, "matmul-[!8]*"]}
  - {name: dram.read_queue, prior: 16, cases: [add-*-tile, add-bypass, read-*-64x*, read-*-rotated, matmul-nk*, matmul-preload*]}
  - {name: dram.write_queue, prior: 16, cases: &writes [add-*-tile, add-double-buffer, add-b4-8core*, sustained-*]}
  - {name: dram.drain_start, prior: 0.25, cases: *writes}
  - {name: l2.bank_width, prior: 110 B/cycle, cases: [read-*-quarters*, matmul-short*, matmul-*k-order, matmul-k-stagger, matmul-a3*, matmul-8192*]}
  - {name: l2.line_hold, prior: 30 cycles, cases: [read-*-unaligned, read-*x64, matmul-m1-*]}
  - {name: l2.bypass_hold, prior: 200 cycles, cases: [read-ub-same-order]}
  - {name: launch.setup_per_core, prior: 100 ns, cases: *short}
  - {name: launch.start_per_core, prior: 50 ns, cases: [add-*-tile, add-double*, add-bypass*, read-*-64x*, read-*-unaligned, "matmul-[!8]*"]}
  - {name: core.vector.start_time, prior: 1000 ns, cases: [add-b4-tiny]}
  - {name: core.cube.start_time, prior: 500 ns, cases: [matmul-short*, matmul-preload*, matmul-m1-*, matmul-1024*]}
  - {name: core.mte2.ub.latency, prior: 65 cycles, cases: [add-*core*, add-b4-tiny, add-*-tile, read-ub-*x64, read-ub-unaligned]}
  - {name: core.mte2.l1.requests, prior: 64, cases: [read-l1-*x64, read-l1-unaligned, read-b3-one-core, matmul-m20*, matmul-preload*]}
  - {name: core.mte2.l1.nd2nz_buffer, prior: 28 KiB, cases: &fractal [read-l1-*, matmul-*]}
  - {name: core.mte2.l1.nd2nz_overlap, prior: 16, cases: *fractal}
  - {name: core.fixpipe.latency, prior: 100 cycles, cases: [write-*, matmul-short*, matmul-preload*, matmul-a3*]}
  - {name: matmul.library.start, prior: 2500 cycles, cases: [matmul-short-k, matmul-preload*, matmul-*k-order, matmul-k-stagger]}
  - {name: matmul.library.block, prior: 500 cycles, cases: [matmul-short-k, matmul-preload*]}
  - {name: matmul.library.step, prior: 240 cycles, cases: [matmul-short-k, matmul-preload*, matmul-*k-order, matmul-k-stagger]}
groups:
  add on all cores: [add-*-tile, add-double-buffer, add-bypass*]
  add on few cores: [add-one-core, add-b4-*]
  reads into UB: [read-ub-*]
  other streams: [read-l1-*, read-b3-*, write-*, sustained-*]
  Matmul API: [matmul-preload*, matmul-short*, matmul-*k-order, matmul-k-stagger]
  hand-written matmul: [matmul-8192*, matmul-a3*, matmul-1024*, matmul-m*, matmul-nk*]
