# Sources. "ini": the platform files of hicann/runtime (681ef76). "profiler": Ascend/msopprof (d6c29df).
# "guide": the Ascend C guide in cannmirror/asc-devkit (0da921b). "pto": hicann/pto-isa (dd3cb0f).
# docs/accuracy.md says how the fitted values were found.
description: "Ascend 910B2: 24 AI Cores at 1800 MHz, 192 MiB of L2, 64 GiB of HBM2E"
family: !published atlas
clock: !published 1800 MHz  # ini
dies: !published 1

launch:
  latency: !measured 460 ns  # task time less core time, on one core
  per_core: !measured 34 ns  # the same, on eight
  setup_per_core: !fitted 100 ns
  start_per_core: !fitted 26 ns

die_link:
  rate: !published 270 GB/s  # arXiv 2506.12708, v1 and v2
  latency: !assumed 100 ns

fabric:
  latency: !assumed 8 cycles

memory:
  page_size: !published 2 MiB
  page_seed: !fitted 292

core:
  count: !published 24  # ini
  vectors: !published 2
  buffers:  # ini
    ub: !published 192 KiB
    l1: !published 512 KiB
    l0a: !published 64 KiB
    l0b: !published 64 KiB
    l0c: !published 128 KiB
    bias: !published 1 KiB
  queue_depth: !published 32  # guide, for MTE1 and the cube; taken for all
  issue_time: !assumed 2 cycles
  copy_issue_time: !measured 20 cycles  # single 128 B copies, in the guide's data_copy sample
  sync_latency: !assumed 150 ns
  smallest_request: !published 128 B  # guide
  largest_request: !published 512 B
  mte2:
    ub:
      width: !published 128 B/cycle  # profiler
      requests: !fitted 64
      copies: !assumed 64
      copy_time: !assumed 2 cycles
      request_time: !assumed 1 cycles
      latency: !fitted 28 cycles
    l1:
      width: !published 256 B/cycle
      nd2nz_buffer: !fitted 24 KiB
      nd2nz_overlap: !fitted 20
      requests: !fitted 62
      copies: !assumed 64
      copy_time: !assumed 2 cycles
      request_time: !assumed 1 cycles
      latency: !assumed 0 cycles  # l2.latency has what all engines share
  mte3:
    width: !published 128 B/cycle
    requests: !assumed 64
    copies: !assumed 64
    copy_time: !assumed 2 cycles
    request_time: !assumed 1 cycles
    latency: !measured 42 cycles  # MTE3 time of the one-core add
  fixpipe:
    width: !published 121 B/cycle  # profiler: best rate from L0C to global memory
    requests: !assumed 64
    copies: !fitted 1
    copy_time: !assumed 2 cycles
    request_time: !assumed 1 cycles
    latency: !fitted 86 cycles
  mte1:
    l0a_width: !published 256 B/cycle  # guide
    l0b_width: !published 128 B/cycle
    bias_width: !published 32 B/cycle
    gap: !published 2 cycles
    latency: !measured 43 cycles  # MTE1 time of the 8192 matmul under norm
  vector:
    width: !published 256 B/cycle  # guide
    start_time: !fitted 1400 ns
    bank_groups: !published 16
    gap: !assumed 0 cycles
    latency: !measured 22 cycles  # vector time of the add samples
  cube:
    start_time: !fitted 50 ns
    macs: !published 4096  # guide
    gap: !published 2 cycles
    latency: !published 6 cycles  # pto

matmul:
  library:
    start: !fitted 4300 cycles
    block: !fitted 590 cycles
    fetch: !assumed 60 cycles
    step: !fitted 267 cycles
  constant:
    start: !fitted 100 cycles
    block: !assumed 150 cycles
    fetch: !assumed 30 cycles
    step: !measured 120 cycles
  manual:
    start: !assumed 200 cycles
    block: !assumed 50 cycles
    fetch: !assumed 10 cycles
    step: !measured 35 cycles

l2:
  capacity: !published 192 MiB  # ini
  ways: !published 24  # profiler
  banks: !assumed 32
  halves: !assumed 2
  far_copy: !fitted evict_first
  copies_outlive_home: !assumed true
  evict_first_crosses_link: !assumed true
  replacement: !published lru  # profiler
  line_size: !published 512 B
  sector_size: !assumed 32 B
  fetch_size: !measured 512 B  # a missing 128 B copy costs as much as one of 512 B
  home_unit: !assumed 4 KiB
  bank_unit: !assumed 512 B
  bank_hash: !fitted fold
  bank_groups: !fitted 2  # matmuls with a pitch of 16 KiB see about half the rate of L2 and of DRAM
  bank_width: !fitted 120 B/cycle
  latency: !fitted 88 ns
  line_hold: !fitted 56 cycles
  bypass_hold: !fitted 166 cycles
  atomic_time: !assumed 0.0625 cycles
  atomic_word_hold: !assumed 8 cycles
  queue_depth: !assumed 16
  misses: !fitted 33
  far_requests: !assumed 256
  link_width: !assumed 2048 B/cycle
  link_latency: !assumed 10 cycles

dram:
  device: !published hbm2e
  stacks: !assumed 4
  scheduler: !assumed frfcfs
  page_policy: !assumed open
  write_drain: !assumed watermark
  drain_start: !fitted 0.2
  drain_stop: !assumed 0
  write_response: !assumed accepted
  refresh: !fitted per_bank
  stagger_refresh: !assumed true
  address_map: !assumed chunk512
  address_hash: !fitted fold
  queue_entry: !assumed request
  bank_window: !assumed 16
  read_queue: !fitted 15
  write_queue: !fitted 15
  max_wait: !assumed 8192
  latency: !fitted 62 ns
