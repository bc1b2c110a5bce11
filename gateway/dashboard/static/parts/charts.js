// Charts made of plain elements, which follow the theme and the width. Each also gives its figures as text.
import { h } from "../lib/dom.js";
import { percent } from "../lib/words.js";

const place = (share) => `${(100 * share).toFixed(2)}%`;

/** The least of 1, 2, 3, 5, 10, 20 and so on that is no less than a value. */
function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return [1, 2, 3, 5, 10].map((step) => step * unit).find((top) => top >= value);
}

export function table(heads, rows) {
  const head = h(
    "tr",
    heads.map((name) => h("th", { scope: "col" }, name)),
  );
  const row = ([name, ...cells]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", cell)),
    );
  return h("div.table", { tabIndex: 0 }, h("table", h("thead", head), h("tbody", rows.map(row))));
}

/** A stacked column for each of `points`, which are `{label, values}` with a value for each name in `series`. */
export function columnChart({ title, series, points, format }) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const top = roundedUp(Math.max(...points.map(({ values }) => sum(values))));
  const column = ({ label, values }) => {
    const parts = values.map((value, at) => {
      const part = h(`span.series${at}`);
      part.style.height = place(value / top);
      return part;
    });
    const lines = values.map((value, at) => `${series[at]}: ${format(value)}`);
    return h("div.column", { title: [label, ...lines].join("\n") }, parts);
  };
  const keys = series.map((name, at) => h("span.line", h(`span.key.series${at}`), name));
  const figures = points.filter(({ values }) => sum(values)).map(({ label, values }) => [label, ...values.map(format)]);
  return [
    series.length > 1 && h("div.keys", keys),
    h(
      "div.chart",
      h("div.scale", h("small", format(top)), h("small", format(0))),
      h("div.plot", { role: "img", "aria-label": `${title}, as columns` }, points.map(column)),
      h("div.axis", h("small", points[0].label), h("small", points.at(-1).label)),
    ),
    h("details", h("summary", "The figures"), table(["Day", ...series], figures)),
  ];
}

/** Each group's mean as a dot, and its interval as a line, from zero. A group is `{name, mean, low, high}`. */
export function intervalChart(groups, format) {
  const top = format === percent ? 1 : 1.05 * Math.max(...groups.map(({ mean, high }) => high ?? mean ?? 0)) || 1;
  const row = ({ name, mean, low, high }, at) => {
    const [range, dot] = [h(`span.range.series${at}`), h(`span.mean.series${at}`)];
    Object.assign(range.style, { left: place(low / top), width: place((high - low) / top) });
    dot.style.left = place(mean / top);
    return [
      h("span", name),
      h("span.track", { "aria-hidden": true }, low !== null && range, mean !== null && dot),
      h(
        "span.figure",
        mean === null ? "unknown" : format(mean),
        low !== null && h("small", `${format(low)} to ${format(high)}`),
      ),
    ];
  };
  return h("div.intervals", groups.map(row));
}
