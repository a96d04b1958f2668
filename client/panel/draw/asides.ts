// Text that goes with a row's label. A model's is rich text, and the person's own is as typed.
import { visibleWidth } from "@mariozechner/pi-tui";
import type { Row } from "../../../protocol/schemas/view.ts";
import type { Colour, Themes } from "../theme.ts";
import { type Style, shortened, spaces, unstyled, wrapped } from "./columns.ts";
import { richLine, richText } from "./rich-text.ts";
import type { CutLine } from "./styled-text.ts";

export interface Aside {
  field: "effect" | "warning" | "text" | "images" | "note" | "description";
  text: string;
}

const ASIDES: Record<Aside["field"], { sign: string; colour?: Colour }> = {
  description: { sign: "", colour: "muted" },
  effect: { sign: "→ ", colour: "warning" },
  text: { sign: "" },
  images: { sign: "", colour: "success" },
  warning: { sign: "", colour: "warning" },
  note: { sign: "✎ ", colour: "success" },
};

export const imageNames = (images: Row["images"] = []): string =>
  images.map(({ name }) => `[image: ${name}]`).join(" ");

export const asidesOf = (row: Row): Aside[] =>
  (Object.keys(ASIDES) as Aside["field"][]).flatMap((field) => {
    const text = field === "images" ? imageNames(row.images) : row[field];
    return text ? [{ field, text }] : [];
  });

function styleOf({ field }: Aside, { theme }: Themes): Style {
  const { colour } = ASIDES[field];
  return colour ? (text) => theme.fg(colour, text) : unstyled;
}

export function* asideLines(aside: Aside, width: number, themes: Themes): Generator<string> {
  const style = styleOf(aside, themes);
  if (aside.field === "description") return yield* richText(aside.text, width, themes, style);
  let { sign } = ASIDES[aside.field];
  for (const line of wrapped(aside.text, width - sign.length)) {
    yield style(sign + line);
    sign = spaces(sign.length);
  }
}

export function asideLine(aside: Aside, width: number, themes: Themes): CutLine {
  const style = styleOf(aside, themes);
  if (aside.field === "description") return richLine(aside.text, width, themes, style);
  const whole = ASIDES[aside.field].sign + aside.text;
  const text = shortened(whole, width);
  return { line: text && style(text), width: visibleWidth(text), isWhole: text === whole };
}
