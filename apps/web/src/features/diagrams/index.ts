export { DiagramList } from "./DiagramList";
