version: 1
kernel: add
dtype: fp32
shape: [16, 768]
x_columns: 256
cores: 2
grid: [1, 2]
tile: [8, 128]
buffers: 2
reload_after: store
adds_per_tile: 1
stagger_buffers: true
atomic: false
dies: 1
warmup_passes: 0
cache:
  x: normal
  y: disable
  z: normal
placement:
  x: die0
  y: die0
  z: die1
platform:
  base: atlas-a3
  family: atlas
  clock: 1500 MHz
  launch:
    latency: 460 ns
    per_core: 34 ns
    setup_per_core: 100 ns
    start_per_core: 26 ns
  fabric:
    latency: 8 cycles
  memory:
    page_size: 2 MiB
    page_seed: 292
  dies: 2
  die_link:
    rate: 270 GB/s
    latency: 100 ns
  core:
    count: 2
    vectors: 2
    buffers:
      ub: 192 KiB
      l1: 512 KiB
      l0a: 64 KiB
      l0b: 64 KiB
      l0c: 128 KiB
      bias: 1 KiB
    queue_depth: 32
    issue_time: 2 cycles
    copy_issue_time: 20 cycles
    vector:
      start_time: 1400 ns
      width: 256 B/cycle
      bank_groups: 16
      gap: 0 cycles
      latency: 22 cycles
    cube:
      start_time: 50 ns
      macs: 4096
      gap: 2 cycles
      latency: 6 cycles
    sync_latency: 150 ns
    smallest_request: 128 B
    largest_request: 512 B
    mte2:
      ub:
        width: 128 B/cycle
        requests: 64
        copies: 64
        copy_time: 2 cycles
        request_time: 1 cycles
        latency: 28 cycles
      l1:
        width: 256 B/cycle
        requests: 62
        copies: 64
        copy_time: 2 cycles
        request_time: 1 cycles
        latency: 0 cycles
        nd2nz_buffer: 24 KiB
        nd2nz_overlap: 20
    mte3:
      width: 128 B/cycle
      requests: 64
      copies: 64
      copy_time: 2 cycles
      request_time: 1 cycles
      latency: 42 cycles
    fixpipe:
      width: 121 B/cycle
      requests: 64
      copies: 1
      copy_time: 2 cycles
      request_time: 1 cycles
      latency: 86 cycles
    mte1:
      l0a_width: 256 B/cycle
      l0b_width: 128 B/cycle
      bias_width: 32 B/cycle
      gap: 2 cycles
      latency: 43 cycles
  matmul:
    library:
      start: 4300 cycles
      block: 590 cycles
      fetch: 60 cycles
      step: 267 cycles
    constant:
      start: 100 cycles
      block: 150 cycles
      fetch: 30 cycles
      step: 120 cycles
    manual:
      start: 200 cycles
      block: 50 cycles
      fetch: 10 cycles
      step: 35 cycles
  l2:
    capacity: 768 KiB
    ways: 4
    banks: 4
    halves: 2
    far_copy: always
    copies_outlive_home: true
    evict_first_crosses_link: true
    replacement: lru
    line_size: 512 B
    sector_size: 32 B
    fetch_size: 512 B
    home_unit: 4 KiB
    bank_unit: 512 B
    bank_hash: fold
    bank_groups: 2
    bank_width: 120 B/cycle
    latency: 90 ns
    line_hold: 56 cycles
    bypass_hold: 166 cycles
    atomic_time: 0.0625 cycles
    atomic_word_hold: 8 cycles
    queue_depth: 16
    misses: 33
    far_requests: 256
    link_width: 2048 B/cycle
    link_latency: 10 cycles
  dram:
    device: hbm3
    stacks: 1
    channels: 1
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
    drain_start: 0.2
    drain_stop: 0
    write_response: accepted
    refresh: per_bank
    stagger_refresh: true
    address_map: chunk512
    address_hash: fold
    queue_entry: request
    bank_window: 16
    read_queue: 15
    write_queue: 15
    max_wait: 8192
    latency: 62 ns
