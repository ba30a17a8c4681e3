// The report of one run. Each part appears only if the platform and the kernel have what it shows.
const {result, timeline, paths} = data;
const {l2, dram, traffic} = result;
const hasL2 = l2?.capacity_bytes > 0;
const capacity = hasL2 ? bytes(l2.capacity_bytes) + (data.dies > 1 ? ' a die' : '') : '';
const MiB = 2 ** 20;
const timeAxis = (max = timeline.edges_us.at(-1)) => axis('µs', {type: 'linear', min: 0, max, ticks: {includeBounds: false}});

/** From pale to dark as a share goes from 0 to 1. */
const heat = (share) => `hsl(${45 - 40 * Math.min(share, 1)} 85% ${90 - 50 * Math.min(share, 1)}%)`;

function adviceSection() {
  if (data.advice.length === 0) return;
  section('Advice', 'Given only where the counters support it.', 'wide').append(...data.advice.map((advice) =>
    html('div', {class: 'advice'}, html('b', {}, advice.text), html('div', {}, advice.evidence),
        advice.settings.length ? html('code', {}, advice.settings.map((setting) => `--set ${setting}`).join(' ')) : null)));
}

function whatIfSection() {
  const tried = data.what_if.filter((change) => change.time_us !== null);
  if (tried.length === 0) return;
  bars(section('What if', 'Time saved when one resource at a time is faster or larger.', 'wide'),
      tried.map((change) => change.resource),
      [{label: 'time saved (%)', data: tried.map((change) => 100 * change.saved)}], 'time saved (%)');
}

function diagramSection() {
  const shapes = [];
  const box = (x, y, width, height, ...lines) => shapes.push(
      svg('rect', {x, y, width, height, rx: 7, fill: '#eef2f7', stroke: '#8793a3'}),
      lines.map((line, i) => svg('text',
          {x: x + width / 2, y: y + height / 2 + 17 * (i - lines.length / 2) + 13, 'font-weight': i ? 400 : 700}, line)));
  const arrow = ([x1, y1, x2, y2], name, moved, use) => {
    const stroke = !moved ? '#d5dae1' : use === undefined ? '#8793a3' : heat(0.25 + 0.75 * use);
    const length = Math.hypot(x2 - x1, y2 - y1);
    const width = moved ? 3 + 5 * (use ?? 0) : 1;
    const [x, y] = x1 === x2 ? [x1 + 72, (y1 + y2) / 2 - 3] : [(x1 + x2) / 2, y1 - 24];
    shapes.push(
        svg('path', {
          d: `M0 ${-width / 2}H${length - 13}V-8L${length} 0L${length - 13} 8V${width / 2}H0Z`, fill: stroke,
          transform: `translate(${x1} ${y1}) rotate(${Math.atan2(y2 - y1, x2 - x1) * 180 / Math.PI})`,
        }),
        svg('text', {x, y, fill: '#5b6675'}, name),
        svg('text', {x, y: y + 15}, bytes(moved) + (use === undefined ? '' : ` · ${Math.round(100 * use)}%`)));
  };
  const path = (line, name, key) => arrow(line, name, paths[key].bytes, paths[key].utilisation);
  const ofPeak = (moved, peak) => moved / (result.time_us * peak * 1e3);
  const hasBoth = paths.gm_to_l1 && paths.gm_to_ub;
  const height = hasBoth ? 400 : 240;
  const middle = height / 2;
  const edge = hasL2 ? 500 : 150;

  box(10, 10, 140, height - 20, 'DRAM', `${digits(dram.peak_gb_per_s)} GB/s peak`, `${percent(dram.utilisation)} used`,
      `${percent(dram.row_hit_rate)} row hits`);
  const dramEnd = hasL2 ? 300 : 700;
  arrow([150, middle - 35, dramEnd, middle - 35], 'read', dram.read_bytes, ofPeak(dram.read_bytes, dram.peak_gb_per_s));
  arrow([dramEnd, middle + 55, 150, middle + 55], 'written', dram.write_bytes, ofPeak(dram.write_bytes, dram.peak_gb_per_s));
  if (!hasL2) box(700, 10, 200, height - 20, 'Requests', `${digits(traffic.gb_per_s)} GB/s`);
  const l2Lines = hasL2 ? [`L2, ${capacity}`, `${percent(l2.read_hit_rate)} read hits`] : [];
  if (hasL2 && l2.bypass_bytes) l2Lines.push(`${bytes(l2.bypass_bytes)} read past it`);
  if (hasL2) box(300, 10, 200, height - 20);
  shapes.push(l2Lines.map((line, i) => svg('text', {x: 400, y: 32 + 17 * i, 'font-weight': i ? 400 : 700}, line)));
  if (paths.link) {
    box(315, middle - 35, 170, 36, 'the core\'s own half');
    box(315, middle + 62, 170, 36, 'the other half');
    path([350, middle + 62, 350, middle + 1], 'link, both ways', 'link');
  }
  if (paths.gm_to_l1) {
    path([edge, 55, 640, 55], 'MTE2', 'gm_to_l1');
    box(640, 25, 90, 60, 'L1');
    path([730, 55, 870, 55], 'MTE1', 'l1_to_l0');
    box(870, 25, 90, 60, 'L0A, L0B');
    path([960, 55, 1090, 55], 'operands', 'l0_to_cube');
    box(1090, 25, 100, 125, 'Cube', `${paths.gm_to_l1.cores} cores`);
    path([1090, 125, 960, 125], 'sums', 'cube_to_l0c');
    box(870, 100, 90, 50, 'L0C');
    path([870, 125, edge, 125], 'Fixpipe', 'l0c_to_gm');
  }
  if (paths.gm_to_ub) {
    const y = hasBoth ? 205 : 55;
    const back = y + (hasBoth ? 0 : 15) + 45;
    path([edge, y, 700, y], 'MTE2', 'gm_to_ub');
    path([700, back, edge, back], 'MTE3', 'ub_to_gm');
    box(700, y - 30, 120, 120, 'UB');
    path([820, y, 1020, y], 'operands', 'ub_to_vector');
    path([1020, back, 820, back], 'results', 'vector_to_ub');
    box(1020, y - 30, 170, 120, 'Vector', `${paths.gm_to_ub.cores} cores`);
  }
  if (hasL2 && !paths.gm_to_l1 && !paths.gm_to_ub) {
    path([edge, 55, 760, 55], 'read', 'l2_read');
    path([760, 115, edge, 115], 'written', 'l2_write');
    box(760, 10, 200, 130, data.family === 'gpu' ? 'SMs' : 'Requests', `${digits(traffic.gb_per_s)} GB/s`);
  }
  const betweenDies = result.die_link?.bytes ?
    ` The link between the dies carried ${bytes(result.die_link.bytes)} · ${percent(result.utilisation.die_link)}.` : '';
  section('Memory system', `Bytes on each path, over all cores, and how much of the time it was in use.${betweenDies}`, 'wide')
      .append(svg('svg', {viewBox: `0 0 1200 ${height}`, role: 'img'}, shapes));
}

function utilisationSection() {
  const uses = Object.entries(result.utilisation ?? {}).filter(([, use]) => use > 0).sort((a, b) => b[1] - a[1]);
  bars(section('Utilisation', 'For pipes, banks and links, the busiest of their kind.'), uses.map(([name]) => name),
      [{label: '%', data: uses.map(([, use]) => 100 * use)}], '% of the time', {max: 100});
}

function stallSection() {
  const pipes = Object.entries(result.pipes ?? {}).filter(([, pipe]) => pipe.busy_us > 0);
  if (pipes.length === 0) return;
  const reasons = [...new Set(pipes.flatMap(([, pipe]) => Object.keys(pipe.stalls_us ?? {})))]
      .filter((reason) => pipes.some(([, pipe]) => pipe.stalls_us[reason] > 0));
  const series = (label, read) => ({label, data: pipes.map(([, pipe]) => read(pipe) ?? 0)});
  bars(section('Stall reasons', 'Mean over cores. wait_P: for a flag from pipe P. full_P: for room in P\'s queue.'),
      pipes.map(([name]) => name), [
        series('busy', (pipe) => pipe.busy_us),
        ...reasons.map((reason) => series(reason, (pipe) => pipe.stalls_us[reason])),
        {...series('idle', (pipe) => pipe.idle_us), backgroundColor: '#e3e7ec'},
      ], 'µs', {stacked: true});
}

function busTimeSection() {
  if (!dram.bus_time || dram.utilisation === 0) return;
  bars(section('DRAM bus time', 'What the data buses did, or waited for.'), Object.keys(dram.bus_time),
      [{label: '%', data: Object.values(dram.bus_time).map((share) => 100 * share)}], '% of the time', {max: 100});
}

/** Spans of time in lanes: [{lane, from, to, fill, text}]. */
function lanes(parent, spans, end) {
  const labels = [...new Set(spans.map((span) => span.lane))];
  plot(parent, 'bar', {
    labels,
    datasets: [{
      data: spans.map((span) => ({x: [span.from, span.to], y: span.lane})), backgroundColor: spans.map((span) => span.fill),
      barPercentage: 1, inflateAmount: spans[0].isCell ? 0.6 : -0.3, minBarLength: 1.5,
    }],
  }, {
    indexAxis: 'y',
    plugins: {legend: {display: false}, tooltip: {callbacks: {label: (item) => spans[item.dataIndex].text}}},
    scales: {x: timeAxis(end), y: {grid: {display: false}, ticks: {autoSkip: false}}},
  }, 65 + 26 * labels.length);
}

function pipeSection() {
  const edges = timeline.edges_us;
  const cells = Object.entries(timeline.series)
      .filter(([name, shares]) => /^pipes\..*\.busy_cycles$/.test(name) && sum(shares) > 0)
      .flatMap(([name, shares]) => shares.map((share, i) => ({
        lane: name.split('.')[1], from: edges[i], to: edges[i + 1], isCell: true,
        fill: share > 0 ? heat(share) : 'white', text: `${percent(share)} busy`,
      })));
  if (cells.length === 0) return;
  const part = section('Pipes over time', 'The darker, the more of the time the pipe is busy, as a mean over cores.', 'wide');
  lanes(part, cells);
  const spans = data.instructions.map(([lane, name, from, to]) =>
    ({lane, from, to, name, text: `${name}: ${digits(to - from)} µs`}));
  if (spans.length === 0) return;
  const names = [...new Set(spans.map((span) => span.name))];
  for (const span of spans) span.fill = colour(names.indexOf(span.name));
  part.append(html('p', {class: 'note'}, `The first ${spans.length} instructions of the first core: `,
      names.map((name, i) => [html('span', {style: `color: ${colour(i)}`}, ' ■ '), name])));
  lanes(part, spans.sort((a, b) => a.lane.localeCompare(b.lane)), Math.max(...spans.map((span) => span.to)));
}

/** Stacked areas of [label, gauge] pairs. */
function areas(title, note, gauges, scale, unit, max) {
  const present = gauges.map(([label, name], index) => ({label, index, values: timeline.series[name] ?? []}))
      .filter(({values}) => sum(values) > 0);
  if (present.length === 0) return;
  const datasets = present.map(({label, index, values}, i) => painted({
    label, fill: i ? '-1' : 'origin', borderWidth: 0, pointRadius: 0,
    data: [values[0], ...values].map((value, at) => ({x: timeline.edges_us[at], y: value * scale})),
  }, index));
  plot(section(title, note), 'line', {datasets}, {
    interaction: {mode: 'index', intersect: false},
    scales: {x: timeAxis(), y: axis(unit, {stacked: true, min: 0, suggestedMax: max})},
  });
}

function trafficSections() {
  const gbPerSecond = result.clock_mhz / 1e3;
  if (hasL2) {
    areas('L2 occupancy', `By tensor, copies in the other half included. L2 holds ${capacity}.`,
        [...data.tensors, {name: 'no tensor', id: 0}].map(({name, id}) => [name, `l2.occupancy.${id}`]), 1 / MiB, 'MiB');
    areas('Where reads were served', 'near: the core\'s own half. copy: a copy there. far: the other half.',
        ['near_hit', 'copy_hit', 'far_hit', 'miss', 'bypass'].map((name) => [name, `l2.${name}_bytes`]), gbPerSecond, 'GB/s');
  }
  areas('DRAM traffic', `As the controllers take it in. The buses' peak is ${digits(dram.peak_gb_per_s)} GB/s.`,
      [['read', 'dram.read_bytes'], ['written', 'dram.write_bytes']], gbPerSecond, 'GB/s', dram.peak_gb_per_s);
}

function loadSection() {
  const part = section('Bank and channel load', 'The share of the time, in %, that each was moving data.');
  for (const [name, loads] of [['L2 bank', l2?.bank_load], ['DRAM channel', dram.channel_load]]) {
    if (!loads?.length) continue;
    part.append(`${name}s: ${percent(Math.min(...loads))} to ${percent(Math.max(...loads))}`,
        html('div', {class: 'map', style: `grid-template-columns: repeat(${Math.min(loads.length, 16)}, 1fr)`},
            loads.map((load, i) => html('div', {
              style: `background: ${heat(load)}; color: ${load > 0.7 ? 'white' : 'black'}`, title: `${name} ${i}: ${percent(load)}`,
            }, String(Math.round(100 * load))))));
  }
}

function rooflineSection() {
  if (!data.roofline) return;
  const {unit, operations, peak_gops: peak} = data.roofline;
  const levels = [['DRAM', dram.read_bytes + dram.write_bytes, dram.peak_gb_per_s],
    ['L2', traffic.read_bytes + traffic.write_bytes, data.roofline.l2_gb_per_s]];
  const marks = levels.flatMap(([, moved, rate]) => moved > 0 ? [operations / moved, peak / rate] : [peak / rate]);
  const [min, max] = [Math.min(...marks) / 4, Math.max(...marks) * 4];
  const datasets = levels.flatMap(([name, moved, rate], i) => [
    painted({label: `${name} roof`, showLine: true, pointRadius: 0, borderWidth: 2,
      data: [min, peak / rate, max].map((x) => ({x, y: Math.min(peak, x * rate)}))}, i),
    painted({label: `this run, by ${name} bytes`, pointRadius: 6,
      data: moved > 0 ? [{x: operations / moved, y: operations / result.time_us / 1e3}] : []}, i),
  ]);
  const ticks = {callback: (value) => /^[125]e/.test(Number(value.toPrecision(3)).toExponential()) ? digits(value) : null};
  plot(section('Roofline', `The ${unit} units of the cores used, over the whole time, launch included.`), 'scatter', {datasets}, {
    scales: {x: axis('operations a byte', {type: 'logarithmic', min, max, ticks}), y: axis('Gop/s', {type: 'logarithmic', ticks})},
  });
}

function detailSection() {
  const part = section('Details', '', 'wide');
  const columns = ['bytes', 'cache', 'read_bytes', 'write_bytes', 'read_hit_rate', 'dram_read_bytes', 'dram_write_bytes'];
  const tensors = Object.entries(result.tensors ?? {});
  if (tensors.length > 0) {
    part.append(table(['tensor', ...columns], tensors.map(([name, use]) => [name, ...columns.map((key) => show(key, use[key]))])));
  }
  part.append(folded('result.json', html('pre', {}, JSON.stringify(result, null, 2))),
      folded('config.yaml', html('pre', {}, data.config)));
}

heading(data.title, [
  ['time', `${digits(result.time_us)} µs`], ['bottleneck', result.bottleneck], ['traffic', `${digits(traffic.gb_per_s)} GB/s`],
  ...(hasL2 ? [['L2 read hits', percent(l2.read_hit_rate)]] : []), ['DRAM utilisation', percent(dram.utilisation)],
]);
for (const draw of [adviceSection, whatIfSection, diagramSection, pipeSection, utilisationSection, stallSection,
  trafficSections, busTimeSection, loadSection, rooflineSection, detailSection]) draw();
document.body.dataset.drawn = 'run';
