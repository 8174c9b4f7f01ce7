import { describeBytes } from "./sizes";

export async function describeStorage(): Promise<string> {
  // WebKitGTK, for one, has no such thing.
  const usage = (await navigator.storage?.estimate())?.usage;
  return usage === undefined
    ? "This browser does not say how much is used."
    : `${describeBytes(usage)} used.`;
}
