# shellcheck shell=bash disable=SC2154
# Ascend C: what compiling costs, and the speed of a kernel against its built-in twin.

export XDG_CACHE_HOME=$scratch/cache
small=(stimuli/ascendc/cachemode-normal.yaml --set workload.blocks=1 --set workload.arguments.3=64)

section 'Ascend C'
# shellcheck disable=SC2016  # The inner shell expands these.
timed bash -c 'rm -rf "$XDG_CACHE_HOME" && exec "$@"' - "$atlasim" run "${small[@]}" --out "$scratch/run"
row 'a small kernel, first run'
target 'seconds' "$wall_s" '< 5'
time_run 'a small kernel, cached' "${small[@]}"
target 'seconds' "$wall_s" '< 0.2'
for study in cachemode-normal preload-on; do
  time_run "$study, built in" "stimuli/$study.yaml"
  built_in_s=$cpu_s
  time_run "$study, Ascend C" "stimuli/ascendc/$study.yaml"
  [[ $study != cachemode-normal ]] || target 'time over built in' "$cpu_s / $built_in_s" '<= 1.2'
  time_run "$study, Ascend C, with data" "stimuli/ascendc/$study.yaml" --set workload.data=true
done
