# HBM3 as on an H100, at 5.24 Gb/s a pin: 16 GiB and 670 GB/s a stack.
# Source: presets HBM3_16Gb_8hi and HBM3_6400Mbps of Ramulator 2.1 (python/ramulator/dram/hbm3.py).
# Its two stack IDs of four banks a group are taken together.
dram:
  channels: !published 16
  pseudo_channels: !published 2
  bank_groups: !published 4
  banks_per_group: !published 8
  rows: !published 16384
  row_size: !published 1 KiB
  burst_size: !published 32 B
  clock: !published 1309 MHz  # The H100's 3.35 TB/s over five stacks.
  timing:
    burst: !published 2
    tCCD_S: !published 2
    tCCD_L: !published 4
    # The preset's nanoseconds, rounded up to this clock.
    CL: !assumed 17
    CWL: !assumed 9
    tRCDRD: !assumed 26
    tRCDWR: !assumed 13
    tRP: !assumed 22
    tRAS: !assumed 37
    tRC: !assumed 59
    tRRD_S: !assumed 4
    tRRD_L: !assumed 5
    tFAW: !assumed 20
    tWR: !assumed 27
    tWTR_S: !assumed 6
    tWTR_L: !assumed 9
    tRTP: !assumed 8
    tRTW: !assumed 17
    # 3.9 us, 350 ns, 200 ns and 8 ns.
    tREFI: !published 5105
    tRFC: !published 459
    tRFCpb: !published 262
    tRREFD: !published 11
  energy:  # hbm2-pc's, scaled by the square of the supply, from 1.2 V to 1.1 V.
    activate: !assumed 348 pJ
    read: !assumed 338 pJ
    write: !assumed 449 pJ
    refresh: !assumed 25560 pJ
    background: !assumed 28 mW
