// An option's preview: in its row, alone on the whole screen, or there beside the others of its question.
import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Row } from "../../protocol/schemas/view.ts";
import { Folded } from "../parts/folded.tsx";
import { useMedia } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { RichLine, RichText } from "../parts/rich-text.tsx";

/** A longer preview starts folded. */
const SHORT_LINES = { narrow: 5, wide: 28 };
/** The width that two columns need in styles/previews.css. */
const ROOM_TO_COMPARE = "(min-width: 900px)";

const nameOf = ({ number, label }: Row): JSX.Element => (
  <bdi data-number={number} class="label">
    <RichLine text={label} />
  </bdi>
);

/** Shows previews on the whole screen. If there are several, the person picks which stand side by side. */
function WholePreviews({ rows, onClose }: { rows: Row[]; onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const [hidden, setHidden] = useState<Row["id"][]>([]);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const [only] = rows.length === 1 ? rows : [];
  const pickerOf = (row: Row): JSX.Element => {
    const isShown = !hidden.includes(row.id);
    const flip = (): void => setHidden(isShown ? [...hidden, row.id] : hidden.filter((each) => each !== row.id));
    return (
      <button type="button" class="button" aria-pressed={isShown} onClick={flip}>
        <Icon name={isShown ? "check" : "dash"} /> {nameOf(row)}
      </button>
    );
  };
  return (
    <dialog class="whole" ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="whole-bar">
        <h2 id={id}>{only ? nameOf(only) : "Previews side by side"}</h2>
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      {!only && <div class="buttons">{rows.map(pickerOf)}</div>}
      <div class="columns">
        {rows.map((row) => (
          <div key={row.id} hidden={hidden.includes(row.id)}>
            {!only && <h3>{nameOf(row)}</h3>}
            <RichText text={row.preview ?? ""} />
          </div>
        ))}
      </div>
    </dialog>
  );
}

export function Preview({ row, isWide }: { row: Row; isWide: boolean }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const text = row.preview ?? "";
  const isShort = text.split("\n", SHORT_LINES.narrow + 1).length <= SHORT_LINES.narrow;
  return (
    <div class="preview">
      {isWide ? (
        <Folded lines={SHORT_LINES.wide}>
          <RichText text={text} />
        </Folded>
      ) : (
        <details open={isShort}>
          <summary>
            <Icon name="forward" /> Preview
          </summary>
          <RichText text={text} />
        </details>
      )}
      <button
        type="button"
        class="tool"
        title="Open whole"
        aria-label={`Open preview ${row.number} whole`}
        onClick={() => setWhole(true)}
      >
        <Icon name="expand" />
      </button>
      {isWhole && <WholePreviews rows={[row]} onClose={() => setWhole(false)} />}
    </div>
  );
}

/** The button that compares previews. It shows only if there are two previews, and room for them. */
export function ComparePreviews({ rows }: { rows: Row[] }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const hasRoom = useMedia(ROOM_TO_COMPARE);
  const previewed = rows.filter(({ preview }) => preview);
  return (
    <>
      {hasRoom && previewed.length > 1 && (
        <button type="button" class="action compare" onClick={() => setOpen(true)}>
          <Icon name="columns" /> Compare previews
        </button>
      )}
      {isOpen && <WholePreviews rows={previewed} onClose={() => setOpen(false)} />}
    </>
  );
}
