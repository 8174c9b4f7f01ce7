import "./session.css";

export { NewSessionScreen } from "./NewSessionScreen";
export { SessionScreen } from "./SessionScreen";
