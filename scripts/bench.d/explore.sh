# shellcheck shell=bash disable=SC2154
# Sweeps against their runs alone, and what the report and the trace add to a run.

section 'A sweep of 1,000 small points'
small=$(workload '{kernel: add, dtype: fp16, shape: [8, 2048], cores: 8}')
echo "{workload: $small, axes: {workload.adds_per_tile: {from: 1, to: 10, step: 1},
  l2.latency: {from: 101 cycles, to: 200 cycles, step: 1 cycle}}}" >"$scratch/sweep.yaml"
cat >"$scratch/alone.sh" <<'END'
for adds in {1..10}; do
  for latency in {101..200}; do
    "$1" run "$2" --no-report --set workload.adds_per_tile="$adds" --set "l2.latency=$latency cycles" \
      --out "$3/$adds-$latency" || exit
  done
done
END
BENCH_REPEATS=1 timed bash "$scratch/alone.sh" "$atlasim" "$small" "$scratch/alone"
row 'the runs alone, with --no-report'
alone_s=$cpu_s
BENCH_REPEATS=1 time_command 'the sweep, one job' sweep "$scratch/sweep.yaml" --out "$scratch/sweep" --jobs 1
target 'time over the runs alone' "$cpu_s / $alone_s" '<= 1.1'
time_command 'the same again, with nothing to run' sweep "$scratch/sweep.yaml" --out "$scratch/sweep" --jobs 1
BENCH_REPEATS=1 time_command 'the sweep, all cores' sweep "$scratch/sweep.yaml" --out "$scratch/sweep-all"

section 'Reports, on cachemode-normal'
time_run --no-report stimuli/cachemode-normal.yaml --no-report
bare_s=$cpu_s
time_run 'with report.html and msprof/' stimuli/cachemode-normal.yaml
target 'time over --no-report' "$cpu_s / $bare_s" '<= 1.1'
time_run --trace stimuli/cachemode-normal.yaml --trace
time_command compare compare "$scratch/run" "$scratch/run" --out "$scratch/comparison"
