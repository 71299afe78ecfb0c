"use strict";
// The heading and the summary. Whatever comes from the profile enters the page only as text.
const profile = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function scaled(value, step, units) {
  let unit = 0;
  for (; unit < units.length - 1 && value >= step; unit++) value /= step;
  return Number(value.toPrecision(4)) + units[unit];
}
const time = (nanoseconds) => scaled(nanoseconds, 1000, [" ns", " µs", " ms", " s"]);
const size = (bytes) => scaled(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);
const amount = (count) => count < 1e5 ? Math.round(count).toLocaleString("en") : scaled(count, 1000, ["", "k", "M", "G", "T"]);
const plural = (count, noun, ending = "s") => `${amount(count)} ${noun}${count === 1 ? "" : ending}`;
const shortName = (name) => name.replace(/^void /, "").replace(/\([^()]*\)$/, "");

function summaryTable(title, { total, count, rows }) {
  const headings = [title, "Share", "Time", "Calls", "Average", "Least", "Most"];
  const table = element("table", "", element("tr", "", ...headings.map((text) => element("th", "", text))));
  for (const [name, sum, calls, least, most] of rows) {
    const percent = total ? (100 * sum) / total : 0;
    const share = element("td", "share", `${percent.toFixed(1)}%`);
    share.style.background = `linear-gradient(to right, #bcd4f5 ${percent}%, transparent 0)`;
    const figures = [time(sum), calls.toLocaleString("en"), time(sum / calls), time(least), time(most)];
    table.append(element("tr", "", element("td", "name", name), share, ...figures.map((text) => element("td", "", text))));
  }
  const rest = count > rows.length ? `${count - rows.length} shorter ones are left out.` : "";
  return element("div", "", table, element("p", "hint", rest));
}

byId("command").textContent = profile.command + (profile.rank < 0 ? "" : ` (MPI rank ${profile.rank})`);
document.title = `${byId("command").textContent} · Heddle profile`;
byId("notice").textContent = [
  profile.notice || (profile.onCpu ? "This ran on the CPU: the times are not a GPU's." : "The device's times are the GPU's own."),
  profile.counted && !profile.notice ? "Counting slowed the kernels. The counts are of what a GPU would do." : "",
  profile.lost ? `The last ${profile.lost} records were lost.` : "",
].join(" ");
byId("summary").append(summaryTable("Device activities", profile.device), summaryTable("API calls", profile.api));
