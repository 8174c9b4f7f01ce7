import { execFile } from "node:child_process";
import { basename } from "node:path";
import { LapdeskError } from "@lapdesk/protocol";

const TIMEOUT_MS = 30_000;

/** Runs a program to its end and returns its output. A failure says its last words, on one line. */
export function runProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, timeout: TIMEOUT_MS }, (error, stdout, stderr) => {
      const words = (stderr.trim() || stdout.trim()).split("\n")[0] || "no answer";
      if (error)
        reject(
          new LapdeskError(
            "not_done",
            `\`${basename(program)} ${args.join(" ")}\` failed: ${words}`,
          ),
        );
      else resolve(stdout);
    });
  });
}
