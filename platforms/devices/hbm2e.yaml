# HBM2E at 3.2 Gb/s a pin: 16 GiB and 409.6 GB/s a stack.
# Channels, rows and bursts are as in hbm2-pc. The larger dies are taken to have twice the rows.
dram:
  channels: !published 8
  pseudo_channels: !published 2
  bank_groups: !published 4
  banks_per_group: !fitted 4
  rows: !assumed 65536
  row_size: !published 1 KiB
  burst_size: !published 32 B
  clock: !published 1600 MHz
  timing:
    burst: !published 2
    tCCD_S: !published 2
    tCCD_L: !published 4
    # The nanoseconds of Ramulator 2.1's HBM2_2000Mbps (python/ramulator/dram/hbm2.py), rounded up to this clock.
    CL: !assumed 23
    CWL: !assumed 8
    tRCDRD: !assumed 23
    tRCDWR: !assumed 20
    tRP: !assumed 23
    tRAS: !assumed 55
    tRC: !assumed 77
    tRRD_S: !assumed 7
    tRRD_L: !assumed 7
    tFAW: !assumed 24
    tWR: !assumed 26
    tWTR_S: !assumed 10
    tWTR_L: !assumed 13
    tRTP: !assumed 8
    tRTW: !assumed 21
    # The same file's 3.9 us, and its 350 ns, 160 ns and 8 ns for 8 Gb a pseudo-channel.
    tREFI: !published 6240
    tRFC: !published 560
    tRFCpb: !published 256
    tRREFD: !published 13
  energy:  # As hbm2-pc, with twice the rows to refresh.
    activate: !assumed 414 pJ
    read: !assumed 402 pJ
    write: !assumed 534 pJ
    refresh: !assumed 60840 pJ
    background: !assumed 33 mW
