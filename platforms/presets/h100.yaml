description: NVIDIA H100 80GB HBM3, with 132 SMs and 50 MiB of L2 in two halves
family: gpu
# "measured" and "fitted" refer to the tables in stimuli/h100. Cycles and widths are those of the SM clock.
clock: !measured 1.98 GHz
launch:
  latency: !fitted 2.8 us
memory:
  page_size: !published 2 MiB
  page_seed: !assumed 0
sm:
  count: !published 132
  warps: !published 64
  blocks: !published 32
  read_width: !measured 116
  write_width: !measured 32
  loads: !fitted 368
  stores: !assumed 256
  request_time: !assumed 1 cycles
  block_latency: !fitted 300 cycles
  barrier_latency: !fitted 1.1 us
l1:
  capacity: !published 256 KiB
  ways: !assumed 4
  fetch_size: !measured 32 B
  latency: !measured 32 cycles
fabric:
  latency: !assumed 80 cycles  # Only its sum with l2.latency can be measured.
l2:
  capacity: !published 50 MiB
  ways: !assumed 16
  banks: !measured 80
  halves: !published 2
  far_copy: !measured always
  copies_outlive_home: !measured true
  evict_first_crosses_link: !fitted false
  replacement: !fitted plru
  line_size: !published 128 B
  sector_size: !published 32 B
  fetch_size: !measured 64 B
  home_unit: !measured 4 KiB
  bank_unit: !assumed 256 B
  bank_hash: !assumed fold
  bank_groups: !assumed 1
  bank_width: !assumed 55.3  # 64 B at the L2's own 1.71 GHz.
  latency: !fitted 88 cycles
  line_hold: !assumed 0 cycles
  bypass_hold: !assumed 0 cycles
  atomic_time: !fitted 1 cycles
  atomic_word_hold: !fitted 5 cycles
  queue_depth: !fitted 66
  misses: !fitted 192
  far_requests: !assumed 160
  link_width: !fitted 535
  link_latency: !fitted 89 cycles
dram:
  device: !published hbm3
  stacks: !published 5
  scheduler: !assumed frfcfs
  page_policy: !assumed open
  write_drain: !assumed watermark
  drain_start: !assumed 0.9
  drain_stop: !assumed 0.1
  write_response: !assumed accepted
  refresh: !assumed per_bank
  stagger_refresh: !assumed true
  address_map: !fitted dramsim3
  address_hash: !assumed mix
  queue_entry: !assumed request
  bank_window: !assumed 4
  read_queue: !fitted 128
  write_queue: !fitted 96
  max_wait: !assumed 8192
  latency: !fitted 104 ns
