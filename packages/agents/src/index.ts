export * from "./agent";
export { CodexAgent } from "./codex/codex-agent";
export { findCodex, type CodexSetup } from "./codex/launcher";
export { findCodexProblem } from "./codex/probe";
export { userEnvironment } from "./environment";
