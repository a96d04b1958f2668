export { type Reading, readCall } from "./call.ts";
export { bareLabel } from "./labels.ts";
export { readReply } from "./reply.ts";
