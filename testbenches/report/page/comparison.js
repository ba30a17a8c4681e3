// The report of a comparison. The first run is the baseline.
const {runs, results} = data;
const sharedFolders = runs[0].split('/').findIndex((part, i) => runs.some((run) => run.split('/')[i] !== part));
const runNames = runs.map((run, i) =>
  (run.split('/').slice(Math.max(sharedFolders, 0)).join('/') || run) + (data.is_model[i] ? '' : ' (msprof)'));

function withChange(name, values, i) {
  const [base, value] = [values[0], values[i]];
  const signed = (change) => (change > 0 ? '+' : '') + (100 * change).toFixed(1);
  if (typeof base !== 'number' || typeof value !== 'number' || base === value) return show(name, value);
  if (isShare(name)) return `${show(name, value)} (${signed(value - base)} points)`;
  if (base === 0 || Math.abs(value / base - 1) < 5e-4) return show(name, value);
  return `${show(name, value)} (${value / base >= 10 ? `${Math.round(value / base)} times` : `${signed(value / base - 1)}%`})`;
}

const sideBySide = (figures, names) => table(['', ...runNames],
    names.map((name) => [name, ...runs.map((run, i) => withChange(name, figures[name], i))]));
const saysSomething = (name) => results[name].some(Boolean) && results[name].filter((value) => value !== null).length > 1;

function barSection(title, pattern, unit, scale = 1) {
  const names = Object.keys(results).filter((name) => pattern.test(name) && saysSomething(name));
  if (names.length === 0) return;
  bars(section(title, ''), names, runNames.map((label, i) =>
    ({label, data: names.map((name) => results[name][i] === null ? null : results[name][i] * scale)})), unit);
}

heading('Comparison', runNames.map((name, i) => [`${name}: time in µs`, withChange('time_us', results.time_us, i)]));
if (data.is_model.filter(Boolean).length > 1) {
  const names = Object.keys(data.inputs);
  const part = section('Inputs that differ', names.length ? '' : 'None.', 'wide');
  if (names.length > 0) part.append(sideBySide(data.inputs, names.slice(0, 15)));
  if (names.length > 15) part.append(folded(`${names.length - 15} more`, sideBySide(data.inputs, names.slice(15))));
}
barSection('Time', /^time_us|^core_time_us|^pipes\..*busy_us/, 'µs');
barSection('Hit rates', /_hit_rate$/, '%', 100);
barSection('Traffic', /^(traffic|dram)\.(read|write)_bytes|^l2\.(.*_hit|miss|bypass|writeback)_bytes/, 'MiB', 2 ** -20);
barSection('Utilisation', /^utilisation\./, '% of the time', 100);
barSection('DRAM traffic by tensor', /^tensors\..*\.dram_/, 'MiB', 2 ** -20);
barSection('msprof\'s rates, a core', /^msprof\..*(gm_to_ub|main_mem_.*)_bw/, 'GB/s, with GB = 2^30 bytes');
section('Results', 'Changes are from the first run.', 'wide').append(
    sideBySide(results, data.main.filter(saysSomething)), folded('Every figure', sideBySide(results, Object.keys(results))));
document.body.dataset.drawn = 'comparison';
