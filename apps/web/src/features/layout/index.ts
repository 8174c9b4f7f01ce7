export { arrangeLayout, type LayoutPlace, stepItems } from "./arrange";
export { CardMenu } from "./CardMenu";
export { GroupHeading } from "./GroupHeading";
export { PinButton } from "./PinButton";
export { useCardDragging } from "./useCardDragging";
