import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { indentedLines } from "../../client/panel/draw/prose.ts";
import { headingOf } from "../../client/panel/transcript-block.ts";
import { summarise } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { newApi } from "../compat/pi-versions.ts";
import type { Notices } from "../notices.ts";
import { noticeWidth } from "../notices.ts";
import { append } from "./entries.ts";
import { detailsOfRecord, type RecordData, recordOf } from "./masked-record.ts";
import { renderDetails } from "./renderers.ts";
import { asSeenInPi } from "./screen-name.ts";

const NOTICES_KEPT = 20;

/** Results that belong in the transcript and the history, and not in the model's context. */
export class Records {
  readonly #pi: ExtensionAPI;
  /** Old pi draws no entries, and replaces a notice that is the last thing in its transcript. */
  #notices: string[] = [];

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
    newApi(pi).registerEntryRenderer?.("ask-user-record", ({ data }, { expanded }, theme) =>
      renderDetails(detailsOfRecord(data as Partial<RecordData> | undefined), expanded, theme),
    );
    pi.on("message_start", () => {
      this.#notices = [];
    });
  }

  add(details: Details, notices: Notices): void {
    append(this.#pi, "ask-user-record", recordOf(details));
    if (newApi(this.#pi).registerEntryRenderer) return;
    const notice = [headingOf(details), ...summarise(asSeenInPi(details), "questions").map(({ text }) => text)].join(
      "\n",
    );
    this.#notices = [...this.#notices, notice].slice(-NOTICES_KEPT);
    const [text, width] = [this.#notices.join("\n\n"), noticeWidth()];
    notices.tell(width === undefined ? text : indentedLines(text, width).join("\n"));
  }
}
