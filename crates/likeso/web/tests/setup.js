// Starts the binary that LIKESO names, and the browser that CHROMIUM names or PATH has.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export async function startServer(...args) {
  if (!process.env.LIKESO) throw new Error("set LIKESO to the path of the likeso binary");
  const child = spawn(process.env.LIKESO, ["serve", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  for await (const line of createInterface(child.stdout)) {
    return { url: new URL(line), stop: () => child.kill() };
  }
  throw new Error("likeso serve ended without printing its address");
}

export function startBrowser() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to a browser's path");
  return chromium.launch({ executablePath });
}
