import { clip } from "../../protocol/clean-text.ts";
import { askerIn, summarise, tagsOf } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Session } from "../session.ts";
import { detailsIn } from "../transcript/entries.ts";
import { pickLine } from "./pick-line.ts";

const CALLS_LISTED = 20;
const LINE_CHARACTERS = 200;

function headline(timestamp: string, details: Details): string {
  const time = new Date(timestamp).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  const asker = askerIn({ name: details.origin?.name });
  return `${time} ${tagsOf(details)}${asker ? ` ${asker} asked:` : ""}`;
}

export async function showHistory(session: Session): Promise<void> {
  const { ctx } = session;
  const calls = ctx.sessionManager
    .getBranch()
    .flatMap((entry) => {
      const details = detailsIn(entry);
      return details ? [{ details, headline: headline(entry.timestamp, details) }] : [];
    })
    .slice(-CALLS_LISTED)
    .reverse();
  if (calls.length === 0) return session.tell("Nothing has been asked on this branch yet.");
  const lines = calls.map(({ details, headline }, index) => {
    const isUnanswered = details.answers.every(({ kind }) => kind === "unanswered");
    const said = summarise(details, isUnanswered ? "questions" : "answers");
    return clip(`${index + 1}. ${headline} ${said.map(({ text }) => text).join(" · ")}`, LINE_CHARACTERS);
  });
  if (!ctx.hasUI) return session.tell(lines.join("\n"));
  const line = await pickLine(session, "Questions on this branch, newest first", lines);
  const picked = calls[lines.indexOf(line ?? "")];
  if (picked) {
    session.tell([picked.headline, ...summarise(picked.details, "everything").map(({ text }) => text)].join("\n"));
  }
}
