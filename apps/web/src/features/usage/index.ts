export { UsageButton } from "./UsageButton";
