export { Composer, type SlashCommand } from "./Composer";
