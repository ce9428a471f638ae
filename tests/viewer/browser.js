// Opens `pfl view` in the system's Chromium. $PFL names the program, and $SCREENSHOTS a folder for pictures of the page.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const PFL = resolve(process.env.PFL);

export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  return chromium.launch({
    executablePath,
    args: ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
}

/** Until `read` gives what `holds`, or equals it. */
export async function eventually(read, holds) {
  for (
    const end = Date.now() + Number(process.env.PATIENCE ?? 60_000);
    ;
    await new Promise((done) => setTimeout(done, 40))
  ) {
    const value = await read();
    if (typeof holds === "function" ? holds(value) : value === holds) return value;
    assert.ok(Date.now() < end, `it stays ${JSON.stringify(value)}, and should be ${holds}`);
  }
}

export class Session {
  folder = mkdtempSync(join(tmpdir(), "pfl-view-"));
  faults = [];

  /** Afterwards, the page must have had no fault, and have asked no other address for anything. */
  constructor(context, browser) {
    this.browser = browser;
    context.after(async () => {
      await this.screenshot(context.name.slice(0, 40).replaceAll(/\W+/g, "_"));
      await this.page?.close();
      if (this.program?.kill("SIGINT")) await once(this.program, "exit");
      rmSync(this.folder, { recursive: true });
      assert.deepEqual(this.faults, []);
    });
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name));
  }

  pfl(...words) {
    return execFileSync(PFL, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  async start(words, firstInput = "") {
    this.program = spawn(PFL, words, { cwd: this.folder, stdio: ["pipe", "pipe", "inherit"] });
    this.program.stdin.write(firstInput);
    const address = String((await once(this.program.stdout, "data"))[0]).trim();
    this.page = await this.browser.newPage({ viewport: { width: 1440, height: 900 } });
    this.page.on("pageerror", (error) => this.faults.push(error.message));
    this.page.on(
      "console",
      (line) => line.type() === "error" && !line.text().includes("status of 400") && this.faults.push(line.text()),
    );
    this.page.on(
      "request",
      (request) =>
        request
          .url()
          .replace(/^blob:.*/, address)
          .startsWith(address) ||
        request.url().startsWith("data:") ||
        this.faults.push(request.url()),
    );
    this.page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    await this.page.goto(address);
    return this.page;
  }

  view(...words) {
    return this.start(["view", ...words, "--no-open"]);
  }

  async screenshot(name) {
    if (process.env.SCREENSHOTS) await this.page?.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }

  textOf(label) {
    return this.page.getByLabel(label, { exact: true }).innerText();
  }

  /** The pixels of the canvas in which one channel is far above the others: their share, and their middle on the page. */
  async patch(channel) {
    const box = await this.page.locator("canvas").boundingBox();
    const { data, width, height } = PNG.sync.read(await this.page.screenshot({ clip: box }));
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < width * height; i++) {
      const others = Math.max(data[4 * i + ((channel + 1) % 3)], data[4 * i + ((channel + 2) % 3)]);
      if (data[4 * i + channel] < 2.5 * others + 20) continue;
      [count, x, y] = [count + 1, x + (i % width), y + Math.floor(i / width)];
    }
    return { share: count / (width * height), x: box.x + x / count, y: box.y + y / count };
  }

  async click(channel) {
    const { x, y } = await eventually(
      () => this.patch(channel),
      ({ share }) => share > 0.002,
    );
    await this.page.mouse.click(x, y);
  }

  async choose(search) {
    await this.page.getByRole("searchbox").fill(search);
    await this.page.getByRole("searchbox").press("Enter");
  }
}

export async function type(field, text) {
  await field.fill(text);
  await field.press("Enter");
}
