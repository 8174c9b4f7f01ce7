export { BlockerCard } from "./BlockerCard";
export { CardRequest } from "./CardRequest";
