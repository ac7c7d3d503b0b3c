import type { Route } from "@playwright/test";
import { Calculator, expect, sampleText, test } from "./calculator.ts";

const jobs = "**/page/job";

test.describe("after a result", () => {
  test.beforeEach(async ({ calculator }) => {
    await calculator.typeTwoByTwo(50, 10, 5, 100);
    await calculator.calculate();
    await expect(calculator.estimate).toHaveText("0.8000");
  });

  test("any edit marks it as outdated", async ({ calculator, page }) => {
    await expect(page.getByText("Outdated")).toBeHidden();
    await calculator.type([
      [95, 2],
      [2, 1],
    ]);
    await expect(page.getByText("Outdated")).toBeVisible();
    await calculator.calculate();
    await expect(calculator.estimate).toHaveText("0.3127");
    await expect(page.getByText("Outdated")).toBeHidden();
  });

  test("a reply that comes late never replaces a newer one", async ({ calculator, page }) => {
    const held = new Promise<Route>((resolve) => page.route(jobs, resolve, { times: 1 }));
    await calculator.cell(1, 1).fill("5");
    await calculator.calculate();
    const late = await held;
    await calculator.type([
      [95, 2],
      [2, 1],
    ]);
    await calculator.calculate();
    await expect(calculator.estimate).toHaveText("0.3127");
    await late.continue();
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
    await expect(calculator.estimate).toHaveText("0.3127");
  });

  test("a reply to data that were edited meanwhile arrives outdated", async ({ calculator, page }) => {
    const held = new Promise<Route>((resolve) => page.route(jobs, resolve, { times: 1 }));
    await calculator.type([
      [95, 2],
      [2, 1],
    ]);
    await calculator.calculate();
    await calculator.cell(1, 1).fill("7");
    await (await held).continue();
    await expect(calculator.estimate).toHaveText("0.3127");
    await expect(page.getByText("Outdated")).toBeVisible();
  });

  const faults: Record<string, (route: Route) => Promise<void>> = {
    "a dropped connection": (route) => route.abort("connectionreset"),
    "a 503": (route) => route.fulfill({ status: 503, contentType: "text/html", body: "<h1>Busy</h1>" }),
    "a reply in another format": (route) => route.fulfill({ json: { categories: 7 } }),
  };
  for (const [name, fault] of Object.entries(faults)) {
    test(`${name} loses nothing and shows no stale number as current`, async ({ calculator, page }) => {
      await page.route(jobs, fault, { times: 1 });
      await calculator.type([
        [95, 2],
        [2, 1],
      ]);
      await calculator.calculate();
      await expect(page.getByRole("alert")).toContainText("Nothing that you entered is lost");
      await expect(page.getByText("Outdated")).toBeVisible();
      await calculator.press("Try again");
      await expect(calculator.estimate).toHaveText("0.3127");
      await expect(page.getByRole("alert")).toBeHidden();
    });
  }

  test("a restart in mid-edit only delays the answer", async ({ calculator, page, server }) => {
    await calculator.type([[95, 2]]);
    await server.stop();
    await calculator.type([[], [2, 1]]);
    await calculator.calculate();
    await expect(page.getByRole("alert")).toBeVisible();
    await server.start();
    await calculator.press("Try again");
    await expect(calculator.estimate).toHaveText("0.3127");
  });

  test("a release that no longer serves this page takes the entries over", async ({ calculator, page }) => {
    await page.route(jobs, (route) => route.fulfill({ status: 404 }));
    await calculator.paste("kept too");
    await calculator.openTab("Manual entry");
    await calculator.type([
      [95, 2],
      [2, 1],
    ]);
    await calculator.calculate();
    await calculator.press("Reload with my entries");
    await expect(calculator.estimate).toHaveText("0.3127");
    await calculator.hydrated();
    await expect(page.getByText("Outdated")).toBeHidden();
    await expect(calculator.cell(1, 1)).toHaveValue("95");
    await expect(calculator.pasteBox).toHaveValue("kept too");
  });
});

test("a dataset that the server will not take is replaced by the text it came from", async ({ calculator, page }) => {
  await calculator.paste(sampleText("cases/reference/fleiss_1971_diagnoses.csv"));
  await expect(page.getByText("Read 30 cases")).toBeVisible();
  await page.route(jobs, (route) =>
    route.request().postData()?.includes("Dataset") ? route.fulfill({ status: 400 }) : route.continue(),
  );
  await calculator.calculate();
  await expect(calculator.estimate).toHaveText("0.4302");
});

test("what is typed before the WebAssembly arrives is kept", async ({ page }) => {
  const held = new Promise<Route>((resolve) => page.route("**/*.wasm", resolve));
  await page.goto("/", { waitUntil: "domcontentloaded" });
  const calculator = new Calculator(page);
  await calculator.type([
    ["a", "a"],
    ["b", "b"],
  ]);
  await page.getByLabel("Number of raters").fill("3");
  await (await held).continue();
  await calculator.hydrated();
  await expect(calculator.cell(1, 3)).toBeVisible();
  await expect(calculator.cell(2, 2)).toHaveValue("b");
  await calculator.calculate();
  await expect(calculator.estimate).toHaveText("1.0000");
});
