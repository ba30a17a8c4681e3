description: NVIDIA Fermi as on a GeForce GTX 480, with 15 SMs and 768 KiB of L2
family: gpu
# "measured" and "fitted" refer to the latencies that docs/gpu.md quotes. Cycles are those of the shader clock.
clock: !published 1.401 GHz
launch:
  latency: !assumed 2.8 us
memory:
  page_size: !assumed 2 MiB
  page_seed: !assumed 0
sm:
  count: !published 15
  warps: !published 48
  blocks: !published 8
  read_width: !assumed 32
  write_width: !assumed 16
  loads: !assumed 128
  stores: !assumed 64
  request_time: !assumed 2 cycles
  block_latency: !assumed 300 cycles
  barrier_latency: !assumed 1.1 us
l1:
  capacity: !published 48 KiB
  ways: !assumed 6
  fetch_size: !published 128 B
  latency: !measured 18 cycles
fabric:
  latency: !assumed 80 cycles
l2:
  capacity: !published 768 KiB
  ways: !assumed 16
  banks: !assumed 12
  halves: !published 1
  far_copy: !assumed always
  copies_outlive_home: !assumed true
  evict_first_crosses_link: !assumed false
  replacement: !assumed lru
  line_size: !published 128 B
  sector_size: !published 32 B
  fetch_size: !assumed 32 B
  home_unit: !assumed 4 KiB
  bank_unit: !assumed 256 B
  bank_hash: !assumed fold
  bank_groups: !assumed 1
  bank_width: !assumed 16
  latency: !fitted 70 cycles
  line_hold: !assumed 0 cycles
  bypass_hold: !assumed 0 cycles
  atomic_time: !fitted 7.5 cycles
  atomic_word_hold: !fitted 112 cycles
  queue_depth: !assumed 128
  misses: !assumed 128
  far_requests: !assumed 1
  link_width: !assumed 535
  link_latency: !assumed 89 cycles
dram:
  device: !published gddr5
  stacks: !published 12
  scheduler: !assumed frfcfs
  page_policy: !assumed open
  write_drain: !assumed watermark
  drain_start: !assumed 0.9
  drain_stop: !assumed 0.1
  write_response: !assumed accepted
  refresh: !assumed all_bank
  stagger_refresh: !assumed true
  address_map: !assumed dramsim3
  address_hash: !assumed mix
  queue_entry: !assumed request
  bank_window: !assumed 4
  read_queue: !assumed 128
  write_queue: !assumed 96
  max_wait: !assumed 8192
  latency: !fitted 545 ns
