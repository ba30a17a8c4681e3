version: 1
kernel: copy
bytes: 4 KiB
element_size: 4 B
source_shift: 0 B
destination_shift: 0 B
threads: 256
load: ca
prefetch: 0 B
dies: 1
warmup_passes: 0
cache:
  x: normal
  z: normal
platform:
  base: h100
  family: gpu
  clock: 1980 MHz
  launch:
    latency: 2800 ns
  fabric:
    latency: 80 cycles
  memory:
    page_size: 2 MiB
    page_seed: 0
  sm:
    count: 132
    warps: 64
    blocks: 32
    read_width: 116 B/cycle
    write_width: 32 B/cycle
    loads: 368
    stores: 256
    request_time: 1 cycles
    block_latency: 300 cycles
    barrier_latency: 1100 ns
  l1:
    capacity: 256 KiB
    ways: 4
    fetch_size: 32 B
    latency: 32 cycles
  l2:
    capacity: 50 MiB
    ways: 16
    banks: 80
    halves: 2
    far_copy: always
    copies_outlive_home: true
    evict_first_crosses_link: false
    replacement: plru
    line_size: 128 B
    sector_size: 32 B
    fetch_size: 64 B
    home_unit: 4 KiB
    bank_unit: 256 B
    bank_hash: fold
    bank_groups: 1
    bank_width: 55.3 B/cycle
    latency: 88 cycles
    line_hold: 0 cycles
    bypass_hold: 0 cycles
    atomic_time: 1 cycles
    atomic_word_hold: 5 cycles
    queue_depth: 66
    misses: 192
    far_requests: 160
    link_width: 535 B/cycle
    link_latency: 89 cycles
  dram:
    device: hbm3
    stacks: 5
    channels: 16
    pseudo_channels: 2
    bank_groups: 4
    banks_per_group: 8
    rows: 16384
    row_size: 1 KiB
    burst_size: 32 B
    clock: 1309 MHz
    timing:
      burst: 2
      CL: 17
      CWL: 9
      tRCDRD: 26
      tRCDWR: 13
      tRP: 22
      tRAS: 37
      tRC: 59
      tRRD_S: 4
      tRRD_L: 5
      tCCD_S: 2
      tCCD_L: 4
      tFAW: 20
      tWR: 27
      tWTR_S: 6
      tWTR_L: 9
      tRTP: 8
      tRTW: 17
      tREFI: 5105
      tRFC: 459
      tRFCpb: 262
      tRREFD: 11
    energy:
      activate: 348 pJ
      read: 338 pJ
      write: 449 pJ
      refresh: 25560 pJ
      background: 28 mW
    scheduler: frfcfs
    page_policy: open
    write_drain: watermark
    drain_start: 0.9
    drain_stop: 0.1
    write_response: accepted
    refresh: per_bank
    stagger_refresh: true
    address_map: dramsim3
    address_hash: mix
    queue_entry: request
    bank_window: 4
    read_queue: 128
    write_queue: 96
    max_wait: 8192
    latency: 104 ns
