import { expect, test } from "../tests/calculator.ts";
import { median, report, timed, wide } from "./support.ts";

test("the first load, on a slow phone", async ({ page }) => {
  const browser = await page.context().newCDPSession(page);
  let bytes = 0;
  browser.on("Network.loadingFinished", ({ encodedDataLength }) => {
    bytes += encodedDataLength;
  });
  await browser.send("Network.enable");
  await browser.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 150,
    downloadThroughput: 200_000,
    uploadThroughput: 90_000,
  });
  await browser.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const start = performance.now();
  await page.goto("/", { waitUntil: "commit" });
  await page.locator("#cell-1-1").fill("early");
  report("First cell typed, ms", performance.now() - start);
  await page.locator("form[data-live]").waitFor();
  report("Hydrated, ms", performance.now() - start);
  await expect(page.locator("#cell-1-1")).toHaveValue("early");
  report("First load, KB", bytes / 1000);
});

test("a keystroke in the largest grid", async ({ calculator, page }) => {
  await calculator.cell(1, 1).click();
  await calculator.cell(1, 1).evaluate(
    (cell, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    },
    `${wide(2000, 50, 5)}`.replaceAll(",", "\t"),
  );
  await expect(page.getByRole("grid")).toHaveAttribute("aria-rowcount", "2001");
  // From the key going down to the first task after the next frame is drawn.
  const delays = await page.evaluateHandle(() => {
    const found: number[] = [];
    addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => found.push(performance.now() - timeStamp))),
    );
    return found;
  });
  for (const [name, key, skipped] of [
    ["A letter", "l", 0],
    ["Down, drawing a new row", "ArrowDown", 50],
  ] as const) {
    for (let press = 0; press < skipped + 21; press++) {
      await page.keyboard.press(key);
      await page.waitForTimeout(150);
    }
    report(`${name}, ms`, median(await delays.evaluate((found) => found.splice(0).slice(-21))));
  }
});

for (const cases of [2000, 200_000]) {
  test(`an upload of ${cases} cases by 5 raters`, async ({ calculator, page }) => {
    await calculator.upload({ name: "t.csv", mimeType: "text/csv", buffer: wide(cases, 5, 5) });
    await page.getByText(/^Read [\d,]+ cases/).waitFor();
    const answered = (): Promise<unknown> => page.waitForResponse("**/page/job").then((reply) => reply.finished());
    report(`Calculate, ${cases} cases, ms`, await timed(1, () => Promise.all([answered(), calculator.calculate()])));
    await calculator.unfold("Options");
    const change = (): Promise<unknown> =>
      Promise.all([answered(), page.getByLabel("Confidence level").selectOption("90%")]);
    report(`An option changed, with its 300 ms pause, ${cases} cases, ms`, await timed(1, change));
  });
}
