import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

const NPM_VARIABLE = /^(npm_|INIT_CWD$|NODE$|COLOR$)/i;
const NPM_PATH_ENTRY = /(node_modules\/\.bin|node-gyp-bin)\/?$/;

/** Undoes what `npm run` adds, so an agent is the user's own and runs as it would in their shell. */
export function userEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const path = (env.PATH ?? "").split(delimiter).filter((entry) => !NPM_PATH_ENTRY.test(entry));
  const kept = Object.entries(env).filter(([name]) => !NPM_VARIABLE.test(name));
  return { ...Object.fromEntries(kept), PATH: path.join(delimiter) };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Resolves a program's name or path as a shell would. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const candidates = name.includes("/") ? [resolve(name)] : folders.map((dir) => join(dir, name));
  return candidates.find(isProgram);
}
