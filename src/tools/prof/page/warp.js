// Pictures of one warp's access: the sectors that it fetches, or the banks that it queues at.
const SECTOR = 32, BANKS = 32, WORD = 4, CELL = 20;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const laneColour = (lane) => `hsl(${215 - lane * 5.5} 70% 72%)`;

// Rows of `rowBytes`, each a map from a place within it to the lanes that use that place.
function groupLanes(sample, rowBytes) {
  const rows = new Map();
  sample.addresses.forEach((address, lane) => {
    if (!((sample.mask >>> lane) & 1)) return;
    const row = Math.floor(address / rowBytes), place = address % rowBytes;
    if (!rows.has(row)) rows.set(row, new Map());
    rows.get(row).set(place, [...(rows.get(row).get(place) ?? []), lane]);
  });
  return [...rows].sort((a, b) => a[0] - b[0]);
}

function laneCell(x, y, width, height, lanes) {
  const label = width < 14 || height < 10 ? "" : lanes[0] + (lanes.length > 1 ? "+" : "");
  return shape("g", { class: "lane" },
    shape("title", {}, `thread ${lanes.join(", ")}`),
    shape("rect", { x, y, width, height, fill: laneColour(lanes[0]), stroke: "#fff" }),
    shape("text", { x: x + width / 2, y: y + height / 2 + 4 }, label));
}

function sectorPicture(sample) {
  const sectors = groupLanes(sample, SECTOR), width = 152, pitch = 162, height = 40;
  const picture = shape("svg", { viewBox: `0 0 644 ${Math.ceil(sectors.length / 4) * height + 2}`, role: "img" });
  sectors.forEach(([sector, places], index) => {
    const x = 2 + (index % 4) * pitch, y = Math.floor(index / 4) * height + 15;
    picture.append(shape("text", { x, y: y - 4, class: "left soft" }, `byte ${sector * SECTOR}`),
      shape("rect", { x, y, width, height: CELL + 2, fill: "#e9ecef", stroke: "#8794a3", class: "sector" }));
    for (const [place, lanes] of places)
      picture.append(laneCell(x + (place * width) / SECTOR, y + 1, (sample.bytes * width) / SECTOR, CELL, lanes));
  });
  return [picture, "Each box is a 32-byte sector, which moves whole. The numbers are the warp's threads; grey is moved for nothing."];
}

function bankPicture(sample) {
  const queues = Array.from({ length: BANKS }, () => []);
  for (const [, places] of groupLanes(sample, BANKS * WORD)) {
    const words = new Map();
    for (const [place, lanes] of places)
      for (let byte = place; byte < place + sample.bytes; byte += WORD) {
        const bank = Math.floor(byte / WORD) % BANKS;
        words.set(bank, [...(words.get(bank) ?? []), ...lanes]);
      }
    for (const [bank, lanes] of words) queues[bank].push(lanes);
  }
  const deepest = Math.max(...queues.map((queue) => queue.length)), height = deepest > 12 ? 11 : CELL;
  const floor = deepest * height + 2;
  const picture = shape("svg", { viewBox: `0 0 644 ${floor + 20}`, role: "img" });
  queues.forEach((queue, bank) => {
    const x = 2 + bank * CELL;
    picture.append(shape("rect", { x: x + 1, y: 2, width: CELL - 2, height: floor - 2, fill: "#f0f2f5", class: "bank" }),
      shape("text", { x: x + CELL / 2, y: floor + 14, class: "soft" }, bank),
      ...queue.map((lanes, depth) => laneCell(x, floor - (depth + 1) * height, CELL, height, lanes)));
  });
  return [picture, "Each column is a bank, counted from the first address's sector. It serves one word a pass, so stacked threads wait in turn."];
}

function accessPicture(title, count, isShared) {
  const { sample } = count;
  const cost = isShared ? plural(sample.transactions, "pass", "es") : plural(sample.transactions, "sector");
  const verdict = sample.excess ? `${cost} where ${sample.transactions - sample.excess} would do` : `${cost}, the fewest possible`;
  const [picture, legend] = (isShared ? bankPicture : sectorPicture)(sample);
  return element("div", "",
    element("h4", "", `${title}: `, element("span", sample.excess ? "poor" : "good", verdict)),
    element("p", "hint", `The costliest of ${plural(count.warps, "request")}: warp ${sample.warp}, ${plural(sample.bytes, "byte")} a thread.`),
    picture, element("p", "hint", legend));
}
