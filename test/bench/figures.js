export function quantile(samples, share) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return below + (above - below) * (at % 1);
}

export const median = (samples) => quantile(samples, 0.5);

const UNITS = {
  ms: (value) => value.toFixed(value < 1 ? 2 : value < 20 ? 1 : 0),
  MB: (bytes) => (bytes / 2 ** 20).toFixed(1),
};

/** The median, then the 10th and 90th percentiles. */
export function spread(samples, unit) {
  if (samples.length === 0) return "";
  const at = (share) => UNITS[unit](quantile(samples, share));
  return `${at(0.5)} ${unit} (${at(0.1)}–${at(0.9)})`;
}

export const verdict = (holds) => (holds ? "holds" : "MISSED");

/** The cells Ratio, Target and Verdict, for a ratio of medians. */
export function against(samples, base, limit, baseName) {
  const ratio = median(samples) / median(base);
  return [`${ratio.toFixed(2)}×`, `≤ ${limit}× ${baseName}`, verdict(ratio <= limit)];
}

/** The same cells for a time that must stay under `limit` ms. The ratio is only for comparison. */
export function within(samples, base, limit) {
  return [`${(median(samples) / median(base)).toFixed(2)}×`, `≤ ${limit} ms`, verdict(median(samples) <= limit)];
}

/** Markdown, aligned so that it reads in a terminal too. */
export function table(head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => (row[column] ?? "").length)));
  const line = (row) => `| ${widths.map((width, column) => (row[column] ?? "").padEnd(width)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
