import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, sampleText, test } from "./calculator.ts";

async function download(page: Page, title: string): Promise<Buffer> {
  const control = page.getByLabel(`Download: ${title}`);
  if (!(await control.isVisible())) {
    await page.locator("summary", { hasText: "Export" }).click();
  }
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await file.path());
}

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, permissions: ["clipboard-read", "clipboard-write"] });

  test("a table becomes a paragraph from the result's first screen", async ({ calculator, page }) => {
    await calculator.typeTwoByTwo(50, 10, 5, 100);
    await calculator.calculate();
    for (const part of [
      ".estimate",
      ".band",
      ".interval",
      ".agreements",
      "[data-copy=text-paragraph].button",
      "#share",
    ]) {
      await expect(calculator.result.locator(part)).toBeInViewport({ ratio: 1 });
    }
    await expect(calculator.result.locator(".heat, #disputed")).toHaveCount(0);
    await calculator.press("Copy paragraph");
    await expect(calculator.result).toContainText("Copied");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("κ = .80, 95% CI [.69, .88]");

    await calculator.unfold("Export");
    await calculator.press("Copy: Table for Word");
    const editor = await page.context().newPage();
    await editor.setContent("<div contenteditable>…</div>");
    await editor.locator("div").press("ControlOrMeta+v");
    await expect(editor.getByRole("row", { name: "Cohen's kappa" })).toContainText("0.8000");
    await expect(editor.locator("th").first()).toHaveCSS("border-bottom-style", "solid");
  });
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("the workbook, uploaded again, gives the same result", async ({ calculator, page }) => {
      await calculator.paste(sampleText("cases/reference/krippendorff_4x12.csv"));
      await calculator.calculate();
      await calculator.press("Yes, ordered");
      await expect(calculator.estimate).toHaveText("0.8154");
      const buffer = await download(page, "Excel workbook");
      await page.goto("/");
      await calculator.upload({ name: "result.xlsx", mimeType: "application/octet-stream", buffer });
      await calculator.calculate();
      await expect(calculator.estimate).toHaveText("0.8154");
    });

    test("a shared page has the plot, the disputed cases and the exports", async ({ calculator, page }) => {
      await calculator.press("Try an example");
      await calculator.calculate();
      await calculator.press("Share");
      await page.goto(await page.getByLabel("Link", { exact: true }).inputValue());
      await calculator.unfold("Plot of the coefficients");
      await expect(page.locator(".plot")).toContainText("Fleiss' kappa: 0.4845");
      await calculator.unfold("Disputed cases (6)");
      await expect(page.getByText("good (Judge 1, Judge 3); okay (Judge 2)")).toBeVisible();
      expect(`${await download(page, "Table as LaTeX")}`).toContain("Fleiss' kappa & 0.4845");
    });

    for (const [path, estimate] of [
      ["/percent-agreement", "86.00%"],
      ["/cohens-kappa", "0.8000"],
      ["/fleiss-kappa", "0.4845"],
      // statsmodels, fleiss_kappa with method="randolph"
      ["/free-marginal-kappa", "0.5800"],
      ["/krippendorffs-alpha", "0.7434"],
    ]) {
      test(`${path} opens with its example`, async ({ calculator, page }) => {
        await page.goto(path);
        await calculator.calculate();
        await expect(calculator.estimate).toHaveText(estimate);
        await expect(page.getByRole("article")).toContainText(estimate);
      });
    }
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`no axe violations in an unfolded result or any listed page, ${colorScheme}`, async ({ calculator, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 360, height: 640 });
    await calculator.paste(sampleText("cases/reference/shrout_fleiss_1979.csv"));
    await calculator.calculate();
    await calculator.press("They are measurements");
    await expect(page.getByText("Bland-Altman plot", { exact: true })).toBeVisible();
    const paths = await page.locator("footer a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
    for (const path of [null, ...paths]) {
      if (path) {
        await page.goto(path);
      }
      await page
        .locator("details:not(.menu)")
        .evaluateAll((folds) => folds.map((fold) => fold.toggleAttribute("open", true)));
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), `${path}`).toBe(360);
    }
  });
}

test("a printed result has its folds open and no controls", async ({ calculator, page }) => {
  await calculator.press("Try an example");
  await calculator.calculate();
  await expect(calculator.estimate).toBeVisible();
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".plot")).toBeVisible();
  await expect(page.getByRole("button")).toHaveCount(0);
});
