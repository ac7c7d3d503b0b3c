import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const root: string = join(import.meta.dirname, "../..");

/** The release build, started as a user would start it, on a free port. */
export class Server {
  url = "";
  private process?: ChildProcess;
  /** Holds its default store of links. */
  private readonly home: string = mkdtempSync(join(tmpdir(), "concord home "));

  async start(): Promise<this> {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn("target/release/concord", {
      cwd: root,
      env: { LEPTOS_SITE_ADDR: address, HOME: this.home },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      const announced = line.match(/http:\/\/\S+/);
      if (announced) {
        this.url = announced[0];
        return this;
      }
    }
    throw new Error("the server stopped before it was ready");
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.home, { recursive: true });
  }

  /** Without warning, as a crash would. */
  async stop(): Promise<void> {
    if (this.process?.kill("SIGKILL")) {
      await once(this.process, "exit");
    }
  }
}
