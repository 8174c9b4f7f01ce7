export { BlockerCard } from "./BlockerCard";
