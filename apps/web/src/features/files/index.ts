export { FileSheets, FindFileSheet } from "./FileSheets";
