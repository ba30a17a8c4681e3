// The report of a sweep: a result against each axis, the Pareto front, and the table.
const {columns, rows, goals} = data;
const statusColumn = columns.indexOf('status');
const good = rows.filter((row) => row[statusColumn] === 'ok');
const MAX_LINES = 10;
const MAX_ROWS = 200;

/** Axes that are paired move as one, and are one dimension here. */
const dimensions = [...new Set(data.axes.map((one) => one.dimension))].map((dimension) => {
  const axes = data.axes.filter((one) => one.dimension === dimension);
  const {values} = axes[0];
  return {
    name: axes.map((one) => columns[one.column]).join(', '),
    labels: values.map((value, i) => axes.map((one) => one.values[i].label).join(', ')),
    numbers: values.every((value) => value.number !== null) && new Set(values.map((value) => value.number)).size === values.length ?
      values.map((value) => value.number) : null,
    labelOf: (row) => axes.map((one) => row[one.column]).join(', '),
  };
}).filter((dimension, i, all) => dimension.labels.length > 1 || all.length === 1);
const describe = (row) => dimensions.map((dimension) => `${dimension.name}: ${dimension.labelOf(row)}`);
const axisNumbers = data.axes.map((one) => new Map(one.values.map((value) => [value.label, value.number])));
const numberIn = (row, column) => axisNumbers[column] ? axisNumbers[column].get(row[column]) : row[column];
function scaleOf(column) {
  const name = axisNumbers[column] && /B$/.test(rows[0][column]) ? 'bytes' : columns[column];
  // Round numbers of KiB, MiB or GiB.
  const most = isBytes(name) ? good.reduce((top, row) => Math.max(top, numberIn(row, column) ?? 0), 8) : 0;
  const stepSize = most ? 2 ** Math.round(Math.log2(most / 8)) : undefined;
  return axis(columns[column], {ticks: {stepSize, callback: (value) => show(name, value)}});
}

/** A numeric axis, with a tick for each of its values. */
function placed({numbers, labels}) {
  const sorted = [...numbers].sort((a, b) => a - b);
  const [min, max] = [sorted[0], sorted.at(-1)];
  const stride = Math.ceil(sorted.length / 12);
  return {
    type: min > 0 && max / min >= 16 && sorted[1] / min >= 2 && max / sorted.at(-2) >= 2 ? 'logarithmic' : 'linear', min, max,
    afterBuildTicks: (scale) => {
      scale.ticks = sorted.filter((value, i) => i % stride === 0).map((value) => ({value}));
    },
    ticks: {callback: (value) => labels[numbers.indexOf(value)]},
  };
}

const tooltip = {callbacks: {title: ([item]) => describe(item.raw.row)}};

function choice(parent, title, options, selected, onChange) {
  const select = html('select', {}, options.map(([value, text]) => html('option', {value}, text)));
  select.value = selected;
  select.addEventListener('change', onChange);
  parent.append(html('label', {}, title, select));
  return select;
}

function axisSection() {
  const part = section('Results against each axis',
      'Where several points share a place on a plot, it shows the best of them; point at it to see which.', 'wide');
  const numeric = [...columns.entries()].filter(([column]) => good.some((row) => typeof row[column] === 'number'));
  const goal = goals.find(({column}) => column > statusColumn) ?? {column: columns.indexOf('time_us')};
  // A link such as report.html#dram.read_bytes opens with that result.
  const linked = numeric.find(([, name]) => `#${name}` === location.hash)?.[0];
  const result = choice(part, 'result', numeric, linked ?? goal.column, draw);
  const sense = choice(part, 'best is', [[1, 'least'], [-1, 'most']], goal.is_maximised ? -1 : 1, draw);
  const filters = dimensions.map((dimension) =>
    choice(part, dimension.name, [[-1, 'all'], ...dimension.labels.entries()], -1, draw));
  const area = part.appendChild(html('div', {style: 'display: flex; flex-wrap: wrap; gap: 20px'}));
  let charts = [];

  function drawAgainst(across, others, shown) {
    const column = Number(result.value);
    // Earlier axes get lines of their own first, and workloads are the first axis.
    let split = [];
    for (const other of others) {
      if ([...split, other].reduce((lines, one) => lines * one.labels.length, 1) <= MAX_LINES) split = [...split, other];
    }
    const lines = new Map();
    for (const row of shown.filter((one) => typeof one[column] === 'number')) {
      const name = split.map((one) => one.labelOf(row)).join(' · ');
      const best = lines.get(name) ?? lines.set(name, new Map()).get(name);
      const rival = best.get(across.labelOf(row));
      if (!rival || sense.value * row[column] < sense.value * rival[column]) best.set(across.labelOf(row), row);
    }
    const datasets = [...lines].map(([label, best], i) => painted({
      label, borderWidth: 2, maxBarThickness: 60, pointRadius: across.labels.length > 60 ? 1 : 3,
      data: across.labels.map((x, at) => ({x: across.numbers?.[at] ?? x, y: best.get(x)?.[column], row: best.get(x)}))
          .filter((point) => point.row).sort((a, b) => across.numbers ? a.x - b.x : 0),
    }, i));
    const holder = area.appendChild(html('div', {style: 'flex: 1 1 480px; min-width: 0'}));
    return plot(holder, across.numbers ? 'line' : 'bar', {labels: across.numbers ? [] : across.labels, datasets}, {
      plugins: {
        legend: {display: split.length > 0, title: {display: true, text: split.map((one) => one.name).join(' · ')}},
        tooltip,
      },
      scales: {x: axis(across.name, across.numbers ? placed(across) : {}), y: scaleOf(column)},
    }, 360);
  }

  function draw() {
    for (const chart of charts) chart.destroy();
    area.replaceChildren();
    const shown = good.filter((row) =>
      dimensions.every((one, i) => filters[i].value < 0 || one.labelOf(row) === one.labels[filters[i].value]));
    const free = dimensions.filter((one, i) => filters[i].value < 0);
    const plotted = free.length > 0 ? free : dimensions.slice(0, 1);
    // The plots share a row, so all must have their place before the first is measured.
    charts = plotted.map((across) => drawAgainst(across, free.filter((other) => other !== across), shown));
    for (const chart of charts) chart.resize();
  }
  draw();
}

function paretoSection() {
  const [y, x] = goals.map((goal) => goal.column);
  const point = (row) => ({x: numberIn(row, x), y: numberIn(row, y), row});
  const front = data.front.map((index) => rows[index]);
  const workloadOf = (row) => columns[0] === 'workload' ? row[0] : 'Pareto front';
  const datasets = [...new Set(front.map(workloadOf))].map((label, i) =>
    painted({label, showLine: true, pointRadius: 5, data: front.filter((row) => workloadOf(row) === label).map(point)}, i));
  datasets.push({label: 'all points', backgroundColor: '#aab3bf', data: good.map(point)});
  const part = section('Pareto front', `No other point is better in both ${columns[y]} and ${columns[x]}.`, 'wide');
  plot(part, 'scatter', {datasets}, {
    plugins: {tooltip},
    scales: {x: scaleOf(x), y: scaleOf(y)},
  }, 340);
}

function tableSection(title, note, listed, names) {
  const part = section(title, note + (listed.length > MAX_ROWS ? ` The first ${MAX_ROWS}; results.csv has all.` : ''), 'wide');
  const shown = [...new Set([...data.axes.map((one) => one.column), ...names.map((name) => columns.indexOf(name))])]
      .filter((column) => column >= 0);
  let order = 1;
  const header = shown.map((column) => {
    const button = html('button', {title: 'Sort'}, columns[column]);
    const key = (row) => numberIn(row, column) ?? row[column];
    button.addEventListener('click', () => {
      listed.sort((a, b) => order * ((key(a) > key(b)) - (key(a) < key(b))));
      order = -order;
      part.lastChild.replaceWith(body());
      button.focus();
    });
    return button;
  });
  const body = () => table(header, listed.slice(0, MAX_ROWS).map((row) => shown.map((i) => show(columns[i], row[i]))));
  part.append(body());
}

heading(data.title, [['points', String(rows.length)],
  ...['ok', 'refused', 'failed'].map((status) => [status, String(rows.filter((row) => row[statusColumn] === status).length)])]);
const headline = [...goals.map((goal) => columns[goal.column]), 'time_us', 'bottleneck', 'l2.read_hit_rate', 'dram.utilisation'];
if (goals.length > 0) {
  const [{column, is_maximised: isMaximised}] = goals;
  tableSection('Best', `The ${isMaximised ? 'most' : 'least'} ${columns[column]}, for each workload.`,
      data.best.map((index) => rows[index]), [...headline, 'folder']);
}
if (good.length > 0 && dimensions.length > 0) axisSection();
if (goals.length === 2) paretoSection();
if (good.length > 0) tableSection('Points', 'Click a column to sort by it.', [...good], headline);
if (good.length < rows.length) {
  tableSection('Refused and failed points', '', rows.filter((row) => row[statusColumn] !== 'ok'), ['status', 'reason']);
}
document.body.dataset.drawn = 'sweep';
