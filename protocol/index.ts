// The package's public API, `pi-ask-sidecar/protocol`. Everything here is kept for good.

export { PROTOCOL_VERSION } from "./constants.ts";
export type { Details } from "./schemas/details.ts";
export type { Intent } from "./schemas/intent.ts";
export type { Params, Result } from "./schemas/methods.ts";
export type { View } from "./schemas/view.ts";
export { type Connection, connect, type Handlers } from "./wire/connection.ts";
export { ErrorCode } from "./wire/errors.ts";
