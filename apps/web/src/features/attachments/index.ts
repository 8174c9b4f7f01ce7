export { attachFiles } from "./edits";
export { Tray } from "./Tray";
