import { getMarkdownTheme } from "@mariozechner/pi-coding-agent";
import { historyOf } from "../../client/history.ts";
import { outlineLines } from "../../client/panel/draw/outline.ts";
import { outlineOf } from "../../protocol/result/outline.ts";
import { summarise } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { noticeWidth } from "../notices.ts";
import type { Session } from "../session.ts";
import { pastCalls } from "../transcript/past-calls.ts";
import { pickCall } from "./history-picker.ts";
import { reopenCall } from "./reopen.ts";

function showWhole(session: Session, headline: string, details: Details): void {
  const width = noticeWidth();
  if (!session.hasTerminal || width === undefined) {
    session.notices.tell([headline, ...summarise(details, "everything").map(({ text }) => text)].join("\n"));
  } else if (!session.ended.aborted) {
    const { ui } = session.ctx;
    const { theme } = ui;
    const lines = outlineLines(outlineOf(details, "everything"), width, false, {
      theme,
      markdownTheme: getMarkdownTheme(),
    });
    // Not through `notices`, which would take the styles out. pi dims a notice, so each line undoes that.
    ui.notify([theme.bold(headline), ...lines].map((line) => theme.fg("text", line)).join("\n"), "info");
  }
}

export async function showHistory(session: Session): Promise<void> {
  const { ctx, notices, settings, branchLeft } = session;
  const history = historyOf(pastCalls(ctx, settings.toolName));
  if (history.length === 0) return notices.tell("Nothing has been asked on this branch yet.");
  const lines = history.map(({ line }) => line);
  if (!ctx.hasUI) return notices.tell(lines.join("\n"));
  const picked = await pickCall(session, lines);
  const call = picked && history[picked.index];
  if (!call || branchLeft.aborted) return;
  if (picked.purpose === "reopen") await reopenCall(session, call.details);
  else showWhole(session, call.headline, call.details);
}
