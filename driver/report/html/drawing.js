// Draws which threads touch which elements: a row of elements, with the threads of the warning's access above it and
// those of the other access below.

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// Each number gets a column, and a gap between two numbers gets one too.
function columnsOf(numbers) {
  const columns = [];
  for (const number of [...new Set(numbers)].sort((a, b) => a - b)) {
    if (columns.length && number > columns.at(-1) + 1) columns.push("…");
    columns.push(number);
  }
  return columns;
}

function draw({ name, length, accesses }) {
  const isOutside = (index) => length > 0 && (index < 0 || index >= length);
  const isOverrun = accesses.some((each) => each.isWitness && isOutside(each.element));
  const elements = columnsOf([...accesses.map((each) => each.element), ...(isOverrun ? [0, length - 1] : [])]);
  const rows = [true, false]
    .map((isAtWarning) => accesses.filter((each) => each.isAtWarning === isAtWarning))
    .filter((row) => row.length);
  const digits = Math.max(4, ...elements.map((each) => String(each).length));
  const step = 8 * digits + 12, margin = 130, box = 24, pitch = 70;
  const threads = rows.map((row) => columnsOf(row.map((each) => each.thread)));
  const widest = Math.max(elements.length, ...threads.map((each) => each.length));
  const centre = (columns, index) => margin + step * (index + (widest - columns.length + 1) / 2);
  const svg = shape("svg", { width: margin + step * widest + 2, height: pitch * rows.length + box + 2, role: "img" });

  function drawRow(label, columns, top, classOf) {
    svg.append(shape("text", { x: 0, y: top + 16, class: "row" }, label));
    columns.forEach((number, index) => {
      const x = centre(columns, index);
      if (number !== "…")
        svg.append(shape("rect", { x: x - step / 2 + 1, y: top, width: step - 2, height: box, class: classOf(number) }));
      svg.append(shape("text", { x, y: top + 16 }, number));
    });
  }

  const witnesses = accesses.filter((each) => each.isWitness);
  const witnessIf = (holds) => (holds ? "witness" : "");
  drawRow("elements", elements, pitch + 1, (index) =>
    `${isOutside(index) ? "outside" : ""} ${witnessIf(witnesses.some((each) => each.element === index))}`);
  rows.forEach((row, side) => {
    const top = 2 * pitch * side + 1;
    drawRow(row[0].writes ? "writing threads" : "reading threads", threads[side], top, (thread) =>
      witnessIf(row.some((each) => each.isWitness && each.thread === thread)));
    for (const each of row)
      svg.append(shape("line", {
        x1: centre(threads[side], threads[side].indexOf(each.thread)), y1: side ? top : top + box,
        x2: centre(elements, elements.indexOf(each.element)), y2: pitch + 1 + (side ? box : 0),
        class: `${each.isAtWarning ? "at-warning" : ""} ${witnessIf(each.isWitness)}`,
      }));
  });
  const caption = `Threads around the fault${name ? ` at ${name}` : ""}, numbered within their block. ` +
    (rows.length > 1 ? "The access of the warning is above, and the other below." : "") +
    (isOverrun ? `The buffer has ${length} elements, and the dashed ones are outside it.` : "");
  svg.setAttribute("aria-label", caption);
  return element("figure", "", svg, element("figcaption", "", caption));
}
