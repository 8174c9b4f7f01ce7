export { answerAlerts } from "./alerts";
export { canPush, disablePush, enablePush, recheckPush } from "./subscription";
