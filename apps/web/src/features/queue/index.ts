export { QueueList } from "./QueueList";
