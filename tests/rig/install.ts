import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { userEnvironment } from "@lapdesk/agents";

const MAX_PACKAGE_BYTES = 5_000_000;

/** Installs Lapdesk into an empty folder as a user would, and returns the command that runs it. */
export function install({ from, node = process.execPath }, folder: string) {
  const env = {
    ...userEnvironment(process.env),
    PATH: `${dirname(node)}:${userEnvironment(process.env).PATH}`,
  };
  const run = (program, args, cwd) =>
    execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  // A compiler's makefile can't take the space in the folder's name, so it is moved there afterwards.
  const building = mkdtempSync(join(tmpdir(), "lapdesk-"));
  let source = `git+file://${process.cwd()}`;
  if (from === "tarball") {
    const [{ filename, size }] = JSON.parse(
      run("npm", ["pack", "--json", "--pack-destination", building], process.cwd()),
    );
    if (size > MAX_PACKAGE_BYTES) throw new Error(`The package has ${size} bytes.`);
    source = join(building, filename);
  }
  writeFileSync(join(building, "package.json"), "{}");
  run("npm", ["install", "--no-audit", "--no-fund", source], building);
  renameSync(building, join(folder, "app"));
  const modules = join(folder, "app/node_modules");
  const strays = ["@openai/codex", "vite", "typescript"].filter((name) =>
    existsSync(join(modules, name)),
  );
  if (strays.length > 0)
    throw new Error(`The package brings dev dependencies: ${strays.join(", ")}.`);
  return [node, join(modules, ".bin/lapdesk")];
}
