description: NVIDIA GeForce RTX 4060 Ti, with 34 SMs and 32 MiB of L2 in one piece
family: gpu
# No latency or rate of this GPU was measured: most assumed values are those of h100, in cycles.
clock: !published 2.535 GHz
launch:
  latency: !assumed 2.8 us
memory:
  page_size: !published 2 MiB
  page_seed: !assumed 0
sm:
  count: !published 34
  warps: !published 48
  blocks: !published 24
  read_width: !assumed 64
  write_width: !assumed 32
  loads: !assumed 368
  stores: !assumed 256
  request_time: !assumed 1 cycles
  block_latency: !assumed 300 cycles
  barrier_latency: !assumed 1.1 us
l1:
  capacity: !published 128 KiB
  ways: !assumed 4
  fetch_size: !assumed 32 B
  latency: !assumed 32 cycles
fabric:
  latency: !assumed 80 cycles
l2:
  capacity: !published 32 MiB
  ways: !assumed 16
  banks: !assumed 16
  halves: !published 1
  far_copy: !assumed always
  copies_outlive_home: !assumed true
  evict_first_crosses_link: !assumed false
  replacement: !assumed plru
  line_size: !published 128 B
  sector_size: !published 32 B
  fetch_size: !fitted 32 B  # A char copy has no read hits without a hint.
  home_unit: !assumed 4 KiB
  bank_unit: !assumed 256 B
  bank_hash: !assumed fold
  bank_groups: !assumed 1
  bank_width: !assumed 32
  latency: !assumed 88 cycles
  line_hold: !assumed 0 cycles
  bypass_hold: !assumed 0 cycles
  atomic_time: !assumed 1 cycles
  atomic_word_hold: !assumed 5 cycles
  queue_depth: !assumed 64
  misses: !assumed 192
  far_requests: !assumed 160
  link_width: !assumed 535
  link_latency: !assumed 89 cycles
dram:
  device: !published gddr6
  stacks: !published 4
  scheduler: !assumed frfcfs
  page_policy: !assumed open
  write_drain: !assumed watermark
  drain_start: !assumed 0.9
  drain_stop: !assumed 0.1
  write_response: !assumed accepted
  refresh: !assumed per_bank
  stagger_refresh: !assumed true
  address_map: !assumed dramsim3
  address_hash: !assumed mix
  queue_entry: !assumed request
  bank_window: !assumed 4
  read_queue: !assumed 128
  write_queue: !assumed 96
  max_wait: !assumed 8192
  latency: !assumed 100 ns
