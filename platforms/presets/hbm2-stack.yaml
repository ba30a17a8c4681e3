description: One HBM2 stack and its controllers with nothing in front, set up as DRAMsim3 is
family: dram
# "published" is DRAMsim3 (umd-memsys/DRAMsim3, commit 2981759) with configs/HBM2_8Gb_x128.ini.
dram:
  device: !published hbm2
  stacks: !published 1
  scheduler: !published frfcfs
  page_policy: !published open
  write_drain: !published watermark
  drain_start: !published 1
  drain_stop: !published 0
  write_response: !published accepted
  refresh: !published all_bank
  stagger_refresh: !published false
  address_map: !published dramsim3
  address_hash: !published none
  queue_entry: !published burst
  bank_window: !published 8
  # DRAMsim3 has 32 reads, and 8 commands for every bank behind them. This one queue stands for both stages.
  read_queue: !fitted 96
  write_queue: !fitted 32
  max_wait: !assumed 8192
  latency: !published 0 ns
