export { describeChoice, withModel } from "./choice";
export { ChoiceFields } from "./ChoiceFields";
export { ModelSheet } from "./ModelSheet";
