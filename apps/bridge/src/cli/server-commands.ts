import { type Command, InvalidArgumentError } from "commander";
import type { ServeOptions } from "./serve";

const DEFAULT_PORT = 4747;
/** Apart from the real one, so that a browser's pairing with each is kept. */
const DEMO_PORT = 4748;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

function parseOrigin(text: string): string {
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

function withAddress(command: Command, defaultPort: number): Command {
  return command
    .option(
      "--port <number>",
      "the port on 127.0.0.1; 0 takes any free one",
      parsePort,
      defaultPort,
    )
    .option(
      "--origin <url>",
      "the HTTPS address of a proxy in front, such as Tailscale Serve",
      parseOrigin,
    );
}

/** The subcommands that run a bridge. They load it only when chosen, which keeps the rest quick. */
export function addServerCommands(program: Command): void {
  withAddress(program.command("serve"), DEFAULT_PORT)
    .description("run the bridge")
    .action(async (options: ServeOptions) => (await import("./serve")).serve(program, options));

  withAddress(program.command("demo"), DEMO_PORT)
    .description("run the bridge and Codex on a scripted model, in a throwaway home")
    .action(async (options: ServeOptions) => (await import("./demo")).runDemo(program, options));

  withAddress(program.command("start"), DEFAULT_PORT)
    .description("run the bridge, or the demo when no agent is usable")
    .action(async (options: ServeOptions) => {
      const { findAgentProblem, serve } = await import("./serve");
      const problem = await findAgentProblem();
      if (!problem) return serve(program, options);
      console.error(`${problem} Opening the demo instead.`);
      return (await import("./demo")).runDemo(program, options);
    });
}
