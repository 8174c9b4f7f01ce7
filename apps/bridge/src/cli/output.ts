import type { Command } from "commander";
import { renderUnicodeCompact } from "uqr";

/** Names come from devices and agents. They must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, "\uFFFD");
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json === true;
}

/** Prints a result: the value itself under `--json`, and otherwise the text. */
export function print(command: Command, value: unknown, text: string): void {
  console.log(wantsJson(command) ? JSON.stringify(value) : printable(text));
}

export function table(rows: string[][]): string {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function describeInvitation(url: string): string {
  const terms = "It works once, for five minutes. `npm run pair` or `lapdesk pair` makes another.";
  if (!url.startsWith("https:")) {
    const forIpad = "For an iPad, stop this and run `npm run setup:mac` or `lapdesk setup`.";
    return `Open this link to pair a browser on this machine:\n\n  ${url}\n\n${terms}\n${forIpad}`;
  }
  return `Scan this with the iPad's camera:\n\n${renderUnicodeCompact(url, { border: 2 })}\n\n  ${url}\n\n${terms}`;
}
