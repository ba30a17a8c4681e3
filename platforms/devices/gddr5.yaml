# GDDR5 at 3.7 Gb/s a pin, as on a GTX 480. A "stack" is one 32-bit chip of 128 MiB and 14.8 GB/s.
# Source: configs/GDDR5_8Gb_x32.ini of DRAMsim3 (umd-memsys/DRAMsim3, commit 2981759), cut down to 1 Gb.
dram:
  channels: !published 1
  pseudo_channels: !published 1
  bank_groups: !published 4
  banks_per_group: !published 4
  rows: !assumed 4096
  row_size: !assumed 2 KiB
  burst_size: !published 32 B
  clock: !assumed 924 MHz
  timing:
    burst: !published 2
    tCCD_S: !published 2
    tCCD_L: !assumed 2  # The file turns bank groups off.
    # The file's nanoseconds, rounded up to this clock.
    CL: !assumed 15
    CWL: !assumed 5
    tRCDRD: !assumed 15
    tRCDWR: !assumed 13
    tRP: !assumed 15
    tRAS: !assumed 35
    tRC: !assumed 50
    tRRD_S: !assumed 7
    tRRD_L: !assumed 7
    tFAW: !assumed 25
    tWR: !assumed 15
    tWTR_S: !assumed 7
    tWTR_L: !assumed 7
    tRTP: !assumed 2
    tRTW: !assumed 13
    tREFI: !assumed 2342
    tRFC: !assumed 46
    tRFCpb: !assumed 19
    tRREFD: !assumed 7
  energy:  # The file's currents at 1.5 V, above active standby, over its own timings.
    activate: !assumed 824 pJ
    read: !assumed 374 pJ
    write: !assumed 340 pJ
    refresh: !assumed 16660 pJ
    background: !assumed 92 mW
