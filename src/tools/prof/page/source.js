// A kernel's figures, and its source with the heat of each line.
const GLOBAL = { global_load: "Global load", global_store: "Global store", global_atomic: "Global atomic" };
const SHARED = { shared_load: "Shared load", shared_store: "Shared store" };
const CONTEXT_LINES = 4, MOST_TABS = 300;

const sum = (line, events, field) => events.reduce((total, event) => total + (line[event]?.[field] ?? 0), 0);
const ACCESSES = Object.keys({ ...GLOBAL, ...SHARED });
const HEATS = {
  "memory transactions": (line) => sum(line, ACCESSES, "transactions"),
  "wasted sectors": (line) => sum(line, Object.keys(GLOBAL), "excess"),
  "bank conflicts": (line) => sum(line, Object.keys(SHARED), "excess"),
  "divergent branches": (line) => line.divergent_branch?.warps ?? 0,
  "instructions": (line) => line.instruction?.warps ?? 0,
};
let shownKernel = 0, shownLine;

const remarksOn = (line) => profile.remarks[shownKernel].filter((r) => r.line === line.line && r.file === line.file);

function showFigures(kernel) {
  const mean = (name) => (kernel.metrics[name]?.sum ?? 0) / Math.max(kernel.launches, 1);
  const judged = (name) => [`${mean(name).toFixed(1)}%`, mean(name) >= 85 ? "good" : "poor"];
  const conflicts = mean("shared_ld_bank_conflict") + mean("shared_st_bank_conflict");
  const figures = [
    ["load efficiency", mean("gld_transactions") && judged("gld_efficiency")],
    ["store efficiency", mean("gst_transactions") && judged("gst_efficiency")],
    ["bank conflicts", mean("shared_efficiency") && [amount(conflicts), conflicts ? "poor" : "good"]],
    ["branch efficiency", mean("branch") && judged("branch_efficiency")],
    ["lanes active", judged("warp_execution_efficiency")],
    ["moved", [size(mean("global_bytes"))]],
    ["flops", [amount(mean("flop_count"))]],
    ["flops a byte", [mean("arithmetic_intensity").toFixed(2)]],
    [kernel.launches === 1 ? "launch" : "launches, averaged", [amount(kernel.launches)]],
  ];
  byId("figures").replaceChildren(...figures.filter(([, value]) => value)
    .map(([title, [text, verdict]]) => element("div", "", element("b", verdict, text), title)));
}

function showLine(line) {
  shownLine = line;
  for (const row of byId("source").children) row.classList.toggle("chosen", row.counts === line);
  const parts = [element("h3", "", `Line ${line.line}`)];
  for (const remark of remarksOn(line))
    parts.push(element("div", "remark", element("b", "", `${remark.finding}.`), remark.advice));
  for (const [event, title] of Object.entries({ ...GLOBAL, ...SHARED }))
    if (line[event]?.sample) parts.push(accessPicture(title, line[event], event in SHARED));
  if (line.instruction) {
    const { warps, threads } = line.instruction;
    const split = line.branch ? ` The warp splits at ${amount(line.divergent_branch?.warps ?? 0)} of ${plural(line.branch.warps, "branch", "es")}.` : "";
    parts.push(element("p", "", `${plural(warps, "warp instruction")}, with ${(threads / warps).toFixed(1)} of 32 threads active.${split}`));
  }
  byId("warp").replaceChildren(...parts);
}

function sourceRow(number, text, line, heat, hottest) {
  const row = element("div", "line", element("span", "", number), element("span", "", heat ? amount(heat) : ""),
    element("code", "", text ?? ""));
  if (!line) return row;
  row.classList.add("counted");
  row.classList.toggle("remarked", remarksOn(line).length > 0);
  row.style.background = `rgba(245, 120, 40, ${(0.55 * heat) / hottest})`;
  return Object.assign(row, { counts: line, tabIndex: 0, onclick: () => showLine(line), onfocus: () => showLine(line) });
}

function showSource() {
  const { lines } = profile.kernels[shownKernel], heatOf = HEATS[byId("heat").value];
  const hottest = lines.reduce((most, line) => Math.max(most, heatOf(line)), 1), pane = byId("source");
  pane.replaceChildren();
  for (const file of new Set(lines.map((line) => line.file))) {
    const text = profile.sources.find((source) => source.file === file)?.text.split(/\r?\n/) ?? [];
    const counted = new Map(lines.filter((line) => line.file === file).map((line) => [line.line, line]));
    pane.append(element("div", "file", (file || "No line information") + (file && !text.length ? " (not found)" : "")));
    let shown = -1;
    for (const centre of counted.keys())
      for (let number = Math.max(centre - CONTEXT_LINES, shown + 1); number <= centre + CONTEXT_LINES; number++) {
        const line = counted.get(number);
        if (!line && text[number - 1] === undefined) continue;
        if (shown >= 0 && number > shown + 1) pane.append(sourceRow("…"));
        pane.append(sourceRow(number, text[number - 1], line, line && heatOf(line), hottest));
        shown = number;
      }
  }
  if (shownLine) showLine(shownLine);
}

function showKernel(index) {
  const kernel = profile.kernels[(shownKernel = index)];
  const weight = (line) => 1e6 * remarksOn(line).length * (1 + sum(line, ACCESSES, "excess")) + sum(line, ACCESSES, "transactions");
  [...byId("kernel-tabs").children].forEach((tab, at) => tab.setAttribute("aria-selected", at === index));
  shownLine = kernel.lines.reduce((worst, line) => (weight(line) > weight(worst) ? line : worst), kernel.lines[0]);
  showFigures(kernel);
  showSource();
  const chosen = byId("source").querySelector(".chosen");
  if (chosen) byId("source").scrollTop = chosen.offsetTop - byId("source").clientHeight / 2;
}

function showKernelNamed(name) {
  const index = profile.kernels.findIndex((kernel) => kernel.name === name);
  if (index >= 0) showKernel(index);
}

if (profile.kernels.length) {
  profile.kernels.slice(0, MOST_TABS).forEach(({ name }, index) => {
    const tab = element("button", profile.remarks[index].length ? "poor" : "", shortName(name));
    byId("kernel-tabs").append(Object.assign(tab, { title: name, role: "tab", onclick: () => showKernel(index) }));
  });
  byId("heat").append(...Object.keys(HEATS).map((title) => element("option", "", title)));
  byId("heat").onchange = showSource;
  showKernel(Math.max(profile.remarks.findIndex((remarks) => remarks.length), 0));
} else {
  byId("kernels").replaceChildren(element("h2", "", "Source"), element("p", "hint", profile.counted
    ? "No kernel was counted."
    : "This run counted nothing. For the source with each line's sectors and bank conflicts, add --analysis-metrics."));
}
