# shellcheck shell=bash disable=SC2154
# The built-in kernels on Atlas: the studies, other shapes, what the options cost, and how a run scales.

section 'The studies'
for platform in atlas-a2 atlas-a3; do
  for study in cachemode-normal cachemode-disable; do
    time_run "$study, $platform" "stimuli/$study.yaml" --platform "$platform"
    speed_target 25
  done
  for study in preload-off preload-on; do
    time_run "$study, $platform" "stimuli/$study.yaml" --platform "$platform"
  done
done

section 'Other shapes'
time_run 'add, fp16, uneven' "$(workload '{kernel: add, dtype: fp16, shape: [9001, 7168], cores: 37}')"
speed_target 25
time_run 'add, both dies' "$(workload '{kernel: add, dtype: fp32, shape: [8192, 8192], dies: 2}')" --platform atlas-a3
speed_target 25
time_run 'add, int8, small tiles' "$(workload '{kernel: add, dtype: int8, shape: [30000, 4096], tile: 2048}')"
speed_target 25
for shape in '{m: 4096, n: 4096, k: 4096}' '{m: 1024, n: 11008, k: 4096}' '{m: 16, n: 28672, k: 8192}' \
  '{m: 3000, n: 5000, k: 1100}'; do
  time_run "matmul $shape" "$(workload "{kernel: matmul, shape: $shape, dtype: {a: fp16, b: fp16, c: fp16}}")"
  speed_target 25
done
for op in read write copy; do
  time_run "stream, $op" "$(workload "{kernel: stream, op: $op, dtype: fp16, shape: [12288, 12288]}")"
done
time_run 'stream, all L2 hits' "$(workload '{kernel: stream, dtype: fp16, shape: [4096, 4096], passes: 30}')"
speed_target 50
time_run 'walk' "$(workload '{kernel: walk, bytes: 300 MiB, passes: 2}')"
for platform in atlas-a2-b1 atlas-a2-b3 atlas-a2-b4; do
  time_run "add, $platform" "$(workload '{kernel: add, dtype: fp32, shape: [8192, 4096]}')" --platform "$platform"
done

section 'Tiny kernels'
for tiny in 'add, dtype: fp16, shape: [8, 2048]' 'stream, dtype: fp16, shape: [64, 1024]' \
  'matmul, shape: {m: 64, n: 64, k: 64}, dtype: {a: fp16, b: fp16, c: fp32}'; do
  time_run "${tiny%%,*}" "$(workload "{kernel: $tiny}")"
  target 'seconds' "$wall_s" '<= 0.1'
done
time_run 'matmul, --waves' "$scratch/workload.yaml" --waves
time_run 'matmul, --check-data' "$scratch/workload.yaml" --check-data
time_command 'atlasim platforms atlas-a2' platforms atlas-a2
time_command 'atlasim validate, the adds' validate stimuli/silicon/add.yaml

section 'Options, on cachemode-normal'
time_run plain stimuli/cachemode-normal.yaml
target 'peak MiB' "$peak_mib" '< 200'
plain_s=$cpu_s
plain_mib=$peak_mib
time_run --waves stimuli/cachemode-normal.yaml --waves
target 'time over plain' "$cpu_s / $plain_s" '<= 1.5'
target 'MiB of VCD' "$(stat --format %s "$scratch/run/waves.vcd") / 1048576" '< 50'
time_run 'FST' stimuli/cachemode-normal.yaml --wave-fst
time_run 'every signal for 10 us' stimuli/cachemode-normal.yaml --wave-signals '*' --wave-to 10us
time_run --check-data stimuli/cachemode-normal.yaml --check-data
time_run 'ten times the size' stimuli/cachemode-normal.yaml --set 'workload.shape=[51200, 15360]'
target 'time over plain' "$cpu_s / $plain_s" '<= 12'
target 'memory over plain' "$peak_mib / $plain_mib" '<= 1.2'
