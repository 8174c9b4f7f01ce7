import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Puts programs of our own first on an environment's PATH. Each is a shell line, or null for the script of its name here. */
export function addStandIns(env, programs: Record<string, string | null>) {
  const folder = join(env.HOME, "stand-ins");
  mkdirSync(folder, { recursive: true });
  for (const [name, line] of Object.entries(programs)) {
    writeFileSync(
      join(folder, name),
      `#!/bin/sh\n${line ?? `exec "${process.execPath}" "${join(import.meta.dirname, name)}.js" "$@"`}\n`,
      { mode: 0o755 },
    );
  }
  env.PATH = `${folder}:${env.PATH}`;
}
