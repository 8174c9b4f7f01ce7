import type { Log } from "@lapdesk/agents";

/** One line for each event. Callers pass ids and codes, never prompts or secrets. */
export const logToStandardError: Log = (event, details = {}) => {
  const fields = Object.entries(details)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  console.error([new Date().toISOString(), event, ...fields].join(" "));
};

/** An error's message may quote what a user wrote. Its kind and where it was thrown don't. */
export function describeFault(error: unknown): Record<string, string | undefined> {
  if (!(error instanceof Error)) return { kind: typeof error };
  const { name, code, stack = "" } = error as NodeJS.ErrnoException;
  const frames = stack.split("\n").filter((line) => line.startsWith("    at "));
  return {
    kind: name,
    code,
    at: frames
      .slice(0, 4)
      .map((line) => line.slice(7))
      .join(" < "),
  };
}
