import { LapdeskError, messageOf } from "@lapdesk/protocol";
import { InvalidArgumentError } from "commander";

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new LapdeskError("bad_input", `The input is not JSON: ${messageOf(error)}`);
  }
}

export const DEFAULT_PORT = 4747;

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

export function parseOrigin(text: string): string {
  const address = text.includes("://") ? text.trim() : `https://${text.trim()}`;
  const url = URL.canParse(address) ? new URL(address) : null;
  const isLoopback = url?.protocol === "http:" && ["127.0.0.1", "localhost"].includes(url.hostname);
  if (!url || (url.protocol !== "https:" && !isLoopback) || url.href !== `${url.origin}/`) {
    throw new InvalidArgumentError(
      "Give an HTTPS address with no path, such as https://mac.example.ts.net.",
    );
  }
  // Tailscale prints names with DNS's final dot, which browsers don't send.
  url.hostname = url.hostname.replace(/\.$/, "");
  return url.origin;
}
