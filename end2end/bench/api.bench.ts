import { Agent, request } from "node:http";
import { expect, test } from "../tests/calculator.ts";
import { csv, numbered, randomness, ratings, report, timed, wide } from "./support.ts";

const agent: Agent = new Agent({ keepAlive: true });

function post(url: string, body: Buffer): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method: "POST", agent }, (reply) =>
      reply.resume().on("end", () => resolve(reply.statusCode)),
    );
    sent.on("error", reject).end(body);
  });
}

function long(size: number): Buffer {
  const draw = randomness(size);
  const rows = ratings(size / 5, 5, 8).flatMap((row, at) =>
    row.map((label, turn) => [`c${at}`, `w${turn * 300 + draw(300)}`, label]),
  );
  return csv(["item", "worker", "label"], rows);
}

function jsonLines(size: number): Buffer {
  return Buffer.from(
    ratings(size / 5, 5, 3)
      .map((votes, id) => JSON.stringify({ id, votes }))
      .join("\n"),
  );
}

function codebook(size: number): Buffer {
  const variables = ratings(size / 2, 2, 4);
  const row = (at: number): string[] => [
    `c${at >> 1}`,
    `coder${at % 2}`,
    ...variables.slice((at >> 1) * 100, (at >> 1) * 100 + 100).map((pair) => pair[at % 2]),
  ];
  return csv(
    ["id", "coder", ...numbered("v", 100)],
    Array.from({ length: size / 100 }, (_, at) => row(at)),
  );
}

function rounds(size: number): Buffer {
  return csv(
    ["id", "round", ...numbered("rater", 5)],
    ratings(size / 5, 5, 4).map((row, at) => [`c${at >> 1}`, at % 2 ? "new" : "old", ...row]),
  );
}

function scores(size: number): Buffer {
  const draw = randomness(size);
  return csv(
    ["rater1", "rater2"],
    Array.from({ length: size / 2 }, (_, at) => [at + draw(1e3) / 1e3, at + draw(9e3) / 1e3]),
  );
}

const five = (size: number): Buffer => wide(size / 5, 5, 5);

/** A name, a route, and the body for a number of ratings. */
const WORKLOADS: [string, string, (size: number) => Buffer][] = [
  ["Five raters, no options", "analyze", five],
  ["The same, explained", "analyze?explain=true", five],
  ["Long data, 1,500 workers, explained", "analyze?explain=true", long],
  ["JSON Lines", "analyze", jsonLines],
  ["200 raters, explained", "analyze?explain=true&layout=raters", (size) => wide(size / 200, 200, 5)],
  ["200 categories, explained", "analyze?explain=true", (size) => wide(size / 5, 5, 200)],
  ["Distinct scores, explained", "analyze?explain=true&scale=interval", scores],
  ["Codebook of 100 variables", "codebook", codebook],
  ["Four judges, four people", `judges?${numbered("judge=rater", 4).join("&")}`, (size) => wide(size / 8, 8, 4)],
  ["Comparison", "compare", rounds],
  ["Excel export", "analyze?format=xlsx", five],
  ["Making a link", "links", five],
];

test("milliseconds for 10,000, 100,000 and a million ratings", async ({ server }) => {
  for (const [name, route, make] of WORKLOADS) {
    const times: number[] = [];
    for (const body of [1e4, 1e5, 1e6].map(make)) {
      times.push(
        await timed(5, async () => expect(await post(`${server.url}/api/v1/${route}`, body), name).toBeLessThan(300)),
      );
    }
    report(name, ...times);
  }
  const plan = `${server.url}/api/v1/sample-size?kappa=0.7&shares=5,3,2&raters=4&threshold=0.6`;
  report("Sample size", await timed(5, async () => expect(await post(plan, Buffer.alloc(0))).toBe(200)));
});

test("small analyses a second, on 16 connections", async ({ server }) => {
  const [body, end, statuses] = [wide(12, 3, 3), performance.now() + 10_000, [] as (number | undefined)[]];
  const client = async (): Promise<void> => {
    while (performance.now() < end) {
      statuses.push(await post(`${server.url}/api/v1/analyze`, body));
    }
  };
  await Promise.all(Array.from({ length: 16 }, client));
  expect(new Set(statuses)).toEqual(new Set([200]));
  report("Small analyses a second", statuses.length / 10);
});
