// Lists and filters the findings. What comes from the report only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const severities = ["high", "medium", "low"];
// So many rows are made at a time, and a story only once it is opened.
const pageSize = 200;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const placeOf = (message) => `${report.files[message.file].name}:${message.line}:${message.column}`;

function excerpt(message) {
  const lines = report.files[message.file].lines;
  const shown = element("pre");
  for (let number = message.line - report.context; number <= message.line + report.context; ++number) {
    const text = lines[number];
    if (text === undefined) continue;
    const [from, to] = message.mark;
    const parts =
      number === message.line ? [text.slice(0, from), element("mark", "", text.slice(from, to)), text.slice(to)] : [text];
    shown.append(element("span", "number", number), ...parts, "\n");
  }
  return shown.hasChildNodes() ? shown : "";
}

function story(finding) {
  const item = (index) => {
    const message = finding.messages[index];
    return element("li", index ? "" : "warning",
      element("div", "text", message.text), element("div", "place", placeOf(message)), excerpt(message));
  };
  const steps = finding.flow.includes(0) ? finding.flow : [0];
  const asides = [...finding.messages.keys()].filter((index) => !steps.includes(index));
  return element("div", "story",
    element("div", "about", report.checks[finding.check] ?? ""),
    finding.touched ? draw(finding.touched) : "",
    element(steps.length > 1 ? "ol" : "ul", "", ...steps.map(item)),
    element("ul", "", ...asides.map(item)));
}

function row(finding, isOpen) {
  const [warning] = finding.messages;
  const made = element("details", "finding", element("summary", "",
    element("span", `severity ${finding.severity}`, finding.severity),
    element("span", "text", warning.text),
    element("span", "place", `${placeOf(warning)} [${finding.check}]`)));
  const fill = () => made.childElementCount === 1 && made.append(story(finding));
  made.addEventListener("toggle", fill);
  if (isOpen) fill();
  made.open = isOpen;
  return made;
}

let chosen = [];

function showMore() {
  const list = byId("findings"), done = list.childElementCount;
  list.append(...chosen.slice(done, done + pageSize).map((each, index) => row(each, done + index === 0)));
  byId("more").hidden = list.childElementCount === chosen.length;
}

function filter() {
  const levels = severities.filter((level) => byId(level).checked);
  const check = byId("check").value, file = byId("file").value;
  chosen = report.findings.filter((each) =>
    levels.includes(each.severity) && (!check || each.check === check) &&
    report.files[each.messages[0].file].name.includes(file));
  byId("count").textContent = `${chosen.length} of ${report.findings.length}`;
  byId("findings").replaceChildren();
  showMore();
}

function showCoverage() {
  byId("summary").textContent = report.summary;
  byId("alerts").append(...report.alerts.map((text) => element("p", "", text)));
  const sections = report.coverage.filter(({ items }) => items.length);
  byId("coverage").hidden = !sections.length;
  byId("coverage").addEventListener("toggle", () => {
    for (const { title, items } of sections) {
      const list = element("ul");
      for (const text of items) list.append(element("li", "", text));
      byId("coverage").append(element("h2", "", `${title} (${items.length})`), list);
    }
  }, { once: true });
}

function showFilters() {
  const countOf = (key, value) => report.findings.filter((each) => each[key] === value).length;
  for (const level of severities) {
    const box = Object.assign(element("input"), { type: "checkbox", id: level, checked: true });
    byId("severities").append(element("label", level, box, ` ${level} (${countOf("severity", level)})`));
  }
  byId("check").append(new Option("All checks", ""));
  for (const check of Object.keys(report.checks).sort())
    byId("check").append(new Option(`${check} (${countOf("check", check)})`, check));
  for (const file of new Set(report.findings.map((each) => each.messages[0].file)))
    byId("files").append(new Option("", report.files[file].name));
  byId("filters").addEventListener("input", filter);
  byId("more").addEventListener("click", showMore);
}

report.findings.sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
showCoverage();
showFilters();
filter();
