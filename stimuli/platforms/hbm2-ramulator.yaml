# One HBM2 stack with pseudo-channels, set up as Ramulator 2.1 is. Use it with --platform.
base: hbm2-stack
dram:
  device: hbm2-pc
  address_map: fine
  # Ramulator's two pseudo-channels share 32 reads and 32 writes.
  read_queue: 16
  write_queue: 16
  bank_window: 16
  drain_start: 0.8
  drain_stop: 0.2
  write_response: written
  # They also share a row command bus, on which an activate and its precharge take three clocks.
  # Each can therefore open a row only every six.
  timing: {tRRD_S: 6, tRRD_L: 6}
