# GDDR6 at 18 Gb/s a pin, as on an RTX 4060 Ti. A "stack" is one 32-bit chip of 2 GiB and 72 GB/s.
# Source: presets GDDR6_16Gb_x16 and GDDR6_14000_1350mV_double of Ramulator 2.1 (python/ramulator/dram/gddr6.py).
dram:
  channels: !published 2
  pseudo_channels: !published 1
  bank_groups: !published 4
  banks_per_group: !published 4
  rows: !published 16384
  row_size: !published 4 KiB
  burst_size: !published 32 B
  clock: !assumed 2250 MHz
  timing:
    burst: !published 2
    tCCD_S: !published 2
    tCCD_L: !published 4
    # The preset's nanoseconds, rounded up to this clock.
    CL: !assumed 31
    CWL: !assumed 8
    tRCDRD: !assumed 35
    tRCDWR: !assumed 21
    tRP: !assumed 35
    tRAS: !assumed 68
    tRC: !assumed 102
    tRRD_S: !assumed 11
    tRRD_L: !assumed 11
    tFAW: !assumed 38
    tWR: !assumed 35
    tWTR_S: !assumed 12
    tWTR_L: !assumed 15
    tRTP: !assumed 6
    tRTW: !assumed 27
    tREFI: !assumed 4275
    tRFC: !assumed 271
    tRFCpb: !assumed 136
    tRREFD: !assumed 20
  energy:  # The currents of DRAMsim3's configs/GDDR6_8Gb_x16.ini at 1.35 V, over that file's own timings.
    activate: !assumed 716 pJ
    read: !assumed 333 pJ
    write: !assumed 303 pJ
    refresh: !assumed 25260 pJ
    background: !assumed 82 mW
