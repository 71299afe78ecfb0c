// The timeline: a row for each host thread's calls and ranges, and for each stream.
const GUTTER = 190, RULER = 28, HEADING = 26, LANE = 30, MOST_LANES = 8;
const ON_DEVICE = ["kernel", "memcpy", "memset", "library"];
const canvas = byId("timeline");
const rows = profile.timeline.rows.map((row) => ({ ...row, bars: [], laneEnds: [] }));
const bars = profile.timeline.bars.map(([row, kind, start, duration, name, count, details]) =>
  ({ row: rows[row], kind, start, end: start + duration, name: profile.timeline.names[name], count, ...details }));
let view, chosenId, drag;

function colourOf(bar) {
  if (bar.colour) return `color-mix(in srgb, #${(bar.colour & 0xffffff).toString(16).padStart(6, "0")} 55%, white)`;
  if (bar.kind === "memcpy" || bar.kind === "memset") return bar.name.includes("toH") ? "#e9b44c" : "#f2d479";
  if (bar.name === profile.compiling) return "#f3b8a8";
  if (bar.kind === "api") return /Synchronize/.test(bar.name) ? "#d3d9e0" : "#aebccb";
  let hash = 0;
  for (const character of bar.name.slice(0, 200)) hash = (hash * 31 + character.codePointAt(0)) % 9973;
  return `hsl(${150 + ((hash * 47) % 170)} 62% ${bar.kind === "kernel" ? 70 : 82}%)`;
}

function layOut() {
  const colours = new Map();
  for (const bar of bars.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const ends = bar.row.laneEnds, free = ends.findIndex((end) => end <= bar.start);
    bar.lane = bar.row.kind % 2 === 0 ? 0 : Math.min(free < 0 ? ends.length : free, MOST_LANES - 1);
    ends[bar.lane] = Math.max(ends[bar.lane] ?? 0, bar.end);
    const key = `${bar.kind} ${bar.colour} ${bar.name}`;
    if (!colours.has(key)) colours.set(key, colourOf(bar));
    bar.fill = colours.get(key);
    bar.row.bars.push(bar);
  }
  const section = (row) => Math.max(row.kind, 1);
  rows.sort((a, b) => section(a) - section(b) || a.device - b.device || a.id - b.id || b.kind - a.kind);
  let y = RULER;
  rows.forEach((row, index) => {
    row.opensGroup = row.group !== rows[index - 1]?.group;
    row.top = y += row.opensGroup ? HEADING : 0;
    y += Math.max(row.laneEnds.length, 1) * LANE + 4;
  });
  return y;
}
const height = layOut();

function extent(some) {
  const start = some[0]?.start ?? 0, end = some.reduce((last, bar) => Math.max(last, bar.end), start + 1);
  return { start: start - (end - start) * 0.02, end: end + (end - start) * 0.02 };
}
const whole = extent(bars), deviceBars = bars.filter((bar) => ON_DEVICE.includes(bar.kind));
const scale = () => (canvas.clientWidth - GUTTER) / (view.end - view.start);
const xOf = (moment) => GUTTER + (moment - view.start) * scale();
const timeAt = (x) => view.start + (x - GUTTER) / scale();

function writeWithin(pen, text, x, y, width) {
  pen.save();
  pen.beginPath();
  pen.rect(x, y - LANE / 2, width, LANE);
  pen.clip();
  pen.fillStyle = "#18212b";
  pen.fillText(text.slice(0, 200), x + 5, y);
  pen.restore();
}

function drawRuler(pen) {
  const rough = 140 / scale(), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const [unit, name] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([each]) => view.end >= each) ?? [1, "ns"];
  const decimals = Math.max(0, -Math.floor(Math.log10(step / unit)));
  for (let tick = Math.max(Math.ceil(view.start / step), 0); tick * step < view.end; tick++) {
    const x = xOf(tick * step);
    pen.fillStyle = "#e3e7ec";
    pen.fillRect(x, 4, 1, height);
    pen.fillStyle = "#566372";
    pen.fillText(`${((tick * step) / unit).toFixed(decimals)} ${name}`, x + 5, 13);
  }
}

function drawBars(pen, row, width) {
  const drawnTo = [], factor = scale();
  for (const bar of row.bars) {
    if (bar.end < view.start) continue;
    if (bar.start > view.end) break;
    const left = GUTTER + Math.max(bar.start - view.start, 0) * factor, y = row.top + bar.lane * LANE + 2;
    const right = Math.max(Math.min(GUTTER + (bar.end - view.start) * factor, width), left + 2);
    const isChosen = bar.id && bar.id === chosenId;
    if (right < drawnTo[bar.lane] + 1 && !isChosen) continue;
    drawnTo[bar.lane] = right;
    pen.fillStyle = bar.kind === "mark" ? "#18212b" : bar.fill;
    pen.fillRect(left, y, right - left, LANE - 3);
    pen.strokeStyle = isChosen ? "#18212b" : "#18212b40";
    pen.lineWidth = isChosen ? 3 : 1;
    if (isChosen || right - left > 3) pen.strokeRect(left, y, right - left, LANE - 3);
    if (right - left > 28) writeWithin(pen, labelOf(bar), left, y + LANE / 2 - 1, right - left - 3);
  }
}

const labelOf = (bar) => (bar.count > 1 ? `${bar.count} × ${bar.name || "various"}` : bar.name);

function draw() {
  const width = canvas.clientWidth, pen = canvas.getContext("2d");
  canvas.style.height = `${height}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "middle";
  pen.font = "15px system-ui, sans-serif";
  drawRuler(pen);
  for (const row of rows) {
    if (row.opensGroup) {
      pen.fillStyle = "#eef1f4";
      pen.fillRect(0, row.top - HEADING, width, HEADING - 2);
      writeWithin(pen, row.group, 0, row.top - HEADING / 2, width);
    }
    writeWithin(pen, row.title, 14, row.top + LANE / 2, GUTTER - 20);
    drawBars(pen, row, width);
  }
}

function look(start, span) {
  const most = whole.end - whole.start;
  span = Math.min(span, most);
  start = Math.max(whole.start, Math.min(start, whole.end - span));
  view = { start, end: start + span };
  draw();
}
const lookAt = ({ start, end }) => look(start, end - start);

function zoom(factor, centre = (view.start + view.end) / 2) {
  factor = Math.max(factor, 50 / (view.end - view.start));
  look(centre - (centre - view.start) * factor, (view.end - view.start) * factor);
}

function barAt({ offsetX, offsetY }) {
  const row = rows.findLast((each) => each.top <= offsetY), moment = timeAt(offsetX), slack = 3 / scale();
  if (!row || offsetX < GUTTER) return undefined;
  const near = row.bars.filter((bar) => bar.lane === Math.floor((offsetY - row.top) / LANE) &&
    bar.start - slack <= moment && moment <= bar.end + slack);
  return near.find((bar) => bar.start <= moment && moment <= bar.end) ?? near[0];
}

function showTip(event) {
  const bar = barAt(event), tip = byId("tip");
  tip.hidden = !bar;
  if (!bar) return;
  tip.textContent = [
    labelOf(bar).slice(0, 400),
    `${time(bar.end - bar.start)}, from ${time(bar.start)}`,
    bar.grid && `grid ${bar.grid.join(" × ")}, block ${bar.block.join(" × ")}, ${size(bar.shared)} shared`,
    bar.memory && `${size(bar.bytes)}, ${bar.memory.filter(Boolean).join(" to ")}`,
  ].filter(Boolean).join("\n");
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${event.clientY + 18}px`;
}

canvas.onpointerdown = (event) => {
  drag = { x: event.clientX, view };
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  if (drag) look(drag.view.start - (event.clientX - drag.x) / scale(), view.end - view.start);
  else showTip(event);
};
canvas.onpointerup = (event) => {
  if (drag && Math.abs(event.clientX - drag.x) < 3) {
    const bar = barAt(event);
    chosenId = bar?.id; // a call and its work are outlined together
    if (bar?.kind === "kernel") showKernelNamed(bar.name);
    draw();
  }
  drag = undefined;
};
canvas.onpointercancel = () => (drag = undefined);
canvas.onpointerleave = () => (byId("tip").hidden = true);
canvas.ondblclick = (event) => zoom(event.shiftKey ? 3 : 1 / 3, timeAt(event.offsetX));
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoom(1.004 ** event.deltaY, timeAt(event.offsetX));
}, { passive: false });
canvas.onkeydown = ({ key }) => {
  const span = view.end - view.start, step = { ArrowLeft: -0.2, ArrowRight: 0.2 }[key];
  if (step) look(view.start + step * span, span);
  else zoom({ "+": 0.5, "=": 0.5, "-": 2 }[key] ?? 1);
};
byId("zoom-in").onclick = () => zoom(0.5);
byId("zoom-out").onclick = () => zoom(2);
byId("zoom-all").onclick = () => lookAt(whole);
byId("zoom-device").onclick = () => lookAt(deviceBars.length ? extent(deviceBars) : whole);
byId("timeline-note").textContent = [
  bars.some((bar) => bar.count > 1) ? "The run is long, so later activities that lie close together share a bar." : "",
  profile.timeline.leftOut ? `The last ${profile.timeline.leftOut} are left out.` : "",
].join(" ");
addEventListener("resize", draw);
byId("zoom-device").onclick();
