# A million threads read one buffer again and again, with volatile loads. The forum's kernel makes 512 passes.
kernel: repeated_read
platform: a800
bytes: 10 MiB
blocks: 1024
threads: 1024
load: cg
passes: 5
