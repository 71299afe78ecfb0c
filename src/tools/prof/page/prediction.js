// Predicted time: a roofline with every kernel, and any two kernels side by side. The kernels of a
// baseline run are among the choices.
const MOST_PLOTTED = 60;
const SIDE_COLOURS = ["#1f5fbf", "#b93815"];
const predicted = profile.predictions.filter(Boolean);
const sides = [byId("left-kernel"), byId("right-kernel")];
const titleOf = (kernel) => shortName(kernel.name) + (kernel.isBaseline ? " (baseline)" : "");

// Both axes are logarithmic. A kernel that never reaches memory is drawn at the right edge.
function showRoofline(chosen) {
  const WIDTH = 640, HEIGHT = 420, LEFT = 62, BOTTOM = 46, TOP = 12, RIGHT = 14;
  const others = predicted.filter((kernel) => !chosen.includes(kernel)).slice(0, MOST_PLOTTED);
  const kernels = [...others, ...chosen].filter((kernel) => kernel.speed > 0);
  const roofs = new Map([...kernels, chosen[0]].map((kernel) => [kernel.unit, kernel.peak]));
  const powers = (values) => [Math.floor(Math.log10(Math.min(...values))), Math.ceil(Math.log10(Math.max(...values)))];
  const ridges = [...roofs.values()].map((peak) => peak / profile.bandwidth);
  const [x0, x1] = powers([0.1, ...ridges.map((ridge) => 4 * ridge), ...kernels.map((kernel) => kernel.intensity || 1)]);
  const [y0, y1] = powers([10 ** x0 * profile.bandwidth, ...[...roofs.values()].map((peak) => 1.5 * peak), ...kernels.map((kernel) => kernel.speed)]);
  const x = (intensity) => LEFT + ((Math.log10(intensity) - x0) / (x1 - x0)) * (WIDTH - LEFT - RIGHT);
  const y = (speed) => HEIGHT - BOTTOM - ((Math.log10(speed) - y0) / (y1 - y0)) * (HEIGHT - BOTTOM - TOP);
  const label = (text, at, anchor, fill = "#566372") => shape("text", { x: at[0], y: at[1], "text-anchor": anchor, fill }, text);
  const tick = (power) => (power < 0 ? (10 ** power).toFixed(-power) : amount(10 ** power));
  const parts = [];
  for (let power = x0; power <= x1; power++)
    parts.push(shape("path", { d: `M${x(10 ** power)} ${TOP}V${HEIGHT - BOTTOM}`, stroke: "#e3e7ec" }),
      label(tick(power), [x(10 ** power), HEIGHT - BOTTOM + 17], power === x1 ? "end" : "middle"));
  for (let power = y0; power <= y1; power++)
    parts.push(shape("path", { d: `M${LEFT} ${y(10 ** power)}H${WIDTH - RIGHT}`, stroke: "#e3e7ec" }),
      label(tick(power), [LEFT - 6, y(10 ** power) + 5], "end"));
  parts.push(label("flops for each byte of memory traffic", [WIDTH / 2, HEIGHT - 6], "middle"), label("GFLOP/s", [LEFT + 6, TOP + 16], "start"));
  for (const [unit, peak] of roofs) {
    const d = `M${LEFT} ${y(10 ** x0 * profile.bandwidth)}L${x(peak / profile.bandwidth)} ${y(peak)}H${WIDTH - RIGHT}`;
    parts.push(shape("path", { d, fill: "none", stroke: "#18212b", "stroke-width": 2 }), label(unit, [x(peak / profile.bandwidth) - 8, y(peak) - 4], "end"));
  }
  for (const kernel of kernels) {
    const colour = SIDE_COLOURS[chosen.indexOf(kernel)], at = [x(kernel.intensity || 10 ** x1), y(kernel.speed)];
    const dot = shape("circle", { cx: at[0], cy: at[1], r: colour ? 8 : 5, fill: colour ?? "#8a96a3" }, shape("title", {}, titleOf(kernel)));
    dot.onclick = () => choose(1, kernel);
    parts.push(dot);
    const leans = at[0] > WIDTH / 2;
    if (colour) parts.push(label(titleOf(kernel).slice(0, 32), [at[0] + (leans ? -12 : 12), at[1] + 5], leans ? "end" : "start", colour));
  }
  const absent = chosen.some((kernel) => !kernel.speed) ? "A kernel with no floating-point arithmetic has no point." : "";
  byId("roofline").replaceChildren(shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Roofline" }, ...parts),
    element("p", "hint", absent));
}

// The bars of both sides have one scale.
function showSide(kernel, index, longest) {
  const bar = (name, nanoseconds, isWhole) => {
    const fill = element("span", "");
    fill.style.cssText = `width: ${(100 * nanoseconds) / longest}%; background: ${SIDE_COLOURS[index]}${isWhole ? "" : "55"}`;
    return element("div", "limit", element(isWhole ? "b" : "span", "", name), element("span", "track", fill), element("span", "", time(nanoseconds)));
  };
  const limits = Object.entries(kernel.limits).sort((a, b) => b[1] - a[1]).slice(0, 5);
  sides[index].nextElementSibling.replaceChildren(bar("predicted time", kernel.ns, true), ...limits.map(([name, ns]) => bar(name, ns)),
    ...kernel.explanation.map((text) => element("p", "", text)));
}

function showSides() {
  const chosen = sides.map((side) => predicted[side.value]), gain = chosen[0].ns / chosen[1].ns;
  chosen.forEach((kernel, index) => showSide(kernel, index, Math.max(chosen[0].ns, chosen[1].ns)));
  byId("gain").textContent = chosen[0] === chosen[1] ? ""
    : `The second is predicted to be ${Math.max(gain, 1 / gain).toFixed(2)} times as ${gain >= 1 ? "fast" : "slow"}.`;
  showRoofline(chosen);
}

function choose(index, kernel) {
  sides[index].value = predicted.indexOf(kernel);
  showSides();
}

if (predicted.length) {
  for (const side of sides) {
    side.append(...predicted.map((kernel, value) => Object.assign(element("option", "", titleOf(kernel).slice(0, 80)), { value })));
    side.onchange = showSides;
  }
  const own = predicted.filter((kernel) => !kernel.isBaseline).sort((a, b) => b.ns - a.ns);
  const earlier = predicted.find((kernel) => kernel.isBaseline && kernel.name === own[0]?.name);
  sides[0].value = predicted.indexOf(earlier ?? own[0] ?? predicted[0]);
  choose(1, (earlier ? own[0] : own[1] ?? own[0]) ?? predicted[0]);
} else {
  byId("prediction").remove();
}
