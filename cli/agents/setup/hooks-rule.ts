// Our hooks among the user's own. Claude Code and Gemini CLI both keep, for each event, a list of groups of hooks.
import { defined, isRecord } from "../../../protocol/plain-data.ts";
import { atLeast, listIn, type Rule, valueAt } from "./rules.ts";

export interface OurHook {
  matcher?: string;
  /** In the agent's own unit. */
  timeout: number;
  /** The hook's other fields, such as its `command`. One that is undefined is taken out. */
  fields: Record<string, unknown>;
}

type IsOurs = (hook: unknown) => boolean;

/** A group may hold hooks of the user's too. */
function withoutOurs(group: unknown, isOurs: IsOurs): unknown[] {
  if (!isRecord(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
  const hooks = group.hooks.filter((hook) => !isOurs(hook));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

/** What the user has added to our hook stays, and so does a longer time-out. */
function groupFor({ matcher, timeout, fields }: OurHook, groups: unknown[], isOurs: IsOurs): object {
  const earlier = groups
    .filter((group) => matcher === undefined || valueAt(group, ["matcher"]) === matcher)
    .flatMap((group) => valueAt(group, ["hooks"]))
    .filter(isRecord)
    .find(isOurs);
  const hook = { ...earlier, type: "command", ...fields, timeout: atLeast(timeout).wanted(earlier?.timeout) };
  return defined({ matcher, hooks: [defined(hook)] });
}

/** The rule for one event's list. */
export function hooksRule(agent: string, ours: OurHook[], isOurs: IsOurs): Rule {
  const matchers = ours.flatMap(({ matcher }) => matcher ?? []).join(", ");
  const othersIn = (group: unknown): unknown[] => withoutOurs(group, isOurs);
  return {
    wanted(current) {
      // Ours keep their place, so that a repeat changes nothing.
      const all = listIn(current);
      const first = all.findIndex((group) => othersIn(group)[0] !== group);
      const others = all.flatMap(othersIn);
      return others.toSpliced(first < 0 ? others.length : first, 0, ...ours.map((hook) => groupFor(hook, all, isOurs)));
    },
    removed: (current) => (Array.isArray(current) ? current.flatMap(othersIn) : current),
    shown: `\`ask-sidecar hook ${agent}\`${matchers && `, for ${matchers}`}`,
  };
}
