export { DesktopBar } from "./DesktopBar";
