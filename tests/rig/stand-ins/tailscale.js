// Answers as Tailscale's CLI is documented to, from ~/tailscale.json.

import { readFileSync, writeFileSync } from "node:fs";

const path = `${process.env.HOME}/tailscale.json`;
const state = JSON.parse(readFileSync(path, "utf8"));
const args = process.argv.slice(2);
const port = /--https=(\d+)/.exec(args.join(" "))?.[1];

if (process.env.TAILSCALE_BE_CLI !== "1") process.exit(0);
if (args[0] === "status") console.log(JSON.stringify(state.status));
else if (args[1] === "status") console.log(JSON.stringify(state.serve));
else if (state.refusal) {
  console.error(state.refusal);
  process.exitCode = 1;
} else {
  const address = `${state.status.CertDomains[0]}:${port}`;
  const { TCP = {}, Web = {} } = state.serve;
  const isOff = args.at(-1) === "off";
  TCP[port] = isOff ? undefined : { HTTPS: true };
  Web[address] = isOff ? undefined : { Handlers: { "/": { Proxy: args.at(-1) } } };
  writeFileSync(path, JSON.stringify({ ...state, serve: { ...state.serve, TCP, Web } }));
}
