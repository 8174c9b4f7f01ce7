export * from "./agent";
export { CodexAgent } from "./codex/codex-agent";
export { findCodex, type CodexSetup } from "./codex/launcher";
export { inspectCodex } from "./codex/probe";
export { findDesktopApp, openInDesktop, relaunchDesktop } from "./desktop/app";
export { Desktop, findDesktop, unreachedView } from "./desktop/desktop";
export type { PastedFile } from "./desktop/page";
export { findProgram, userEnvironment } from "./environment";
