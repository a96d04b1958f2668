// The advice that follows "nobody to ask". The asker adds it, since a sidecar does not know the asker's environment.
import { isBuildServer } from "../protocol/background/service-state.ts";
import { failure, isFailure, messageOf } from "../protocol/wire/errors.ts";

export const howToWait = (): string =>
  isBuildServer()
    ? "The variable CI is set, so questions do not wait for the service. Unset it if this is not a build server."
    : "To have questions wait with no window open, run `ask-sidecar service start`.";

export function rethrowWithHowToWait(error: unknown): never {
  throw isFailure(error, "nobodyToAsk") ? failure("nobodyToAsk", `${messageOf(error)}\n${howToWait()}`) : error;
}
