import type { Params } from "../../protocol/schemas/methods.ts";
import type { Handlers } from "../../protocol/wire/connection.ts";
import type { AskService } from "../asks/ask-service.ts";
import type { Screen } from "./screen.ts";

/** The answering half of the protocol, for the host and for any other screen. `screen` throws before `initialize`. */
export function screenMethods(service: () => AskService, screen: () => Screen): Handlers {
  function receive(params: Params<"intent">): void | Promise<void> {
    const { id, intent, late } = params;
    if (late && intent.kind === "draft") return service().keepLateDraft(screen(), id, intent.editor, intent.text);
    screen().receive(params);
  }

  return {
    intent: receive,
    "image/attach": (params) => service().attachImage(screen(), params),
    "view/sync": ({ id }) => screen().sync(id),
    "journal/dismiss": ({ ids }) => screen() && service().dismiss(ids),
    "waiting/list": () => ({ items: screen().waiting }),
    "waiting/open": (params) => screen().open(params),
    "waiting/touch": (params) => screen().touch(params),
  };
}
