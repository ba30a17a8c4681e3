// What the three kinds of report share. Text from the data enters the page only as text nodes.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');
// Okabe and Ito's colours, which stay apart for colour-blind readers, and then some.
const palette = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#6a51a3', '#b8ad1f', '#7f5539', '#4b5563'];
const colour = (index) => palette[index % palette.length];
Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: '#3c4654'});
Chart.defaults.plugins.legend.labels.boxWidth = 12;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2).filter((child) => child !== null));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const sum = (values) => values.reduce((total, value) => total + value, 0);
const digits = (value) => String(Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(4)));
const percent = (share) => `${(100 * share).toFixed(1)}%`;
function bytes(value) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(value, 1)) / 10));
  return `${digits(value / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}
const isShare = (name) => /(_rate|\.utilisation)$|^utilisation\.|^dram\.bus_time/.test(name);
const isBytes = (name) => /bytes[^.]*$/.test(name);
/** A figure, in the unit that its name implies. */
function show(name, value) {
  if (typeof value !== 'number') return Array.isArray(value) ? `[${value.join(', ')}]` : String(value ?? '–');
  if (isBytes(name)) return bytes(value);
  return isShare(name) ? percent(value) : digits(value);
}

function heading(title, facts) {
  document.title = `${title} · atlasim`;
  const items = facts.map(([label, value]) => html('div', {}, html('span', {class: 'note'}, label), html('b', {}, value)));
  main.append(html('header', {}, html('h1', {}, title), html('div', {class: 'facts'}, items)));
}

function section(title, note, width = '') {
  return main.appendChild(html('section', {class: width}, html('h2', {}, title), html('p', {class: 'note'}, note)));
}

const table = (header, rows) => html('table', {},
    html('tr', {}, header.map((cell) => html('th', {}, cell))),
    rows.map((row) => html('tr', {}, row.map((cell) => html('td', {}, cell)))));

const folded = (title, content) => html('details', {}, html('summary', {}, title), content);

function plot(parent, type, content, options, height = 280) {
  const canvas = html('canvas', {role: 'img', 'aria-label': parent.closest('section').firstChild.textContent});
  parent.append(html('div', {class: 'plot', style: `height: ${height}px`}, canvas));
  return new Chart(canvas, {type, data: content, options});
}

const axis = (text, more = {}) => ({title: {display: true, text}, ...more});
const painted = (dataset, index) => ({backgroundColor: colour(index), borderColor: colour(index), ...dataset});

/** Horizontal bars: a row for each label, and in it a bar, or part of one, for each series. */
function bars(parent, labels, series, unit, {stacked = false, max} = {}) {
  const thickness = stacked ? 30 : 12 + 14 * series.length;
  plot(parent, 'bar', {labels, datasets: series.map(painted)}, {
    indexAxis: 'y',
    plugins: {legend: {display: series.length > 1 || stacked}},
    scales: {x: axis(unit, {stacked, max}), y: {stacked, grid: {display: false}, ticks: {autoSkip: false}}},
  }, 100 + thickness * labels.length);
}
