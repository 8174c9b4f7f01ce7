export { UserMessage } from "./Item";
export { TranscriptView } from "./TranscriptView";
