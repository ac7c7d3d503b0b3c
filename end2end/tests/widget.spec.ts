import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { FrameLocator, Page } from "@playwright/test";
import { expect, test } from "./calculator.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

/** Shows `html` as a page on another origin. */
async function visitOtherSite(page: Page, html: string): Promise<void> {
  const other = createServer((_, reply) => {
    reply
      .writeHead(200, { "content-type": "text/html", connection: "close" })
      .end(`<!DOCTYPE html><body style="margin:0">${html}`);
  });
  await once(other.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://localhost:${(other.address() as AddressInfo).port}`);
  other.close();
}

async function copiedCode(page: Page, size: string): Promise<string> {
  await page.goto("/widget");
  await page.getByLabel("Theme").selectOption("Dark");
  await page.getByLabel("Size").selectOption(size);
  await expect(page).toHaveURL(new RegExp(`theme=dark&size=${size.split(" ")[0].toLowerCase()}`));
  await expect(page.frameLocator("iframe").locator("html")).toHaveCSS("color-scheme", "dark");
  await page.getByRole("button", { name: "Copy" }).first().click();
  await expect(page.getByText("Copied")).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function calculate(widget: FrameLocator, counts: number[]): Promise<void> {
  await expect(widget.locator("form[data-live]")).toBeVisible();
  for (const [at, count] of counts.entries()) {
    await widget.getByLabel(`Row ${1 + Math.floor(at / 2)}, column ${1 + (at % 2)}`).fill(String(count));
  }
  await widget.getByRole("button", { name: "Calculate" }).press("Enter");
}

for (const [size, width] of [
  ["Small", 360],
  ["Medium", 560],
  ["Large", 800],
  ["Full width", 1280],
] as const) {
  test(`the code for ${size} calculates on another site, also sandboxed at 320 pixels`, async ({ page }) => {
    const code = await copiedCode(page, size);
    const sandboxed = code.replace("<iframe", '<iframe sandbox="allow-scripts allow-forms"');
    for (const [html, viewport] of [
      [code, 1280],
      [sandboxed, 320],
    ] as const) {
      await page.setViewportSize({ width: viewport, height: 900 });
      await visitOtherSite(page, html);
      const widget = page.frameLocator("iframe");
      await calculate(widget, [50, 10, 5, 100]);
      await expect(widget.locator(".estimate")).toHaveText("0.8000");
      await expect(widget.getByRole("link", { name: "Powered by Concord" })).toBeVisible();
      expect(await widget.locator("html").evaluate((root) => root.scrollWidth)).toBe(Math.min(width, viewport));
    }
    expect(await page.context().cookies()).toEqual([]);
  });
}

test("two widgets keep their own data, and with the script their own height", async ({ page }) => {
  const code = await copiedCode(page, "Medium");
  const script = await page.getByLabel("Optional: a script").inputValue();
  await visitOtherSite(page, code + code.replace("<iframe", '<iframe sandbox="allow-scripts allow-forms"') + script);
  const [first, second] = [0, 1].map((at) => page.locator("iframe").nth(at));
  const height = async (frame: typeof first): Promise<number> => (await frame.boundingBox())?.height ?? 0;
  await expect.poll(() => height(first)).not.toBe(720);
  const empty = await height(first);

  await calculate(second.contentFrame(), [95, 2, 2, 1]);
  await expect.poll(() => height(second)).toBeGreaterThan(empty + 500);
  expect(await height(first)).toBe(empty);
  await calculate(first.contentFrame(), [50, 10, 5, 100]);
  await expect(first.contentFrame().locator(".estimate")).toHaveText("0.8000");
  await expect(second.contentFrame().locator(".estimate")).toHaveText("0.3127");
});

test("the calculator's own page cannot be framed", async ({ page, baseURL }) => {
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await visitOtherSite(page, `<iframe src="${baseURL}/"></iframe>`);
  await refusal;
  await expect(page.frameLocator("iframe").locator("form.calculator")).toHaveCount(0);
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a pre-filled widget calculates and stays a widget", async ({ page, baseURL }) => {
    await visitOtherSite(
      page,
      `<iframe height="900" src="${baseURL}/embed?data=50,10;5,100&name=Yes&name=No"></iframe>`,
    );
    const widget = page.frameLocator("iframe");
    await widget.getByRole("button", { name: "Calculate" }).click();
    await expect(widget.locator(".estimate")).toHaveText("0.8000");
    await expect(widget.getByRole("link", { name: "Powered by Concord" })).toBeVisible();
  });
});
