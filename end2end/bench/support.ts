/** Seeded, so that every run times the same data. */
export function randomness(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Each case's labels, from raters who give the true one four times in five. */
export function ratings(cases: number, raters: number, categories: number): string[][] {
  const draw = randomness(cases + raters);
  return Array.from({ length: cases }, () => {
    const truth = draw(categories);
    return Array.from({ length: raters }, () => `label ${draw(5) ? truth : draw(categories)}`);
  });
}

export function csv(headings: string[], rows: (string | number)[][]): Buffer<ArrayBuffer> {
  return Buffer.from([headings, ...rows].map((row) => row.join(",")).join("\n"));
}

export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, at) => `${prefix}${at + 1}`);
}

export function wide(cases: number, raters: number, categories: number): Buffer<ArrayBuffer> {
  return csv(
    ["id", ...numbered("rater", raters)],
    ratings(cases, raters, categories).map((row, at) => [`c${at}`, ...row]),
  );
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median of several runs, in milliseconds. */
export async function timed(runs: number, action: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  return median(times);
}

/** Prints a row of a Markdown table. */
export function report(name: string, ...figures: number[]): void {
  console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(figure < 20 ? 1 : 0)).join(" | ")} |`);
}
