export { answerAlerts } from "./alerts";
export { canPush, disablePush, enablePush, readPushStatus, recheckPush } from "./subscription";
